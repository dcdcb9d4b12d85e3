// What the gaps between each entity's events say.
#include <oneapi/tbb/parallel_sort.h>

#include <algorithm>
#include <unordered_map>

#include <lockstep/trace_files.hpp>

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

Times times_of(std::span<const FullEvent> events, std::uint64_t origin_ns, std::uint64_t unit_ns) {
  Times all;
  for (const FullEvent& event : events) {
    std::vector<std::uint64_t>& own = all[event.entity];
    if (const std::uint64_t time = (event.ts_ns - origin_ns) / unit_ns;
        event.ts_ns >= origin_ns && (own.empty() || own.back() != time)) {
      own.push_back(time);
    }
  }
  for (auto& [entity, own] : all) {
    if (!std::ranges::is_sorted(own)) {
      tbb::parallel_sort(own);
      own.erase(std::ranges::unique(own).begin(), own.end());
    }
  }
  return all;
}

// Whether three in four of the windows with events are followed by another.
bool are_mostly_filled(const Times& times, std::uint64_t window_units) {
  std::uint64_t steps = 0;
  std::uint64_t gaps = 0;
  for (const auto& [entity, own] : times) {
    for (std::size_t index = 1; index < own.size(); ++index) {
      const std::uint64_t step = own[index] / window_units - own[index - 1] / window_units;
      steps += step > 0 ? 1 : 0;
      gaps += step > 1 ? 1 : 0;
    }
  }
  return 4 * gaps <= steps;
}

std::int64_t suitable_window_ns(std::span<const FullEvent> events) {
  const auto [first, last] = std::ranges::minmax(events, {}, &FullEvent::ts_ns);
  const auto* window = std::ranges::find(round_windows, second_ns);
  while (window != round_windows.begin() && last.ts_ns > first.ts_ns &&
         (last.ts_ns - first.ts_ns) / *window + 1 < enough_windows) {
    --window;
  }
  const std::int64_t unit_ns = *window < second_ns ? millisecond_ns : second_ns;
  const Times times = times_of(events, 0, unit_ns);
  while (*window != round_windows.back() && !are_mostly_filled(times, *window / unit_ns)) {
    ++window;
  }
  return *window;
}

// `windows` are those with events, and last the grid's end.
void add_silences(std::uint32_t entity, const std::vector<std::uint64_t>& windows,
                  std::vector<Silence>& all) {
  std::vector<std::uint64_t> steps;
  for (std::size_t index = 1; index + 1 < windows.size(); ++index) {
    steps.push_back(windows[index] - windows[index - 1]);
  }
  std::ranges::sort(steps);
  if (steps.size() + 1 < enough_windows) {
    return;
  }
  const std::uint64_t long_step = steps[steps.size() * 9 / 10];
  const bool is_steady = long_step <= 3 * steps[steps.size() / 2];
  for (std::size_t index = 1; is_steady && index < windows.size(); ++index) {
    if (windows[index] - windows[index - 1] > 5 * long_step) {
      all.push_back({entity, static_cast<std::uint32_t>(windows[index - 1] + 1),
                     static_cast<std::uint32_t>(windows[index])});
    }
  }
}

}  // namespace

Contract suited_to(const Recording& recording, Contract contract) {
  if (recording.windows > 0) {
    contract.entities = contract.entities == 0 ? recording.entities : contract.entities;
    contract.windows = contract.windows == 0 ? recording.windows : contract.windows;
  } else if (!contract.is_dsfb() && !recording.events.empty()) {
    contract.window_ns = suitable_window_ns(recording.events);
  }
  return contract;
}

std::vector<Silence> silences(std::span<const FullEvent> events, const Contract& contract) {
  std::vector<Silence> all;
  for (auto& [entity, windows] : times_of(events, contract.origin_ns, contract.window_ns)) {
    windows.erase(std::ranges::lower_bound(windows, contract.windows), windows.end());
    windows.push_back(contract.windows);
    if (entity < contract.entities) {
      add_silences(entity, windows, all);
    }
  }
  std::ranges::sort(all, {}, [](const Silence& own) { return std::pair(own.entity, own.start); });
  return all;
}

}  // namespace lockstep::trace
