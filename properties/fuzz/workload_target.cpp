// libFuzzer's bytes are a workload's choices. LOCKSTEP_FUZZ_WORKLOAD names the workload.
#include <fmt/core.h>

#include <cstdlib>

#include "cli/commands.hpp"
#include "oracles/attempt.hpp"
#include "oracles/backends.hpp"
#include "oracles/saved_failure.hpp"

namespace lockstep {
namespace {

constexpr std::uint64_t max_cost = 1 << 16;

const Workload& chosen_workload() {
  const char* name = std::getenv("LOCKSTEP_FUZZ_WORKLOAD");
  return *cli::shipped_workloads().select({name == nullptr ? "" : name}).front();
}

// One route for each input, so that coverage says which was worth keeping.
void run(const Workload& workload, std::span<const std::uint8_t> bytes) {
  if (bytes.size() < 2) {
    return;
  }
  const auto& route = workload.routes[bytes[0] % workload.routes.size()];
  const oracles::Step step{{route.side == Side::host ? Backend::host : Backend::emulator, &route},
                           bytes[1]};
  std::vector<std::uint64_t> choices;
  for (std::size_t index = 2; index + 1 < bytes.size(); index += 2) {
    choices.push_back(bytes[index] + 256 * bytes[index + 1]);
  }
  const auto item =
      std::make_shared<oracles::Case>(oracles::case_from(workload, Choices(choices), "libfuzzer"));
  if (workload.emulator_cost(item->input) > max_cost ||
      (route.declines && route.declines(item->input)) ||
      oracles::why_unavailable(route, step.target.backend)) {
    return;
  }
  if (const auto finding =
          oracles::run_attempt({&workload, &route, step.target.backend, &item->input,
                                &oracles::reference_output(workload, *item), step.schedule_seed})) {
    const oracles::Failure failure{item, step, finding->what};
    const auto path = oracles::failure_path(workload, failure, cli::RunOptions().failures);
    oracles::save_failure(workload, failure, path);
    fmt::print(stderr, "{}\nreplay: lockstep replay {}\n", finding->what, path.string());
    std::abort();
  }
}

}  // namespace
}  // namespace lockstep

// libFuzzer sees only the coverage of modules that are loaded before it starts.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const lockstep::Workload& workload = lockstep::chosen_workload();
  for (std::size_t route = 0; route < workload.routes.size(); ++route) {
    lockstep::run(workload, std::vector<std::uint8_t>(2, static_cast<std::uint8_t>(route)));
  }
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const lockstep::Workload& workload = lockstep::chosen_workload();
  lockstep::run(workload, {data, size});
  return 0;
}
