// The shipped workloads with a real slowdown: each timed call is made ten times, or as many as
// LOCKSTEP_CALLS says.
#include <cstdlib>

#include "cli/commands.hpp"
#include "oracles/workloads/encoding.hpp"
#include "oracles/workloads/scan.hpp"
#include "oracles/workloads/similarity.hpp"
#include "oracles/workloads/trace.hpp"

namespace lockstep::tests {
namespace {

template <class Adapter>
struct Repeated : Adapter {
  using Input = typename Adapter::Input;

  static std::vector<Route<Input>> routes() {
    const char* given = std::getenv("LOCKSTEP_CALLS");
    const int calls = given == nullptr ? 10 : std::stoi(given);
    std::vector<Route<Input>> all = Adapter::routes();
    for (Route<Input>& route : all) {
      route.prepare = [calls, prepare = route.prepare](Context& context, const Input& input) {
        Trial trial = prepare(context, input);
        trial.run = [calls, once = trial.run] {
          for (int call = 0; call < calls; ++call) {
            once();
          }
        };
        return trial;
      };
    }
    return all;
  }
};

const Registry& slowed_workloads() {
  static const Registry registry = [] {
    Registry made;
    made.add<Repeated<adapters::EncodingAdapter>>();
    made.add<Repeated<adapters::ScanAdapter>>();
    made.add<Repeated<adapters::SimilarityAdapter>>();
    made.add<Repeated<adapters::TraceAdapter>>();
    return made;
  }();
  return registry;
}

}  // namespace
}  // namespace lockstep::tests

int main(int argc, char** argv) {
  return lockstep::cli::run_program({lockstep::tests::slowed_workloads}, argc, argv);
}
