#include <fmt/core.h>

#include <algorithm>

#include "cli/failures.hpp"
#include "cli/run_options.hpp"
#include "oracles/backends.hpp"
#include "oracles/saved_failure.hpp"

namespace lockstep::cli {
namespace {

// The failure's own route, or if this back end has none of that name, all that take the case.
std::vector<oracles::Target> targets_for(const oracles::SavedFailure& saved, Backend backend) {
  if (backend == Backend::reference) {
    return {{}};
  }
  std::vector<oracles::Target> targets;
  for (const auto& route : saved.workload->routes) {
    if (oracles::runs_on(route, backend) && !(route.declines && route.declines(saved.item.input))) {
      if (route.name == saved.route) {
        return {{backend, &route}};
      }
      targets.push_back({backend, &route});
    }
  }
  return targets;
}

}  // namespace

Status replay(const Registry& registry, const ReplayOptions& options) {
  const oracles::SavedFailure saved = oracles::read_failure(registry, options.file);
  const Backend backend = options.backend.value_or(saved.backend);
  if (backend == Backend::automatic || options.repeat == 0) {
    throw InputError(options.repeat == 0 ? "--repeat must be at least 1"
                                         : "name the back end to replay on, not auto");
  }
  const oracles::RunnerSettings settings = runner_settings(options.run);
  const std::vector<oracles::Target> targets = targets_for(saved, backend);
  const auto reasons = oracles::why_unavailable(targets, settings);
  std::uint64_t runs = 0;
  std::uint64_t failures = 0;
  for (std::size_t index = 0; index < targets.size(); ++index) {
    if (const auto& reason = reasons[index]) {
      complain(fmt::format("{} cannot run: {}", describe(targets[index]), *reason));
      continue;
    }
    oracles::CaseRunner runner(*saved.workload, settings);
    std::uint64_t failed = 0;
    for (std::uint64_t repeat = 0; repeat < options.repeat; ++repeat) {
      // The first run has the failure's own schedules, and each later one has others.
      const std::uint64_t seed = saved.item.schedule_seed.value_or(0) + 4 * repeat;
      if (const auto what = runner.run(saved.item, {targets[index], seed, true});
          what && failed++ == 0) {
        fmt::print("FAILED {} on {}\n{}\n", saved.workload->name, describe(targets[index]),
                   indented(*what));
      }
    }
    fmt::print("{}: {} of {} runs failed\n", describe(targets[index]), failed, options.repeat);
    runs += options.repeat;
    failures += failed;
  }
  if (runs == 0) {
    throw Unavailable(fmt::format("the case did not run on {}", name(backend)));
  }
  return failures > 0 ? Status::mismatch : Status::passed;
}

}  // namespace lockstep::cli
