#include <fmt/core.h>

#include <lockstep/input_file.hpp>

#include "cli/commands.hpp"
#include "oracles/pins.hpp"

namespace lockstep::cli {
namespace {

// Someone else's corpus need not pin this program's large benchmarks.
oracles::LargeShapes large_shapes(const PinOptions& options) {
  using enum oracles::LargeShapes;
  if (options.large) {
    return compute_all;
  }
  if (options.selection.given_corpus) {
    return keep;
  }
  return options.update ? compute_missing : demand;
}

bool meets_expectations(const Workload& workload, const std::vector<oracles::Case>& corpus) {
  bool all_met = true;
  for (const oracles::Case& item : corpus) {
    for (const std::string& difference :
         oracles::unmet_expectations(item, oracles::reference_output(workload, item))) {
      fmt::print("{} {} cannot be pinned: {}\n", workload.name, printable(item.name), difference);
      all_met = false;
    }
  }
  return all_met;
}

}  // namespace

Status pin(const Registry& registry, const PinOptions& options) {
  Status status = Status::passed;
  for (const Workload* workload : registry.select(options.selection.workloads)) {
    const auto corpus = oracles::corpus_cases(*workload, options.selection.corpus());
    if (!meets_expectations(*workload, corpus)) {
      status = Status::mismatch;
      continue;
    }
    const auto path = oracles::pins_path(*workload, options.selection.corpus());
    const oracles::Pins stored = oracles::read_pins(path);
    const oracles::Pins current =
        oracles::current_pins(*workload, corpus, stored, large_shapes(options));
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
