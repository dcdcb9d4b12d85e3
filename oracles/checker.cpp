#include "oracles/checker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "oracles/backends.hpp"
#include "oracles/compare.hpp"

namespace lockstep::oracles {
namespace {

// A schedule depends on nothing but the seed and these names, so it replays alone.
std::uint64_t schedule_seed(std::uint64_t seed, const std::string& names) {
  for (const char letter : names) {
    seed = Random(seed, static_cast<unsigned char>(letter)).next();
  }
  return seed;
}

}  // namespace

Checker::Checker(const Workload& workload, const std::vector<Backend>& backends, std::uint64_t seed,
                 EmulatorBudget budget)
    : workload_(&workload), seed_(seed), budget_(budget) {
  for (const Backend backend : backends) {
    for (const auto& route : workload.routes) {
      if (runs_on(route, backend)) {
        cells_.push_back({backend, &route, why_unavailable(settings_on(route, backend)), 0, 0, {}});
      }
    }
  }
  contexts_.resize(cells_.size());
}

std::optional<std::string> Checker::spend_emulator_budget(const Case& item) {
  // Even an empty case costs some launches.
  const std::uint64_t work = std::max<std::uint64_t>(workload_->emulator_cost(item.input), 2048);
  if (work > budget_.per_case || work > budget_.in_all) {
    return "over the emulator's budget, which --backend emulator lifts";
  }
  budget_.in_all -= work;
  return std::nullopt;
}

std::vector<Failure> Checker::check(const Case& item) {
  const Output& reference = reference_output(*workload_, item);
  std::vector<Failure> failures;
  for (const std::string& difference : unmet_expectations(item, reference)) {
    failures.push_back({item.name, nullptr, difference});
  }
  const std::optional<std::string> over_budget = spend_emulator_budget(item);
  for (std::size_t index = 0; index < cells_.size(); ++index) {
    Cell& cell = cells_[index];
    std::optional<std::string> excuse = cell.unavailable;
    if (!excuse && cell.route->declines) {
      excuse = cell.route->declines(item.input);
    }
    if (!excuse && cell.backend == Backend::emulator) {
      excuse = over_budget;
    }
    if (excuse) {
      ++cell.not_run[*excuse];
    } else if (const auto what = run(index, item, reference)) {
      ++cell.failed;
      failures.push_back({item.name, &cell, *what});
    } else {
      ++cell.passed;
    }
  }
  return failures;
}

std::optional<std::string> Checker::run(std::size_t cell, const Case& item,
                                        const Output& reference) {
  const Backend backend = cells_[cell].backend;
  const Route<Workload::Input>& route = *cells_[cell].route;
  std::optional<Context>& context = contexts_[cell];
  if (backend == Backend::emulator) {
    gpu::emulator().restart(schedule_seed(seed_, item.name + route.name));
  }
  Output actual;
  try {
    if (!context) {
      context.emplace(settings_on(route, backend));
    }
    actual = output_or_refusal([&] {
      const Trial trial = route.prepare(*context, item.input);
      trial.run();
      return trial.output();
    });
    // A fault in work that the route left behind belongs to this case, not the next.
    if (runs_kernels(backend)) {
      context->stream().wait();
    }
  } catch (const gpu::OutOfMemory&) {
    throw;
  } catch (const gpu::Error& fault) {
    return fault.what();
  }
  return first_difference(reference, actual, name(backend), route.stages);
}

}  // namespace lockstep::oracles
