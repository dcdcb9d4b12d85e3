#include "benches/driver.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <regex>

#include "benches/table.hpp"
#include "benches/verified_input.hpp"
#include "oracles/backends.hpp"

namespace lockstep::benches {
namespace {

using AnyRoute = Route<Workload::Input>;

constexpr double slow_seconds = 0.2;  // a row this slow is repeated less often

// A route, ready to run on one input.
class Row {
 public:
  Row(const AnyRoute& route, Backend backend, const Workload::Input& input)
      : context_(oracles::settings_on(route, backend)), trial_(route.prepare(context_, input)) {
    if (runs_kernels(backend)) {
      events_.emplace_back(context_.device(), gpu::Event::Timing::on);
      events_.emplace_back(context_.device(), gpu::Event::Timing::on);
    }
  }

  [[nodiscard]] Output output() const { return trial_.output(); }

  // On a card, events on an idle stream enclose the whole call, its host code included.
  double time_one_run() {
    if (events_.empty()) {
      const auto start = std::chrono::steady_clock::now();
      trial_.run();
      return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
    context_.stream().record(events_.front());
    trial_.run();
    context_.stream().record(events_.back());
    return events_.back().seconds_since(events_.front());
  }

  // Phases are timed in runs of their own, so that their events cost the main figure nothing.
  benchmark::UserCounters time_phases(int phase_runs) {
    benchmark::UserCounters counters;
    PhaseLog log;
    context_.set_phase_log(&log);
    for (int run = 0; run < phase_runs; ++run) {
      time_one_run();
    }
    context_.set_phase_log(nullptr);
    for (const auto& [phase, seconds] : log.take()) {
      counters[phase_counter_prefix + phase] = seconds / phase_runs;
    }
    return counters;
  }

 private:
  Context context_;
  Trial trial_;
  std::vector<gpu::Event> events_;
};

struct Choice {
  std::string name;
  const AnyRoute* route;
  Backend backend;
};

class Driver {
 public:
  explicit Driver(const Plan& plan) : plan_(&plan) {
    try {
      filter_ = std::regex(plan.filter);
    } catch (const std::regex_error& error) {
      throw InputError(fmt::format("--filter {:?}: {}", plan.filter, error.what()));
    }
  }

  void run(const Workload& workload) {
    const oracles::Pins pins = oracles::read_pins(oracles::pins_path(workload, plan_->corpus));
    for (const auto& shape : workload.shapes) {
      const std::vector<Choice> choices = choose(workload, shape);
      if (choices.empty() || (plan_->quick && shape.is_large)) {
        continue;
      }
      outcome_.has_sampled = outcome_.has_sampled || shape.is_sampled;
      std::optional<VerifiedInput> input;
      try {
        input.emplace(workload, shape, pins);
      } catch (const Unavailable& missing) {
        Table::print_note(workload.name + "/" + shape.name,
                          fmt::format("not run: {}", missing.what()));
        continue;
      }
      for (const Choice& choice : choices) {
        run(workload, *input, choice);
      }
    }
  }

  [[nodiscard]] Outcome outcome() const { return outcome_; }

 private:
  [[nodiscard]] std::vector<Choice> choose(const Workload& workload,
                                           const Shape<Workload::Input>& shape) const {
    std::vector<const AnyRoute*> named;
    for (const std::string& route_name : shape.routes) {
      for (const auto* routes : {&workload.routes, &workload.peers}) {
        for (const AnyRoute& route : *routes) {
          if (route.name == route_name) {
            named.push_back(&route);
          }
        }
      }
    }
    std::vector<Choice> choices;
    for (const Backend backend : plan_->backends) {
      for (const AnyRoute* route : named) {
        auto row =
            fmt::format("{}/{}/{}/{}", workload.name, shape.name, name(backend), route->name);
        if (oracles::runs_on(*route, backend) && std::regex_search(row, filter_)) {
          choices.push_back({shape.is_sampled ? row + " *" : row, route, backend});
        }
      }
    }
    return choices;
  }

  void run(const Workload& workload, VerifiedInput& input, const Choice& choice) {
    auto excuse = oracles::why_unavailable(oracles::settings_on(*choice.route, choice.backend));
    if (!excuse && choice.route->declines) {
      excuse = choice.route->declines(input.input());
    }
    if (excuse) {
      Table::print_note(choice.name, "not run: " + *excuse);
      return;
    }
    Row row(*choice.route, choice.backend, input.input());
    // The second run is the one verified: it meets the workspace as the timed ones will.
    row.time_one_run();
    const bool is_slow = row.time_one_run() > slow_seconds;
    if (const auto wrong = input.verify(row.output(), *choice.route, choice.backend)) {
      Table::print_note(choice.name, "FAILED: " + *wrong);
      ++outcome_.wrong;
      return;
    }
    time(row, choice.name, workload.work(input.input()), workload.unit, is_slow);
    ++outcome_.timed;
  }

  void time(Row& row, const std::string& name, std::uint64_t work, const std::string& unit,
            bool is_slow) const {
    const benchmark::UserCounters phases = row.time_phases(is_slow ? 1 : 5);
    const auto repetition = [&](benchmark::State& state) {
      for ([[maybe_unused]] auto iteration : state) {
        state.SetIterationTime(row.time_one_run());
      }
      state.counters[rate_counter] = {static_cast<double>(work),
                                      benchmark::Counter::kIsIterationInvariantRate};
      state.counters.insert(phases.begin(), phases.end());
    };
    benchmark::RegisterBenchmark(name.c_str(), repetition)
        ->UseManualTime()
        ->MinTime(plan_->quick ? 0.005 : 0.05)
        ->Repetitions(plan_->quick || is_slow ? 3 : 7);
    Table table(unit);
    benchmark::RunSpecifiedBenchmarks(&table, "all");
    benchmark::ClearRegisteredBenchmarks();
  }

  const Plan* plan_;
  std::regex filter_;
  Outcome outcome_;
};

}  // namespace

Outcome run_benchmarks(const Plan& plan) {
  Driver driver(plan);
  Table::print_heading();
  for (const Workload* workload : plan.workloads) {
    driver.run(*workload);
  }
  if (driver.outcome().has_sampled) {
    fmt::print("* Only a seeded sample of the output was verified.\n");
  }
  return driver.outcome();
}

}  // namespace lockstep::benches
