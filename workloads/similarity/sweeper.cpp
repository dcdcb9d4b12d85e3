#include "workloads/similarity/sweeper.hpp"

#include <algorithm>
#include <bit>

#include "gpu/runtime/transfers.hpp"
#include "workloads/similarity/key_sort.hpp"

namespace lockstep::similarity {
namespace {

constexpr std::uint32_t longest_narrow = 64;
constexpr std::uint32_t mirrored_bands = 16;

LaunchSweep launcher(const gpu::Device& device, Mode mode) {
  switch (mode) {
    case Mode::bits:
      return gpu::kernels<SweepKernels<Mode::bits>>(device).sweep;
    case Mode::linear:
      return gpu::kernels<SweepKernels<Mode::linear>>(device).sweep;
    case Mode::affine:
      return gpu::kernels<SweepKernels<Mode::affine>>(device).sweep;
    default:
      return gpu::kernels<SweepKernels<Mode::local>>(device).sweep;
  }
}

Tier tier_of(LaneLayout layout) {
  if (layout.mode == Mode::bits) {
    return layout == bits_layout(true, layout.digits) ? Tier::narrow_bits : Tier::bits;
  }
  if (layout.digits > 1) {
    return Tier::digits;
  }
  return layout.strings == 2 ? Tier::packed : Tier::wide;
}

// Returns where in the plan the array starts.
template <class T>
std::size_t append(std::vector<std::uint64_t>& plan, std::span<const T> array) {
  const std::size_t first = plan.size();
  plan.resize(first + divide_up(array.size_bytes(), sizeof(std::uint64_t)));
  std::ranges::copy(std::as_bytes(array), reinterpret_cast<std::byte*>(plan.data() + first));
  return first;
}

}  // namespace

Sweeper::Tiers Sweeper::tiers_for(const Extent& held, const Extent& streamed) const {
  const Recurrence& recurrence = rules_->recurrence;
  const gpu::DeviceInfo& device = context_->device().info();
  const Tier forced = rules_->tuning.tier;
  const unsigned digits = sweep_.alphabet.digits;
  if (recurrence.mode == Mode::bits) {
    const LaneLayout large = bits_layout(false, digits);
    const double lanes =
        estimated_lanes(large, held) * (sweep_.is_pairs ? 1 : streamed.strings.size());
    const bool leaves_card_idle = lanes < 2.0 * panel_lanes * device.multiprocessors;
    if (forced == Tier::bits) {
      return {large, large, UINT32_MAX};
    }
    return {bits_layout(true, digits), large,
            forced == Tier::narrow_bits || leaves_card_idle ? UINT32_MAX : longest_narrow};
  }
  const LaneLayout large = digits == 1 ? wide_layout(recurrence.mode, recurrence.slope != 0)
                                       : digits_layout(recurrence.mode);
  const LaneLayout packed = packed_layout(recurrence.mode);
  const int widest_entry =
      std::max({recurrence.entry(rules_->largest_substitution),
                -recurrence.entry(rules_->least_substitution), -recurrence.padding_entry()});
  const bool is_wanted =
      forced == Tier::packed || (forced != Tier::wide && held.strings.size() > 1);
  if (!is_wanted || digits > 1 || sweep_.is_pairs || recurrence.slope != 0 ||
      widest_entry > max_packed_entry ||
      packed.shared_bytes(sweep_.alphabet.rows(), 4) >= device.max_shared_bytes) {
    return {large, large, UINT32_MAX};
  }
  const std::uint32_t longest = recurrence.longest_packed(rules_->largest_substitution);
  return {packed, large, streamed.longest <= longest ? UINT32_MAX : longest};
}

void Sweeper::begin(DeviceSets& sets, Range queries, Range candidates, bool is_pairs) {
  sets_ = &sets;
  sweep_ = sets.sweep();
  sweep_.is_pairs = is_pairs;
  sweep_.largest_safe = UINT32_MAX;
  held_ = sets.candidates(candidates);
  streamed_ = sets.queries(queries);
  const auto steps = [&](const Extent& held, const Extent& streamed) {
    const Tiers tiers = tiers_for(held, streamed);
    const bool is_small = held.words * word_symbols / held.strings.size() <= tiers.longest_small;
    const LaneLayout layout = is_small ? tiers.small : tiers.large;
    return estimated_steps(context_->device().info(), layout, held, streamed, is_pairs) *
           layout.columns;
  };
  // Held candidates store neighbouring scores from neighbouring lanes, so they win a near tie.
  holds_queries_ = rules_->tuning.held == Held::automatic
                       ? steps(streamed_, held_) < 0.97 * steps(held_, streamed_)
                       : rules_->tuning.held == Held::queries;
  if (holds_queries_) {
    std::swap(held_, streamed_);
  }
  sweep_.is_uniform = streamed_.is_uniform();
  sweep_.first_held = held_.strings.first;
  sweep_.end_held = held_.strings.end;
  sweep_.first_streamed = streamed_.strings.first;
  sweep_.end_streamed = streamed_.strings.end;
}

void Sweeper::cross(DeviceSets& sets, Range queries, Range candidates, Score* scores,
                    std::size_t row_stride, bool is_mirrored) {
  begin(sets, queries, candidates, false);
  sweep_.is_mirrored = is_mirrored;
  sweep_.scores = scores;
  sweep_.held_stride = holds_queries_ ? row_stride : 1;
  sweep_.streamed_stride = holds_queries_ ? 1 : row_stride;
  const Tiers tiers = tiers_for(held_, streamed_);
  if (held_.longest > tiers.longest_small) {
    const std::uint64_t shortest = tiers.longest_small + 1ULL;
    if (!fits_after_all(tiers.small, shortest)) {
      fill_slots(tiers.large, shortest, UINT32_MAX);
      sweep_slots(tiers.large);
    }
  }
  fill_slots(tiers.small, 0, tiers.longest_small);
  sweep_slots(tiers.small);
}

// Local alignments of long strings seldom score near their bound, so it pays to try 16 bits first.
bool Sweeper::fits_after_all(LaneLayout packed, std::uint64_t shortest) {
  if (packed.mode != Mode::local || packed.strings != 2 || sweep_.is_mirrored) {
    return false;
  }
  fill_slots(packed, shortest, UINT32_MAX);
  if (order_.size() < 2) {
    return false;
  }
  unsigned overflowed = 0;
  gpu::produce(*context_, std::span(&overflowed, 1), [&](std::span<unsigned> flag) {
    context_->stream().fill_bytes(flag, 0);
    sweep_.overflowed = flag.data();
    sweep_.largest_safe = UINT16_MAX - max_packed_entry;
    sweep_slots(packed);
    sweep_.largest_safe = UINT32_MAX;
  });
  return overflowed == 0;
}

// Pairs are not listed: warps find their own, and leave out the few that must be chained.
void Sweeper::pairs(DeviceSets& sets, Range pairs, Score* scores) {
  begin(sets, pairs, pairs, true);
  sweep_.scores = scores;
  sweep_.held_stride = 1;
  const Tiers tiers = tiers_for(held_, streamed_);
  const LaneLayout layout =
      held_.words * word_symbols / pairs.size() <= tiers.longest_small ? tiers.small : tiers.large;
  const double mean_lanes = estimated_lanes(layout, held_) / pairs.size();
  const auto schedule_for = [&](const Extent& streamed) {
    return Schedule(context_->device().info(), layout, sweep_.alphabet.rows(), streamed,
                    mean_lanes * static_cast<double>(streamed.words), rules_->tuning.spread);
  };
  const Schedule schedule = schedule_for(streamed_);
  slots_.clear();
  if (layout.lanes_for(held_.longest) > schedule.max_lanes()) {
    fill_slots(layout, std::uint64_t{schedule.max_lanes()} * layout.columns + 1, UINT32_MAX);
  }
  for (std::size_t first = 0; first < slots_.size();) {
    first = add_chains(layout, first, slots_.size());
    const auto runs = static_cast<std::uint32_t>(runs_.size());
    launch(layout, schedule.for_pairs(runs, false), runs);
  }
  if (slots_.size() < pairs.size()) {
    const Schedule rest = slots_.empty() ? schedule : schedule_for(without_chained());
    slots_.clear();
    runs_.clear();
    chained_edges_ = 0;
    sweep_.run_pairs = rest.pairs_per_run(mean_lanes);
    sweep_.max_lanes = schedule.max_lanes();
    const std::uint32_t runs = divide_up(pairs.size(), sweep_.run_pairs);
    launch(layout,
           rest.for_pairs(runs, std::uint64_t{layout.lanes_for(held_.longest)} * sweep_.run_pairs >
                                    panel_lanes),
           runs);
  }
}

// The streamed strings, less the partners of the slots, which are in order.
Extent Sweeper::without_chained() const {
  Extent rest{streamed_.strings, 0, 0};
  auto chained = slots_.begin();
  for (std::uint32_t held = held_.strings.first;
       const std::uint32_t length : sets_->lengths(streamed_.strings)) {
    if (chained != slots_.end() && chained->slot.first == held) {
      ++chained;
    } else {
      rest.words += words_for(length);
      rest.longest = std::max(rest.longest, length);
    }
    ++held;
  }
  return rest;
}

// Strings that share registers should be of like length. A mirrored run skips the strings before
// its first, so then they are sorted only within bands.
void Sweeper::fill_slots(LaneLayout layout, std::uint64_t shortest, std::uint32_t longest) {
  const auto lengths = sets_->lengths(held_.strings);
  const auto lanes_of = [](std::uint64_t entry) { return static_cast<std::uint32_t>(entry >> 32); };
  order_.clear();
  for (std::uint32_t index = 0; index < lengths.size(); ++index) {
    if (lengths[index] >= shortest && lengths[index] <= longest) {
      order_.push_back(std::uint64_t{layout.lanes_for(lengths[index])} << 32 |
                       (held_.strings.first + index));
    }
  }
  const std::size_t band = sweep_.is_mirrored
                               ? std::max<std::size_t>(64, order_.size() / mirrored_bands / 2 * 2)
                               : order_.size();
  for (std::size_t first = 0; layout.strings > 1 && first < order_.size(); first += band) {
    const auto strings = std::span(order_).subspan(first, std::min(band, order_.size() - first));
    sort_by_key(strings, spare_, lanes_of);
  }
  slots_.clear();
  for (std::size_t index = 0; index < order_.size(); index += layout.strings) {
    const std::uint64_t first = order_[index];
    const std::uint64_t second =
        order_[std::min<std::size_t>(index + layout.strings, order_.size()) - 1];
    slots_.push_back(
        {{static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(second)}, lanes_of(first)});
  }
}

void Sweeper::sweep_slots(LaneLayout layout) {
  std::uint64_t lanes = 0;
  for (const HeldSlot& slot : slots_) {
    lanes += slot.lanes;
  }
  const double lane_steps = static_cast<double>(lanes) * static_cast<double>(streamed_.words) /
                            (sweep_.is_mirrored ? 2 : 1);
  const Schedule schedule(context_->device().info(), layout, sweep_.alphabet.rows(), streamed_,
                          lane_steps, rules_->tuning.spread);

  // Chained slots go to the front, and the others keep their order.
  const auto is_short = [&](const HeldSlot& slot) { return slot.lanes <= schedule.max_lanes(); };
  short_slots_.clear();
  std::ranges::copy_if(slots_, std::back_inserter(short_slots_), is_short);
  std::erase_if(slots_, is_short);
  const std::size_t chained = slots_.size();
  slots_.insert(slots_.end(), short_slots_.begin(), short_slots_.end());

  for (std::size_t first = 0; first < slots_.size();) {
    first = add_chains(layout, first, chained);
    if (first == chained) {
      schedule.add_runs(short_slots_, static_cast<std::uint32_t>(chained), runs_);
      first = slots_.size();
    }
    for (Run& run : runs_) {
      run.first_streamed = sweep_.is_mirrored ? UINT32_MAX : streamed_.strings.first;
      for (std::uint32_t slot = run.first_slot;
           sweep_.is_mirrored && slot < run.first_slot + run.slots; ++slot) {
        run.first_streamed =
            std::min({run.first_streamed, slots_[slot].slot.first, slots_[slot].slot.second});
      }
    }
    launch(layout, schedule.for_cross(runs_, lanes, slots_.size()),
           static_cast<std::uint32_t>(runs_.size()));
  }
}

// Starts the runs afresh with as many of these slots as memory allows, and returns the first left.
// All first panels come first: a later one would only wait.
std::size_t Sweeper::add_chains(LaneLayout layout, std::size_t first, std::size_t end) {
  const std::uint64_t budget =
      edge_budget_bytes(context_->device().info()) / (layout.edge_words() * sizeof(std::uint64_t));
  runs_.clear();
  chained_edges_ = 0;
  for (; first < end && chained_edges_ < budget; ++first) {
    runs_.push_back({static_cast<std::uint32_t>(first), 1, 0, 1, 0, 1, chained_edges_});
    const std::uint32_t partner = slots_[first].slot.first - held_.strings.first;
    chained_edges_ +=
        sweep_.is_pairs ? words_for(sets_->lengths(streamed_.strings)[partner]) : streamed_.words;
    usage_->spread = true;
  }
  for (std::size_t index = 0; index < runs_.size(); ++index) {
    if (Run next = runs_[index]; next.end_panel * panel_lanes < slots_[next.first_slot].lanes) {
      next.first_panel = next.end_panel++;
      runs_.push_back(next);
    }
  }
  return first;
}

// The task counter, the entries, the runs and the slots go up in one copy.
void Sweeper::launch(LaneLayout layout, Geometry geometry, std::uint32_t run_count) {
  Sweep sweep = sweep_;
  const unsigned rows = layout.digits == 1 ? sweep.alphabet.classes : 0;
  std::array<std::int16_t, std::size_t{table_stride} * table_stride> entries{};
  for (unsigned streamed = 0; streamed < rows; ++streamed) {
    for (unsigned held = 0; held < rows; ++held) {
      const int substitution = holds_queries_ ? sets_->substitution(held, streamed)
                                              : sets_->substitution(streamed, held);
      entries[streamed * table_stride + held] = static_cast<std::int16_t>(
          streamed == 0 || held == 0 ? sweep.recurrence.padding_entry()
                                     : sweep.recurrence.entry(substitution));
    }
  }
  plan_.assign(1, 0);
  const std::size_t entries_at =
      append<std::int16_t>(plan_, std::span(entries).first(rows * table_stride));
  const std::size_t runs_at = append<Run>(plan_, runs_);
  const std::size_t slots_at = plan_.size();
  for (const HeldSlot& held : slots_) {
    plan_.push_back(std::bit_cast<std::uint64_t>(held.slot));
  }

  gpu::Stream& stream = context_->stream();
  gpu::Scratch scratch(context_->workspace());
  const auto plan = scratch.take<std::uint64_t>(plan_.size());
  stream.copy(plan_, plan);
  const std::uint64_t warp_edges = geometry.warp_edges * geometry.blocks * geometry.warps;
  const std::size_t group_words = std::size_t{relay_steps} * layout.edge_words();
  const auto edges = scratch.take<unsigned long long>(
      divide_up<std::uint64_t>(warp_edges + chained_edges_, relay_steps) * group_words);
  if (chained_edges_ > 0) {
    stream.fill_bytes(edges.subspan(warp_edges / relay_steps * group_words), 0);
  }

  sweep.open = RegisterCost::of(sweep.recurrence.open, layout);
  sweep.extend = RegisterCost::of(sweep.recurrence.extend, layout);
  sweep.next_task = reinterpret_cast<unsigned long long*>(plan.data());
  sweep.entries = reinterpret_cast<const std::int16_t*>(plan.data() + entries_at);
  if (!runs_.empty()) {
    sweep.runs = reinterpret_cast<const Run*>(plan.data() + runs_at);
    sweep.slots = reinterpret_cast<const Slot*>(plan.data() + slots_at);
    sweep.max_lanes = UINT32_MAX;
  }
  sweep.run_count = run_count;
  sweep.chunks = geometry.chunks;
  sweep.edges = edges.data();
  sweep.warp_edges = geometry.warp_edges;
  usage_->add(tier_of(layout));
  launcher(context_->device(), layout.mode)(stream, sweep, layout, geometry.blocks, geometry.warps);
}

}  // namespace lockstep::similarity
