#include "workloads/similarity/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace lockstep::similarity {
namespace {

constexpr double profile_steps = 12;     // for a block of the largest size to start a panel
constexpr double max_kept_edges = 4096;  // by a warp, for the next panel
constexpr double schedulers = 4;         // of a multiprocessor
constexpr double latency_warps = 0.6;  // a step takes as long as this many more warps would make it
constexpr double max_run_panels = 8;
constexpr unsigned max_blocks_per_multiprocessor = 32;
constexpr unsigned reserved_shared_bytes = 1024;  // by the system, for each block

double full_card_lanes(const gpu::DeviceInfo& device, LaneLayout layout) {
  return static_cast<double>(device.multiprocessors) * layout.blocks() * max_sweep_warps *
         panel_lanes;
}

// Parts end only where strings do, and a block waits for its longest.
double longest_part(const Extent& streamed, double parts) {
  const auto words = static_cast<double>(streamed.words);
  const double mean = words / streamed.strings.size();
  if (streamed.is_uniform()) {
    return std::ceil(streamed.strings.size() / parts) * mean;
  }
  if (!streamed.lengths.empty()) {
    double longest = 0;
    double place = 0;
    double part_start = 0;
    for (double part = 0; const std::uint32_t length : streamed.lengths) {
      const double own_part = std::floor((place + words_for(length) / 2.0) * parts / words);
      part_start = own_part == std::exchange(part, own_part) ? part_start : place;
      place += words_for(length);
      longest = std::max(longest, place - part_start);
    }
    return longest;
  }
  return std::max(words / parts, mean) +
         0.5 * std::sqrt((words_for(streamed.longest) - mean) * mean);
}

}  // namespace

std::uint64_t edge_budget_bytes(const gpu::DeviceInfo& device) { return device.memory_bytes / 32; }

double estimated_lanes(LaneLayout layout, const Extent& held) {
  const double strings = held.strings.size();
  const double on_average =
      static_cast<double>(held.words) * word_symbols / layout.columns + strings / 2;
  return std::clamp(on_average, strings, strings * layout.lanes_for(held.longest));
}

double estimated_steps(const gpu::DeviceInfo& device, LaneLayout layout, const Extent& held,
                       const Extent& streamed, bool is_pairs) {
  constexpr double restart_steps = 0.12;   // for each lane of a slot, at each streamed string
  constexpr double planning_steps = 0.01;  // the host's time for each held string
  constexpr double alone = 0.35;           // of a step, when a warp has its scheduler to itself
  const double held_count = held.strings.size();
  const double streamed_count = streamed.strings.size();
  const double lanes_each = estimated_lanes(layout, held) / held_count;
  const double delay = std::min<double>(lanes_each, panel_lanes);
  const double lanes = lanes_each * std::ceil(held_count / layout.strings);
  double steps = static_cast<double>(streamed.words) + streamed_count * delay * restart_steps;
  if (is_pairs) {
    steps = steps / streamed_count + delay;
  } else {
    const double warps = std::min(streamed_count, schedulers);
    steps += (longest_part(streamed, warps) + delay + profile_steps) * warps -
             static_cast<double>(streamed.words);
  }
  const double longest_chain = 2.0 * layout.lanes_for(held.longest) + words_for(streamed.longest);
  return std::max(lanes * steps / full_card_lanes(device, layout), longest_chain * alone) +
         (is_pairs ? 0 : held_count * planning_steps);
}

Schedule::Schedule(const gpu::DeviceInfo& device, LaneLayout layout, unsigned profile_rows,
                   const Extent& streamed, double lane_steps, Spread spread)
    : device_(&device),
      layout_(layout),
      profile_rows_(profile_rows),
      streamed_(streamed),
      warp_steps_(lane_steps / full_card_lanes(device, layout)) {
  const double longest = words_for(streamed.longest);
  // Chains share their edges, where every warp would otherwise need its own.
  const double edge_bytes = full_card_lanes(device, layout) / panel_lanes * 2 * longest *
                            layout.edge_words() * sizeof(std::uint64_t);
  const bool has_room = edge_bytes <= static_cast<double>(edge_budget_bytes(device));
  const double affordable_panels = has_room ? std::clamp(warp_steps_ / 2 / longest, 1.0, 1e6) : 1;
  run_panels_ = static_cast<std::uint32_t>(
      spread == Spread::never ? max_run_panels : std::min(affordable_panels, max_run_panels));
  max_lanes_ =
      panel_lanes * (spread == Spread::always ? 1 : static_cast<std::uint32_t>(affordable_panels));
  if (spread == Spread::never) {
    max_lanes_ = UINT32_MAX / panel_lanes;  // a run's lanes must add up
  }
}

void Schedule::add_runs(std::span<const HeldSlot> slots, std::uint32_t first_slot,
                        std::vector<Run>& runs) const {
  constexpr double cost_of_a_panel =
      0.01;  // as a share of wasted lanes: longer runs even out less well
  const auto first_run = std::ssize(runs);
  while (!slots.empty()) {
    Run best{first_slot, 0, 0, 0, 0, 0, 0};
    double least_cost = 2;
    std::uint32_t lanes = 0;
    for (std::uint32_t count = 1; count <= std::min<std::size_t>(panel_lanes, slots.size());
         ++count) {
      lanes += slots[count - 1].lanes;
      const std::uint32_t panels = divide_up(lanes, panel_lanes);
      if (count > 1 && panels > std::max(run_panels_, divide_up(slots.front().lanes, panel_lanes) +
                                                          run_panels_ / 2)) {
        break;
      }
      const double cost = 1 - static_cast<double>(lanes) / (panels * panel_lanes) +
                          cost_of_a_panel * std::min<double>(panels, 2 * max_run_panels);
      if (cost < least_cost) {
        least_cost = cost;
        best.slots = count;
        best.end_panel = panels;
      }
      if (lanes % panel_lanes == 0) {
        break;
      }
    }
    runs.push_back(best);
    first_slot += best.slots;
    slots = slots.subspan(best.slots);
  }
  // Longest first, so that the last tasks are short.
  const auto order = [](const Run& run) { return std::pair(~run.end_panel, run.first_slot); };
  std::ranges::sort(runs.begin() + first_run, runs.end(), {}, order);
}

std::uint32_t Schedule::pairs_per_run(double mean_lanes) const {
  return static_cast<std::uint32_t>(
      std::clamp<double>(2 * (run_panels_ - 0.5) * panel_lanes / mean_lanes, 1, panel_lanes));
}

unsigned Schedule::resident_blocks(unsigned warps) const {
  const std::size_t by_memory =
      (device_->max_shared_bytes + reserved_shared_bytes) /
      (layout_.shared_bytes(profile_rows_, warps) + reserved_shared_bytes + 16);
  const std::size_t by_registers =
      std::min(layout_.blocks() * max_sweep_warps / warps, max_blocks_per_multiprocessor);
  return device_->multiprocessors *
         static_cast<unsigned>(std::clamp<std::size_t>(by_memory, 1, by_registers));
}

Geometry Schedule::fitted(Geometry geometry, std::uint64_t tasks) const {
  const std::uint64_t block_bytes =
      geometry.warp_edges * geometry.warps * layout_.edge_words() * sizeof(std::uint64_t);
  const std::uint64_t affordable =
      std::max<std::uint64_t>(1, edge_budget_bytes(*device_) / (block_bytes + 1));
  geometry.blocks = static_cast<unsigned>(
      std::min<std::uint64_t>({resident_blocks(geometry.warps), tasks, affordable}));
  return geometry;
}

double Schedule::predicted_steps(const RunTotals& runs, unsigned warps, double chunks) const {
  const double blocks = resident_blocks(warps) / static_cast<double>(device_->multiprocessors);
  const bool is_even = runs.most_panels * runs.count == runs.panels && streamed_.is_uniform();
  // The end leaves part of the card idle, unless equal tasks all start at once. Even those drift
  // apart over several rounds.
  double tasks = runs.count * chunks / device_->multiprocessors;
  tasks = is_even && tasks <= blocks ? std::ceil(tasks)
                                     : std::max(1.0, tasks + 0.4 * std::min(tasks, blocks));
  const double part = longest_part(streamed_, chunks * warps * runs.copies) + runs.delay +
                      profile_steps * max_sweep_warps / warps;
  const double side_by_side = std::min(tasks, blocks) * warps / schedulers;
  return std::max(tasks * runs.panels / runs.count / std::min(tasks, blocks), runs.most_panels) *
         part * (side_by_side + latency_warps);
}

// Short tasks waste their starts, and long ones leave the card half idle at the end.
Geometry Schedule::for_cross(std::span<const Run> runs, std::uint64_t lanes,
                             std::size_t slots) const {
  RunTotals totals{static_cast<double>(runs.size()), 0, 0,
                   static_cast<double>(std::max<std::uint64_t>(1, panel_lanes / lanes)),
                   static_cast<double>(std::min<std::uint64_t>(panel_lanes, lanes / slots))};
  for (const Run& run : runs) {
    totals.panels += run.end_panel - run.first_panel;
    totals.most_panels = std::max<double>(totals.most_panels, run.end_panel - run.first_panel);
  }
  const bool crosses_panels = totals.most_panels > 1;
  const double strings = streamed_.strings.size();
  const double most_part_strings =
      crosses_panels ? max_kept_edges * strings / static_cast<double>(streamed_.words) : strings;

  Geometry best{0, 1, 1, 0};
  double least_steps = std::numeric_limits<double>::infinity();
  for (unsigned warps = max_sweep_warps; warps > 0; warps /= 2) {
    if (warps > 1 && layout_.shared_bytes(profile_rows_, warps) + 16 > device_->max_shared_bytes) {
      continue;
    }
    if (warps < schedulers && strings > 4 * max_sweep_warps && std::isfinite(least_steps)) {
      break;  // small blocks are for when strings are few
    }
    double chunks = 2;
    for (double part_strings = 1; chunks > 1 && part_strings <= std::max(1.0, most_part_strings);
         part_strings = std::floor(1.1 * part_strings + 1)) {
      chunks = std::ceil(strings / part_strings / totals.copies / warps);
      if (const double steps = predicted_steps(totals, warps, chunks); steps < least_steps) {
        least_steps = steps;
        best = {0, warps, static_cast<std::uint32_t>(chunks), 0};
      }
    }
  }
  const std::uint64_t part_words = streamed_.words / (std::uint64_t{best.chunks} * best.warps) + 1 +
                                   words_for(streamed_.longest);
  best.warp_edges = crosses_panels ? std::min(part_words, streamed_.words) : 0;
  return fitted(best, runs.size() * best.chunks);
}

Geometry Schedule::for_pairs(std::uint32_t runs, bool crosses_panels) const {
  return fitted({0, 1, 1, crosses_panels ? words_for(streamed_.longest) : 0}, runs);
}

}  // namespace lockstep::similarity
