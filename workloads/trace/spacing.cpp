// What the gaps between each entity's events say.
#include <fmt/chrono.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/parallel_sort.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include <lockstep/error.hpp>
#include <lockstep/trace_files.hpp>

#include "workloads/trace/event_range.hpp"

namespace lockstep::trace {
namespace {

constexpr std::int64_t millisecond_ns = 1'000'000, second_ns = 1000 * millisecond_ns;
constexpr std::int64_t minute_ns = 60 * second_ns, hour_ns = 60 * minute_ns, day_ns = 24 * hour_ns;
constexpr std::array round_windows{millisecond_ns,
                                   2 * millisecond_ns,
                                   5 * millisecond_ns,
                                   10 * millisecond_ns,
                                   20 * millisecond_ns,
                                   50 * millisecond_ns,
                                   100 * millisecond_ns,
                                   200 * millisecond_ns,
                                   500 * millisecond_ns,
                                   second_ns,
                                   2 * second_ns,
                                   5 * second_ns,
                                   10 * second_ns,
                                   15 * second_ns,
                                   30 * second_ns,
                                   minute_ns,
                                   2 * minute_ns,
                                   5 * minute_ns,
                                   10 * minute_ns,
                                   15 * minute_ns,
                                   30 * minute_ns,
                                   hour_ns,
                                   2 * hour_ns,
                                   3 * hour_ns,
                                   6 * hour_ns,
                                   12 * hour_ns,
                                   day_ns,
                                   7 * day_ns};

// Fewer say little about what is usual.
constexpr std::uint64_t enough_windows = 16;

// Each entity's times in order, in units, and each only once.
using Times = std::unordered_map<std::uint32_t, std::vector<std::uint64_t>>;

// A body for parallel_reduce.
struct TimeGatherer {
  TimeGatherer(std::uint64_t origin, std::uint64_t unit) : origin_ns(origin), unit_ns(unit) {}
  TimeGatherer(const TimeGatherer& other, tbb::split /*tag*/)
      : TimeGatherer(other.origin_ns, other.unit_ns) {}

  void operator()(const EventRange<const FullEvent>& events) {
    for (const FullEvent& event : events) {
      std::vector<std::uint64_t>& own = all[event.entity];
      if (const std::uint64_t time = (event.ts_ns - origin_ns) / unit_ns;
          event.ts_ns >= origin_ns && (own.empty() || own.back() != time)) {
        own.push_back(time);
      }
    }
  }

  void join(const TimeGatherer& later) {
    for (const auto& [entity, more] : later.all) {
      std::vector<std::uint64_t>& own = all[entity];
      const bool is_repeated = !own.empty() && !more.empty() && own.back() == more.front();
      own.insert(own.end(), more.begin() + (is_repeated ? 1 : 0), more.end());
    }
  }

  std::uint64_t origin_ns, unit_ns;
  Times all;
};

Times times_of(std::span<const FullEvent> events, std::uint64_t origin_ns, std::uint64_t unit_ns) {
  TimeGatherer gatherer(origin_ns, unit_ns);
  tbb::parallel_reduce(range_of(events), gatherer, tbb::static_partitioner());
  Times all = std::move(gatherer.all);
  for (auto& [entity, own] : all) {
    if (!std::ranges::is_sorted(own)) {
      tbb::parallel_sort(own);
      own.erase(std::ranges::unique(own).begin(), own.end());
    }
  }
  return all;
}

// Between the windows that have events.
struct Steps {
  void add(const std::vector<std::uint64_t>& times, std::uint64_t window_units) {
    std::uint64_t last = times.empty() ? 0 : times.front() / window_units;
    for (const std::uint64_t time : times) {
      const std::uint64_t window = time / window_units;
      const std::uint64_t step = window - std::exchange(last, window);
      all += step > 0 ? 1 : 0;
      gaps += step > 1 ? 1 : 0;
    }
  }
  [[nodiscard]] bool are_mostly_short() const { return 4 * gaps <= all; }

  std::uint64_t all = 0, gaps = 0;
};

class WindowChooser {
 public:
  WindowChooser(std::span<const FullEvent> events, const Bounds& bounds)
      : events_(events.size()), first_ns_(~bounds.not_first_ns), last_ns_(bounds.last_ns) {
    while (window_ > 0 && last_ns_ > first_ns_ && count_at(window_) < enough_windows) {
      --window_;
    }
    unit_ns_ = round_windows.at(window_) < second_ns ? millisecond_ns : second_ns;
    times_ = times_of(events, 0, unit_ns_);
  }

  std::int64_t choose() {
    while (window_ + 1 < round_windows.size() && !suits_most()) {
      ++window_;
    }
    if (is_too_sparse() && steps_of_all().all > 0) {
      const auto clock = [](std::uint64_t time_ns) {
        return fmt::gmtime(static_cast<std::time_t>(time_ns / second_ns));
      };
      throw InputError(fmt::format(
          "its {} events run from {:%F %T} to {:%F %T}, which leaves nearly every window empty; "
          "remove any stray ones, or state the window",
          events_, clock(first_ns_), clock(last_ns_)));
    }
    std::size_t widest = window_;
    for (const auto& [entity, own] : times_) {
      widest = std::max(widest, own_window(own));
    }
    return round_windows.at(widest);
  }

 private:
  [[nodiscard]] std::uint64_t count_at(std::size_t window) const {
    return (last_ns_ - first_ns_) / round_windows.at(window) + 1;
  }

  [[nodiscard]] bool is_too_sparse() const {
    constexpr std::uint64_t small_cells = 1 << 22;
    return count_at(window_) > std::max(small_cells, 64 * events_) / times_.size();
  }

  [[nodiscard]] Steps steps_of_all() const {
    Steps steps;
    for (const auto& [entity, own] : times_) {
      steps.add(own, round_windows.at(window_) / unit_ns_);
    }
    return steps;
  }

  [[nodiscard]] bool suits_most() const {
    const Steps steps = steps_of_all();
    return steps.all > 0 ? steps.are_mostly_short() : !is_too_sparse();
  }

  // Empty windows break a sparser entity's episodes up, but a rare one must not blur all the
  // others.
  [[nodiscard]] std::size_t own_window(const std::vector<std::uint64_t>& times) const {
    constexpr std::int64_t most_widening = 60;
    for (std::size_t window = window_;
         window < round_windows.size() &&
         round_windows.at(window) <= most_widening * round_windows.at(window_);
         ++window) {
      Steps steps;
      steps.add(times, round_windows.at(window) / unit_ns_);
      if (steps.all >= 2 * enough_windows && steps.are_mostly_short()) {
        return window;
      }
    }
    return window_;
  }

  std::uint64_t events_, first_ns_, last_ns_;
  std::size_t window_ = std::ranges::find(round_windows, second_ns) - round_windows.begin();
  std::int64_t unit_ns_;
  Times times_;
};

// `windows` are those with events, and last the recording's end.
void add_silences(std::uint32_t entity, const std::vector<std::uint64_t>& windows,
                  std::vector<Silence>& all) {
  std::vector<std::uint64_t> steps;
  for (std::size_t index = 1; index + 1 < windows.size(); ++index) {
    steps.push_back(windows[index] - windows[index - 1]);
  }
  if (steps.size() + 1 < enough_windows) {
    return;
  }
  const auto step_at = [&](std::size_t rank) {
    std::ranges::nth_element(steps, steps.begin() + static_cast<std::ptrdiff_t>(rank));
    return steps[rank];
  };
  const std::uint64_t long_step = step_at(steps.size() * 9 / 10);
  const bool is_steady = long_step <= 3 * step_at(steps.size() / 2);
  for (std::size_t index = 1; is_steady && index < windows.size(); ++index) {
    if (windows[index] - windows[index - 1] > 5 * long_step) {
      all.push_back({entity, static_cast<std::uint32_t>(windows[index - 1] + 1),
                     static_cast<std::uint32_t>(windows[index])});
    }
  }
}

}  // namespace

Bounds bounds_of(std::span<const FullEvent> events) {
  return tbb::parallel_reduce(
      range_of(events), Bounds{},
      [](const auto& some, Bounds bounds) {
        for (const FullEvent& event : some) {
          bounds.add(event.packed());
        }
        return bounds;
      },
      [](Bounds bounds, const Bounds& more) {
        bounds.add(more);
        return bounds;
      });
}

Contract suited_to(const Recording& recording, Contract contract) {
  if (recording.windows > 0) {
    contract.entities = contract.entities == 0 ? recording.entities : contract.entities;
    contract.windows = contract.windows == 0 ? recording.windows : contract.windows;
  } else if (!contract.is_dsfb() && !recording.events.empty()) {
    contract.window_ns = WindowChooser(recording.events, bounds_of(recording.events)).choose();
  }
  return contract;
}

std::vector<Silence> silences(std::span<const FullEvent> events, const Contract& contract) {
  std::vector<Silence> all;
  Times times = times_of(events, contract.origin_ns, contract.window_ns);
  std::uint64_t end = 0;
  for (const auto& [entity, windows] : times) {
    end = windows.empty() ? end : std::max(end, std::min(windows.back(), contract.windows - 1) + 1);
  }
  for (auto& [entity, windows] : times) {
    windows.erase(std::ranges::lower_bound(windows, end), windows.end());
    windows.push_back(end);
    if (entity < contract.entities) {
      add_silences(entity, windows, all);
    }
  }
  std::ranges::sort(all, {}, [](const Silence& own) { return std::pair(own.entity, own.start); });
  return all;
}

}  // namespace lockstep::trace
