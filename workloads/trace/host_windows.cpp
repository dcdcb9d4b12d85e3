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
  const Contract& contract = terms.contract;
  const std::uint64_t taken = (end == contract.entities ? Event::error_bit : end) - first;
  Strays strays;
  // Events mostly come in order of time, which spares the division and most of the checks.
  std::uint64_t start_ns = 0;
  std::uint64_t length_ns = 0;
  Window* column = nullptr;
  for (const Event& event : events) {
    const std::uint64_t row = event.entity() - first;
    if (row >= taken) {
      continue;
    }
    if (event.ts_ns - start_ns >= length_ns || row >= end - first) [[unlikely]] {
      const std::uint64_t window = terms.window_at(event.ts_ns);
      if (window >= contract.windows || row >= end - first) {
        strays = {strays.count + 1, std::min<std::uint64_t>(strays.first, &event - events.data())};
        continue;
      }
      start_ns = contract.origin_ns + window * contract.window_ns;
      length_ns = std::min<std::uint64_t>(contract.window_ns - 1, ~start_ns) + 1;
      column = sums.first + first * sums.row_stride + window;
    }
    Window& sum = column[row * sums.row_stride];
    sum = {sum.count + 1, sum.errors + (event.is_error() ? 1 : 0), sum.sum_us + event.latency_us};
  }
  return strays;
}

}  // namespace

Bounds bounds_of(Context& context, std::span<const Event> events) {
  const HostPhase phase(context.phase_log(), "fit");
  std::vector<Bounds> parts(divide_up(events.size(), task_events));
  in_parts(context, events.size(), task_events, [&](std::size_t first, std::size_t end) {
    Bounds own{};
    for (const Event& event : events.subspan(first, end - first)) {
      own.add(event);
    }
    parts[first / task_events] = own;
  });
  Bounds all{};
  for (const Bounds& own : parts) {
    all.add(own);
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
