// Times vary more between processes than within one, so a row is measured in several. Inputs are
// made once, some shapes at a time, and the processes inherit them.
#include "benches/driver.hpp"

#include <benchmark/benchmark.h>
#include <fmt/chrono.h>

#include <algorithm>
#include <cmath>
#include <ctime>

#include "benches/round.hpp"
#include "gpu/runtime/json_file.hpp"
#include "oracles/backends.hpp"

namespace lockstep::benches {
namespace {

using AnyRoute = Route<Workload::Input>;
using AnyShape = Shape<Workload::Input>;

constexpr std::size_t least_processes = 6;
constexpr std::size_t most_processes = 12;
constexpr double small_error = 0.004;  // of the mean, relative

bool is_benchmarked_on(const AnyRoute& route, bool is_peer, Backend backend) {
  if (backend == Backend::automatic) {
    return route.side == Side::both;
  }
  if (backend == Backend::emulator || backend == Backend::reference) {
    return !is_peer && route.side != Side::both && oracles::runs_on(route, backend);
  }
  return oracles::runs_on(route, backend);
}

// A card is not asked here: the caller has found it present, and this process must not open it.
std::optional<std::string> excuse_for(const Benchmark& benchmark) {
  if (auto reason = oracles::why_not_built(*benchmark.route, benchmark.settings.backend)) {
    return reason;
  }
  Settings on_host = benchmark.settings;
  on_host.backend = Backend::host;
  const auto& declines = benchmark.route->declines;
  const auto excuse = oracles::why_unavailable(on_host);
  return excuse || !declines ? excuse : declines(benchmark.input->input());
}

class Driver {
 public:
  explicit Driver(const Plan& plan) : plan_(&plan), idle_bytes_(heap_bytes()) {
    const auto uses = [&](auto predicate) { return std::ranges::any_of(plan.backends, predicate); };
    if (uses([](Backend backend) { return !runs_kernels(backend); })) {
      add_ceilings(host_ceilings());
    }
    if (uses(uses_card)) {
      add_ceilings(device_ceilings());
    }
    ceilings_ = batch_.size();
  }

  void add(const Workload& workload) {
    const oracles::Pins pins = oracles::read_pins(oracles::pins_path(workload, plan_->corpus));
    for (const AnyShape& shape : workload.shapes) {
      if (!plan_->quick || !shape.is_large) {
        add(workload, shape, pins);
      }
      if (heap_bytes() > idle_bytes_ + memory_budget_bytes) {
        run_batch();
      }
    }
  }

  std::vector<Row> finish() {
    run_batch();
    for (const Benchmark& ceiling : batch_) {
      if (ceiling.row.state != State::not_run) {
        hand_over(ceiling.row);
      }
    }
    return std::move(rows_);
  }

 private:
  void add_ceilings(const std::vector<Ceiling>& ceilings) {
    for (const Ceiling& ceiling : ceilings) {
      const Settings settings{.backend = ceiling.backend};
      batch_.push_back({ceiling.row, settings, ceiling.prepare});
    }
  }

  [[nodiscard]] std::vector<Benchmark> choose(const Workload& workload,
                                              const AnyShape& shape) const {
    std::vector<Benchmark> chosen;
    std::string last_own_route;
    const auto consider = [&](const AnyRoute& route, bool is_peer, Backend backend) {
      Row row{workload.name, shape.name, std::string(name(backend)), route.name};
      last_own_route = is_peer ? last_own_route : route.name;
      if (is_benchmarked_on(route, is_peer, backend) &&
          (backend != Backend::emulator || !shape.is_large) &&
          std::regex_search(row.name(), plan_->filter)) {
        row.unit = workload.unit;
        row.is_peer = is_peer;
        row.rival = is_peer ? last_own_route : "";
        row.is_sampled = shape.is_sampled;
        chosen.push_back({row, oracles::settings_on(route, backend), {}, {}, &route});
      }
    };
    for (const Backend backend : plan_->backends) {
      for (const std::string& route_name : shape.routes) {
        for (const auto* routes : {&workload.routes, &workload.peers}) {
          for (const AnyRoute& route : *routes) {
            if (route.name == route_name) {
              consider(route, routes == &workload.peers, backend);
            }
          }
        }
      }
    }
    return chosen;
  }

  void add(const Workload& workload, const AnyShape& shape, const oracles::Pins& pins) {
    std::vector<Benchmark> chosen = choose(workload, shape);
    if (chosen.empty()) {
      return;
    }
    try {
      plan_->on_turn(chosen.front().row);
      const auto input = std::make_shared<const VerifiedInput>(workload, shape, pins);
      const std::uint64_t work = workload.work(input->input());
      const Demand demand = workload.demand(input->input());
      for (Benchmark& benchmark : chosen) {
        benchmark.input = input;
        benchmark.prepare = [input, route = benchmark.route](Context& context, Row& /*row*/) {
          return route->prepare(context, input->input());
        };
        benchmark.row.work = work;
        benchmark.demand = demand;
        benchmark.row.reason = excuse_for(benchmark).value_or("");
      }
    } catch (const Unavailable& missing) {
      for (Benchmark& benchmark : chosen) {
        benchmark.row.reason = without_folders(missing.what());
      }
    }
    std::ranges::move(chosen, std::back_inserter(batch_));
  }

  [[nodiscard]] bool needs_another_process(const Row& row) const {
    if (!row.reason.empty() || row.state == State::counted || row.state == State::failed) {
      return false;
    }
    const std::size_t processes = row.process_seconds().size();
    if (plan_->processes || processes < least_processes) {
      return processes < plan_->processes.value_or(least_processes);
    }
    return processes < most_processes &&
           row.spread() / std::sqrt(static_cast<double>(processes)) > small_error;
  }

  // With the ceilings if anything is timed, so that they see the machine as the rows do.
  [[nodiscard]] std::vector<std::size_t> due() const {
    std::vector<std::size_t> indices;
    bool times = false;
    for (std::size_t index = ceilings_; index < batch_.size(); ++index) {
      if (needs_another_process(batch_[index].row)) {
        indices.push_back(index);
        times = times || batch_[index].settings.backend != Backend::emulator;
      }
    }
    for (std::size_t index = 0; times && index < ceilings_; ++index) {
      if (batch_[index].row.state != State::failed) {
        indices.push_back(index);
      }
    }
    return indices;
  }

  void run_batch() {
    const Effort effort{plan_->quick ? 0.002 : 0.01, 0.25, 1, 5};
    for (auto indices = due(); !indices.empty(); indices = due()) {
      run_round(batch_, indices, effort, plan_->patience_seconds, plan_->on_turn);
    }
    std::vector<Row> ceilings(ceilings_);
    std::ranges::transform(std::span(batch_).first(ceilings_), ceilings.begin(), &Benchmark::row);
    for (Benchmark& benchmark : std::span(batch_).subspan(ceilings_)) {
      if (benchmark.row.state == State::timed) {
        set_ceiling(benchmark.row, benchmark.demand, benchmark.traffic, ceilings);
      }
      hand_over(benchmark.row);
    }
    batch_.resize(ceilings_);
  }

  void hand_over(const Row& row) { plan_->on_done(rows_.emplace_back(row)); }

  const Plan* plan_;
  std::size_t idle_bytes_;
  std::vector<Benchmark> batch_;  // the ceilings first
  std::size_t ceilings_ = 0;
  std::vector<Row> rows_;
};

}  // namespace

std::vector<Row> run_benchmarks(const Plan& plan) {
  Driver driver(plan);
  for (const Workload* workload : plan.workloads) {
    driver.add(*workload);
  }
  return driver.finish();
}

Run start_run(const std::string& card) {
  const benchmark::CPUInfo& cpu = benchmark::CPUInfo::Get();
  return {Machine::with_card(card),
          fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
          {},
          {{"num_cpus", cpu.num_cpus},
           {"mhz_per_cpu", std::lround(cpu.cycles_per_second / 1e6)},
           {"cpu_scaling_enabled", cpu.scaling == benchmark::CPUInfo::ENABLED},
           {"load_avg", cpu.load_avg},
           {"inputs_evicted_from_caches", false}}};
}

}  // namespace lockstep::benches
