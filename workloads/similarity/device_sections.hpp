#pragma once

#include <optional>

#include "workloads/similarity/device_sets.hpp"

namespace lockstep::similarity {

// Sets in host memory go up in sections, so that they may be larger than the card's memory. A
// section of each set is on the device at a time.
class DeviceSections {
 public:
  // With `is_pairs`, both sets are cut in the same places. The arguments must outlive this.
  DeviceSections(Context& context, const Rules& rules, const Job& job, bool is_pairs,
                 gpu::Buffer<std::uint32_t>& mirror);

  [[nodiscard]] std::span<const Range> queries() const { return queries_; }
  [[nodiscard]] std::span<const Range> candidates() const { return candidates_; }

  // In place of the last two. Scratch that outlasts a load must have been taken before the first.
  DeviceSets& load(Range queries, Range candidates);

 private:
  Context* context_;
  const Rules* rules_;
  Job job_;
  gpu::Buffer<std::uint32_t>* mirror_;
  std::optional<JobOnHost> on_host_;
  std::vector<Range> queries_, candidates_;
  std::array<Range, 2> loaded_{};
  std::optional<gpu::Scratch> scratch_;
  std::optional<DeviceSets> sets_;
};

}  // namespace lockstep::similarity
