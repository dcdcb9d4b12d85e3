#include "oracles/checker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "oracles/backends.hpp"

namespace lockstep::oracles {
namespace {

constexpr std::size_t few_routes = 3;  // of a back end; more take turns at being thorough
constexpr std::uint64_t max_thorough_cost = std::uint64_t{1} << 20;  // on the CPU
constexpr std::size_t failures_to_give_up = 20;

// A schedule depends on nothing but the seed and these names, so it replays alone.
std::uint64_t schedule_seed(std::uint64_t seed, const std::string& names) {
  for (const char letter : names) {
    seed = Random(seed, static_cast<unsigned char>(letter)).next();
  }
  return seed >> 32;
}

}  // namespace

Checker::Checker(const Workload& workload, const CheckerSettings& settings,
                 std::function<void(const Failure&)> on_failure)
    : workload_(&workload), settings_(settings), on_failure_(std::move(on_failure)) {
  std::vector<Target> targets;
  for (const Backend backend : settings.backends) {
    for (const auto& route : workload.routes) {
      if (runs_on(route, backend)) {
        targets.push_back({backend, &route});
      }
    }
  }
  const auto reasons = why_unavailable(targets, settings.runner);
  for (std::size_t index = 0; index < targets.size(); ++index) {
    cells_.push_back({targets[index], reasons[index]});
  }
  for (std::size_t worker = 0; worker <= settings.workers; ++worker) {
    runners_.emplace_back(workload, settings.runner);
  }
}

std::optional<std::string> Checker::spend_emulator_budget(const Case& item) {
  EmulatorBudget& budget = settings_.budget;
  // Even an empty case costs some launches.
  const std::uint64_t cost = std::max<std::uint64_t>(workload_->emulator_cost(item.input), 2048);
  if (cost > budget.per_case || cost > budget.in_all) {
    return "over the emulator's budget, which check --backend emulator lifts";
  }
  budget.in_all -= cost;
  return std::nullopt;
}

std::vector<Step> Checker::steps_for(const Case& item) {
  const std::optional<std::string> over_budget = spend_emulator_budget(item);
  const bool is_small = workload_->emulator_cost(item.input) <= max_thorough_cost;
  std::vector<Step> steps;
  for (std::size_t index = 0; Cell & cell : cells_) {
    const auto [backend, route] = cell.target;
    std::optional<std::string> excuse = cell.unavailable ? cell.unavailable : cell.given_up;
    if (!excuse && route->declines) {
      excuse = route->declines(item.input);
    }
    if (!excuse && backend == Backend::emulator) {
      excuse = over_budget;
    }
    const auto routes = static_cast<std::size_t>(
        std::ranges::count(cells_, backend, [](const Cell& each) { return each.target.backend; }));
    const bool has_turn = (cases_ + index++) % routes == 0 || routes <= few_routes;
    const bool is_affordable = uses_card(backend) || is_small;
    if (excuse) {
      ++cell.not_run[*excuse];
    } else {
      steps.push_back(
          {cell.target,
           item.schedule_seed.value_or(schedule_seed(settings_.seed, item.name + route->name)),
           is_affordable && (settings_.is_thorough || has_turn || item.schedule_seed.has_value())});
    }
  }
  ++cases_;
  return steps;
}

void Checker::submit(Case item, bool is_pinned) {
  if (is_pinned) {
    pins_[item.name].input = input_digest(*workload_, item);
  }
  std::vector<Step> steps = steps_for(item);
  const auto shared = std::make_shared<const Case>(std::move(item));
  // Processes take turns on a card, slowly, so one worker has it to itself.
  const auto is_on_card = [](const Step& step) { return uses_card(step.target.backend); };
  std::vector<Step> on_card;
  std::ranges::copy_if(steps, std::back_inserter(on_card), is_on_card);
  std::erase_if(steps, is_on_card);
  if (!on_card.empty()) {
    while (runners_.back().is_busy()) {
      collect_one();
    }
    runners_.back().begin(shared, on_card);
  }
  const auto free_runner = [&] {
    return std::ranges::find_if_not(runners_.begin(), runners_.end() - 1, &CaseRunner::is_busy);
  };
  while (free_runner() == runners_.end() - 1) {
    collect_one();
  }
  free_runner()->begin(shared, steps);
}

void Checker::finish() {
  while (std::ranges::any_of(runners_, &CaseRunner::is_busy)) {
    collect_one();
  }
  std::ranges::for_each(runners_, &CaseRunner::start_afresh);
}

void Checker::collect_one() {
  std::vector<Worker*> busy;
  for (CaseRunner& runner : runners_) {
    if (runner.is_busy()) {
      busy.push_back(&runner.worker());
    }
  }
  const Worker* ready = &Worker::first_ready(busy);
  CaseRunner& runner =
      *std::ranges::find(runners_, ready, [](CaseRunner& each) { return &each.worker(); });
  const std::optional<Outcome> outcome = runner.next();
  // The card's worker computes the reference only for itself.
  if (!outcome || (&runner == &runners_.back() && outcome->step.target.route == nullptr &&
                   !outcome->was_lost)) {
    return;
  }
  if (outcome->step.target.route != nullptr) {
    count(*outcome);
  } else if (const auto pin = pins_.find(runner.item()->name); pin != pins_.end()) {
    pin->second.stages = outcome->pin.stages;
    pin->second.samples = outcome->pin.samples;
  }
  for (const auto& [stage, sample] : outcome->pin.samples) {
    tolerances_.add(stage, sample.tolerance);
  }
  if (outcome->what) {
    on_failure_({runner.item(), outcome->step, *outcome->what});
  }
}

void Checker::count(const Outcome& outcome) {
  const Target& target = outcome.step.target;
  Cell& cell = *std::ranges::find_if(cells_, [&](const Cell& each) {
    return each.target.backend == target.backend && each.target.route == target.route;
  });
  ++(outcome.what ? cell.failed : cell.passed);
  if (outcome.what && outcome.what->starts_with("a hang")) {
    cell.given_up = "the route has already hung";
  } else if (cell.failed >= failures_to_give_up) {
    cell.given_up = fmt::format("the route has already failed {} cases", failures_to_give_up);
  }
}

}  // namespace lockstep::oracles
