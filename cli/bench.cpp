#include <fmt/core.h>

#include <algorithm>

#include "benches/driver.hpp"
#include "cli/commands.hpp"
#include "oracles/backends.hpp"

namespace lockstep::cli {

Status bench(const Registry& registry, const BenchOptions& options) {
  benches::Plan plan{registry.select(options.selection.workloads), options.backends,
                     options.selection.corpus(), options.filter, options.quick};
  if (std::ranges::count(plan.backends, Backend::emulator) > 0) {
    throw InputError("the emulator's speed says nothing about a card's, so it is not timed");
  }
  std::ranges::for_each(plan.backends, oracles::require);
  if (plan.backends.empty()) {
    plan.backends = {Backend::host};
    if (const auto reason = oracles::why_unavailable({.backend = Backend::cuda})) {
      fmt::print("cuda did not run: {}\n", *reason);
    } else {
      plan.backends.push_back(Backend::cuda);
    }
  }
  if (std::ranges::count(plan.backends, Backend::cuda) > 0) {
    fmt::print("cuda: {}\n", gpu::card().info().name);
  }
  const benches::Outcome outcome = benches::run_benchmarks(plan);
  if (outcome.wrong > 0) {
    return Status::mismatch;
  }
  if (outcome.timed == 0) {
    throw Unavailable("no benchmark ran");
  }
  return Status::passed;
}

}  // namespace lockstep::cli
