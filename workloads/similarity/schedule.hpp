// Shares a sweep's work among a card's warps. This is arithmetic on lengths; it launches nothing.
#pragma once

#include <lockstep/device.hpp>

#include "workloads/similarity/device_sets.hpp"

namespace lockstep::similarity {

struct HeldSlot {
  Slot slot;
  std::uint32_t lanes;
};

struct Geometry {
  unsigned blocks, warps;
  std::uint32_t chunks;
  std::uint64_t warp_edges;
};

class Schedule {
 public:
  // `lane_steps` is the sweep's whole work: over all pairs, held lanes times streamed words.
  Schedule(const gpu::DeviceInfo& device, LaneLayout layout, unsigned profile_rows,
           const Extent& streamed, double lane_steps, Spread spread);

  // A slot of more lanes would keep one warp busy after the rest had finished, so it is chained.
  [[nodiscard]] std::uint32_t max_lanes() const { return max_lanes_; }

  // Appends runs that fill their panels as well as they can. slots[0] is slot number `first_slot`.
  void add_runs(std::span<const HeldSlot> slots, std::uint32_t first_slot,
                std::vector<Run>& runs) const;
  [[nodiscard]] std::uint32_t pairs_per_run(double mean_lanes) const;

  [[nodiscard]] Geometry for_cross(std::span<const Run> runs, std::uint64_t lanes,
                                   std::size_t slots) const;
  [[nodiscard]] Geometry for_pairs(std::uint32_t runs, bool crosses_panels) const;

 private:
  struct RunTotals {
    double count, panels, most_panels;
    double copies, delay;
  };

  [[nodiscard]] double predicted_steps(const RunTotals& runs, unsigned warps, double chunks) const;
  [[nodiscard]] unsigned resident_blocks(unsigned warps) const;
  [[nodiscard]] Geometry fitted(Geometry geometry, std::uint64_t tasks) const;

  const gpu::DeviceInfo* device_;
  LaneLayout layout_;
  unsigned profile_rows_;
  Extent streamed_;
  double warp_steps_;  // each warp's share on a full card
  std::uint32_t run_panels_, max_lanes_;
};

// Memory for edges between panels, beyond which fewer strings are worked on at once.
std::uint64_t edge_budget_bytes(const gpu::DeviceInfo& device);

// A rough time, to choose which set to hold.
double estimated_steps(const gpu::DeviceInfo& device, LaneLayout layout, const Extent& held,
                       const Extent& streamed, bool is_pairs);

// About how many lanes these strings take, one to a slot.
double estimated_lanes(LaneLayout layout, const Extent& held);

}  // namespace lockstep::similarity
