#include "gpu/runtime/in_parts.hpp"
#include "workloads/trace/host_engine.hpp"

namespace lockstep::trace::on_host {
namespace {

constexpr std::size_t task_events = 1 << 16;

// Each task reads every event, so more would only wait for memory.
constexpr std::size_t most_adding_tasks = 8;

// Takes the events of the entities [first, end), and counts strays of those and of any after the
// last.
Strays add_entities(const Terms& terms, std::span<const Event> events, Sums sums,
                    std::uint64_t first, std::uint64_t end) {
  const Contract contract = terms.contract;
  const auto window_ns = static_cast<std::uint64_t>(contract.window_ns);
  const std::uint64_t taken = (end == contract.entities ? Event::error_bit : end) - first;
  Strays strays;
  // Events mostly come in order of time, which spares the division.
  std::uint64_t window = 0;
  std::uint64_t window_start = contract.origin_ns;
  for (std::size_t index = 0; index < events.size(); ++index) {
    const Event event = events[index];
    if (event.entity() - first >= taken) {
      continue;
    }
    const bool is_early = event.ts_ns < contract.origin_ns;
    if (!is_early && (event.ts_ns < window_start || event.ts_ns - window_start >= window_ns)) {
      window = terms.window_at(event.ts_ns);
      window_start = contract.origin_ns + window * window_ns;
    }
    if (is_early || window >= contract.windows || event.entity() >= contract.entities) {
      strays = {strays.count + 1, std::min(strays.first, index)};
      continue;
    }
    Window& sum = sums.first[event.entity() * sums.row_stride + window];
    sum = {sum.count + 1, sum.errors + (event.is_error() ? 1 : 0), sum.sum_us + event.latency_us};
  }
  return strays;
}

}  // namespace

Bounds bounds_of(Context& context, std::span<const Event> events) {
  const HostPhase phase(context.phase_log(), "fit");
  const auto widen = [](Bounds& all, const Bounds& own) {
    all = {std::max(all.last_ns, own.last_ns), std::max(all.not_first_ns, own.not_first_ns),
           std::max(all.last_entity, own.last_entity)};
  };
  std::vector<Bounds> parts(divide_up(events.size(), task_events));
  in_parts(context, events.size(), task_events, [&](std::size_t first, std::size_t end) {
    Bounds own{};
    for (const Event& event : events.subspan(first, end - first)) {
      widen(own, {event.ts_ns, ~event.ts_ns, event.entity()});
    }
    parts[first / task_events] = own;
  });
  Bounds all{};
  for (const Bounds& own : parts) {
    widen(all, own);
  }
  return all;
}

Strays add_events(Context& context, const Terms& terms, std::span<const Event> events, Sums sums) {
  const std::uint64_t entities = terms.contract.entities;
  const std::size_t tasks = std::min({context.thread_count(), most_adding_tasks, entities,
                                      events.size() / context.chunk_bytes_or(task_events) + 1});
  std::array<Strays, most_adding_tasks> parts;
  context.parallel_for(tasks, [&](std::size_t task) {
    parts.at(task) =
        add_entities(terms, events, sums, entities * task / tasks, entities * (task + 1) / tasks);
  });
  Strays all;
  for (const Strays& own : parts) {
    all = {all.count + own.count, std::min(all.first, own.first)};
  }
  return all;
}

}  // namespace lockstep::trace::on_host
