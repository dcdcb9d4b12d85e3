#pragma once

#include "workloads/similarity/schedule.hpp"

namespace lockstep::similarity {

// Sends each held string to its tier, and launches the sweeps. Scores go to memory that kernels
// reach.
class Sweeper {
 public:
  Sweeper(Context& context, const Rules& rules, Usage& usage)
      : context_(&context), rules_(&rules), usage_(&usage) {}

  // With `is_mirrored`, the two ranges are the same strings and the scoring is symmetric.
  void cross(DeviceSets& sets, Range queries, Range candidates, Score* scores,
             std::size_t row_stride, bool is_mirrored);
  void pairs(DeviceSets& sets, Range pairs, Score* scores);

 private:
  // Held strings up to `longest_small` take the layout `small`.
  struct Tiers {
    LaneLayout small, large;
    std::uint32_t longest_small;
  };

  [[nodiscard]] Tiers tiers_for(const Extent& held, const Extent& streamed) const;
  void begin(DeviceSets& sets, Range queries, Range candidates, bool is_pairs);
  bool fits_after_all(LaneLayout packed, std::uint64_t shortest);
  [[nodiscard]] Extent without_chained() const;
  void fill_slots(LaneLayout layout, std::uint64_t shortest, std::uint32_t longest);
  void sweep_slots(LaneLayout layout);
  std::size_t add_chains(LaneLayout layout, std::size_t first, std::size_t end);
  void launch(LaneLayout layout, Geometry geometry, std::uint32_t run_count);

  Context* context_;
  const Rules* rules_;
  Usage* usage_;

  // Of the call in hand.
  DeviceSets* sets_ = nullptr;
  Sweep sweep_{};
  Extent held_{}, streamed_{};
  bool holds_queries_ = false;
  std::uint64_t chained_edges_ = 0;

  std::vector<std::uint64_t> order_, spare_;
  std::vector<HeldSlot> slots_, short_slots_;
  std::vector<Run> runs_;
  std::vector<std::uint64_t> plan_;
};

}  // namespace lockstep::similarity
