#include <atomic>

#include "gpu/runtime/in_parts.hpp"
#include "workloads/trace/host_engine.hpp"

namespace lockstep::trace::on_host {
namespace {

constexpr std::size_t task_events = 1 << 16;
constexpr std::size_t line_cells = 64 / sizeof(Window), events_ahead = 128;

// A task's latest cells. Their events are added up here, and reach the shared sums together.
class OpenCells {
 public:
  OpenCells() = default;
  OpenCells(const OpenCells&) = delete;
  OpenCells& operator=(const OpenCells&) = delete;
  ~OpenCells() { std::ranges::for_each(slots_, close); }

  // A window's entities have a slot each, as far as those go.
  Window& open(Window& shared, std::uint64_t entity, std::uint64_t window) {
    Slot& slot = slots_[(entity + window * window_step) % slots_.size()];
    if (slot.shared != &shared) {
      close(slot);
      slot = {&shared, {}};
      __builtin_prefetch(&shared, 1);
    }
    return slot.sum;
  }

 private:
  struct Slot {
    Window* shared;
    Window sum;
  };
  static constexpr std::uint64_t window_step = 633;  // spreads one entity's windows evenly

  static void close(const Slot& slot) {
    const auto add = [](auto& shared, auto own) {
      std::atomic_ref(shared).fetch_add(own, std::memory_order_relaxed);
    };
    if (slot.shared != nullptr) {
      add(slot.shared->count, slot.sum.count);
      add(slot.shared->sum_us, slot.sum.sum_us);
      if (slot.sum.errors != 0) {
        add(slot.shared->errors, slot.sum.errors);
      }
    }
  }

  std::array<Slot, 1024> slots_{};
};

// Takes the events [first, end). sum_for(cell, entity, window) is where a cell's go.
template <class SumFor>
Strays add_part(const Terms& terms, std::span<const Event> events, std::size_t first,
                std::size_t end, Sums sums, const SumFor& sum_for) {
  const Contract& contract = terms.contract;
  const std::uint64_t entities = contract.entities;
  Strays strays;
  // Events mostly come in order of time, which spares the division and most of the checks.
  std::uint64_t start_ns = 0;
  std::uint64_t length_ns = 0;
  std::uint64_t window = 0;
  for (const Event& event : events.subspan(first, end - first)) {
    const std::uint64_t entity = event.entity();
    if (event.ts_ns - start_ns >= length_ns || entity >= entities) [[unlikely]] {
      const std::uint64_t own = terms.window_at(event.ts_ns);
      if (own >= contract.windows || entity >= entities) {
        strays = {strays.count + 1, std::min<std::uint64_t>(strays.first, &event - events.data())};
        continue;
      }
      window = own;
      start_ns = contract.origin_ns + window * contract.window_ns;
      length_ns = std::min<std::uint64_t>(contract.window_ns - 1, ~start_ns) + 1;
    }
    __builtin_prefetch(&event + events_ahead);
    Window& sum = sum_for(sums.first[entity * sums.row_stride + window], entity, window);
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
  const std::size_t each = context.chunk_bytes_or(task_events);
  if (events.size() <= each || context.thread_count() == 1) {
    // There are too many rows for the processor to see that each is read in order.
    const auto itself = [](Window& cell, auto... /*place*/) -> Window& {
      __builtin_prefetch(&cell + line_cells, 1);
      return cell;
    };
    return add_part(terms, events, 0, events.size(), sums, itself);
  }
  std::vector<Strays> parts(divide_up(events.size(), each));
  in_parts(context, events.size(), each, [&](std::size_t first, std::size_t end) {
    OpenCells cells;
    parts[first / each] = add_part(
        terms, events, first, end, sums,
        [&](Window& cell, auto... place) -> Window& { return cells.open(cell, place...); });
  });
  Strays all;
  for (const Strays& own : parts) {
    all = {all.count + own.count, std::min(all.first, own.first)};
  }
  return all;
}

}  // namespace lockstep::trace::on_host
