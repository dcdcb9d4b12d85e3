#include <fmt/core.h>

#include "cli/commands.hpp"
#include "oracles/pins.hpp"

namespace lockstep::cli {

Status pin(const Registry& registry, const PinOptions& options) {
  Status status = Status::passed;
  for (const Workload* workload : registry.select(options.selection.workloads)) {
    const auto corpus = oracles::corpus_cases(*workload, options.selection.corpus);
    const auto path = oracles::pins_path(*workload, options.selection.corpus);
    const oracles::Pins stored = oracles::read_pins(path);
    const oracles::Pins current = oracles::current_pins(*workload, corpus, stored, options.large);
    const std::vector<std::string> differences = oracles::pin_differences(stored, current);
    for (const std::string& difference : differences) {
      fmt::print("{} {}\n", workload->name, difference);
    }
    if (differences.empty()) {
      fmt::print("{}: the pins are up to date\n", workload->name);
    } else if (options.update) {
      oracles::write_pins(path, current);
      fmt::print("{}: {} pins updated\n", workload->name, differences.size());
    } else {
      fmt::print("{}: {} pins would change; --update writes them\n", workload->name,
                 differences.size());
      status = Status::mismatch;
    }
  }
  return status;
}

}  // namespace lockstep::cli
