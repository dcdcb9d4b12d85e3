#include "benches/tuner.hpp"

#include <fmt/core.h>

#include "benches/repetitions.hpp"
#include "benches/verified_input.hpp"
#include "oracles/backends.hpp"

namespace lockstep::benches {
namespace {

using AnyRoute = Route<Workload::Input>;

constexpr unsigned share_step = 100;
// The least of many noisy times is too low, so the choices that look best are timed afresh.
constexpr Effort heats{0.001, 0.03, 1, 5, false};
constexpr Effort finals{0.0005, 0.07, 12, 100, false};
constexpr std::size_t most_finalists = 3;
constexpr double finalist_ratio = 1.4;

struct Choice {
  Backend backend;
  std::optional<unsigned> host_share{};
};

std::vector<Choice> choices_for(const TuningPlan& plan) {
  std::vector<Choice> choices{{Backend::automatic}};
  if (plan.compares) {
    choices.push_back({plan.device});
    for (unsigned share = share_step; share < whole_share; share += share_step) {
      choices.push_back({Backend::split, share});
    }
    choices.push_back({Backend::host});
  }
  return choices;
}

const AnyRoute& shared_route(const Workload& workload, const std::string& name) {
  const auto found = std::ranges::find_if(workload.routes, [&](const AnyRoute& route) {
    return route.name == name && route.side == Side::both;
  });
  if (found == workload.routes.end()) {
    throw InputError(fmt::format("{} has no route {} for both sides", workload.name, name));
  }
  return *found;
}

// Between auto, which is the first, and the quickest others. Returns the best of those.
const Row* hold_finals(std::vector<Subject> subjects) {
  const auto seconds = [](const Subject& subject) { return subject.row->seconds(); };
  std::ranges::sort(subjects.begin() + 1, subjects.end(), {}, seconds);
  while (subjects.size() > 1 + most_finalists ||
         seconds(subjects.back()) > finalist_ratio * seconds(subjects[1])) {
    subjects.pop_back();
  }
  for (const Subject& subject : subjects) {
    subject.row->repetitions.clear();
  }
  add_repetitions(subjects, finals, 0);
  return std::ranges::min_element(subjects.begin() + 1, subjects.end(), {}, seconds)->row;
}

// What is wrong with an output whose bytes are not the host's, if anything.
using Verify = std::function<std::optional<std::string>(const Output&, Row&)>;

// Every choice has the same context and arrays, so that only the choice differs.
Rung measure_choices(TimedCall& call, const Row& pattern, const std::vector<Choice>& choices,
                     const Verify& verify) {
  call.context().set_backend(Backend::host);
  call.settle();
  const Output on_host = call.output();
  std::vector<Row> rows(choices.size(), pattern);
  std::vector<Subject> subjects;
  for (std::size_t index = 0; const Choice& choice : choices) {
    Row& row = rows[index++];
    const auto take_turn = [&call, choice] {
      call.context().set_backend(choice.backend, choice.host_share);
    };
    take_turn();
    call.settle();
    row.backend = name(choice.backend);
    row.route += choice.host_share ? fmt::format("-{}", *choice.host_share) : "";
    row.stages = stage_names(on_host);
    const Output output = call.output();
    row.digest = output_digest(output);
    const auto wrong = row.digest == output_digest(on_host) ? std::nullopt : verify(output, row);
    row.state = wrong ? State::failed : State::timed;
    row.reason = wrong.value_or("");
    if (!wrong) {
      subjects.push_back({&row, &call, take_turn});
    }
  }
  add_repetitions(subjects, heats, 0);
  if (subjects.size() < rows.size() || rows.size() == 1) {
    return {rows, 0};
  }
  const Row* best = hold_finals(subjects);
  return {rows, static_cast<std::size_t>(best - rows.data())};
}

}  // namespace

void climb_ladders(const TuningPlan& plan, placement::Learner& learner) {
  for (const Workload* workload : plan.workloads) {
    for (const auto& ladder : workload->ladders) {
      const AnyRoute& route = shared_route(*workload, ladder.route);
      Settings settings = oracles::settings_on(route, Backend::automatic);
      settings.device = plan.device;
      settings.learner = &learner;
      for (unsigned power = ladder.least_power; power <= ladder.most_power; ++power) {
        Row pattern{workload->name, fmt::format("{}-2^{}", ladder.name, power), "", route.name};
        if (!std::regex_search(workload->name + "/" + pattern.shape, plan.filter)) {
          continue;
        }
        const oracles::Case item{pattern.shape, ladder.make(std::uint64_t{1} << power)};
        const Workload::Input& input = item.input;
        pattern.work = workload->work(input);
        pattern.ladder = ladder.name;
        pattern.unit = workload->unit;
        TimedCall call(settings, [&](Context& context) { return route.prepare(context, input); });
        const auto verify = [&](const Output& output, Row& row) {
          const auto difference =
              compare_row(oracles::reference_output(*workload, item), output, route, row);
          return row.tolerance.empty() ? "the output is not the host's" : difference;
        };
        plan.on_rung(measure_choices(call, pattern, choices_for(plan), verify));
      }
    }
  }
}

}  // namespace lockstep::benches
