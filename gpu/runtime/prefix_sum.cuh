// A device-wide exclusive sum of values that are computed on the way. Small inputs take one launch.
#pragma once

#include <cstdint>

#include <lockstep/gpu.hpp>

#include "gpu/runtime/grid_size.hpp"
#include "gpu/runtime/warp.cuh"

namespace lockstep::gpu {
namespace prefix_sum_detail {

inline constexpr unsigned max_block_threads = 1024;

struct Sums {
  unsigned long long before, total;
};

// The whole block must call.
__device__ inline Sums block_sums(unsigned long long value) {
  __shared__ unsigned long long of_warp[warp_lanes];
  const unsigned warp = threadIdx.x / warp_lanes;
  const unsigned long long inclusive = warp_inclusive_sum(value);
  __syncthreads();
  if (lane_index() == warp_lanes - 1) {
    of_warp[warp] = inclusive;
  }
  __syncthreads();
  const unsigned long long warp_total =
      lane_index() < blockDim.x / warp_lanes ? of_warp[lane_index()] : 0;
  const unsigned long long up_to_warp = warp_inclusive_sum(warp_total);
  return {
      __shfl_sync(all_lanes, up_to_warp - warp_total, static_cast<int>(warp)) + inclusive - value,
      __shfl_sync(all_lanes, up_to_warp, warp_lanes - 1)};
}

template <class Items>
__global__ void total_kernel(Items items, std::uint64_t count, std::uint64_t stretch,
                             unsigned long long* totals) {
  const std::uint64_t end = min(count, (blockIdx.x + 1) * stretch);
  unsigned long long sum = 0;
  for (std::uint64_t index = blockIdx.x * stretch + threadIdx.x; index < end; index += blockDim.x) {
    sum += items.value(index);
  }
  sum = block_sums(sum).total;
  if (threadIdx.x == 0) {
    totals[blockIdx.x] = sum;
  }
}

template <class Items>
__global__ void store_kernel(Items items, std::uint64_t count, std::uint64_t stretch,
                             const unsigned long long* totals) {
  unsigned long long sum = 0;
  if (blockIdx.x > 0) {
    sum = block_sums(threadIdx.x < blockIdx.x ? totals[threadIdx.x] : 0).total;
  }
  const std::uint64_t end = min(count + 1, (blockIdx.x + 1) * stretch);
  for (std::uint64_t first = blockIdx.x * stretch; first < end; first += blockDim.x) {
    const std::uint64_t index = first + threadIdx.x;
    const Sums sums = block_sums(index < min(end, count) ? items.value(index) : 0);
    if (index < end) {
      items.store(index, sum + sums.before);
    }
    sum += sums.total;
  }
}

}  // namespace prefix_sum_detail

// Calls items.store(index, the sum of items.value() before it) for each index from 0 to `count`
// inclusive. A value may be asked for twice.
template <class Items>
void prefix_sum(Stream& stream, Workspace& workspace, std::uint64_t count, const Items& items) {
  namespace detail = prefix_sum_detail;
  const std::uint64_t threads =
      std::min<std::uint64_t>(detail::max_block_threads, (count / warp_lanes + 1) * warp_lanes);
  const std::uint64_t blocks =
      count < 2 * threads
          ? 1
          : std::min(threads, blocks_for(stream, count + 1, {threads, UINT64_MAX, 2}));
  const std::uint64_t stretch = divide_up(count + 1, blocks);
  Scratch scratch(workspace);
  const auto totals = scratch.take<unsigned long long>(detail::max_block_threads);
  if (blocks > 1) {
    launch<detail::total_kernel<Items>>(stream, {blocks, threads}, items, count, stretch,
                                        totals.data());
  }
  launch<detail::store_kernel<Items>>(stream, {blocks, threads}, items, count, stretch,
                                      totals.data());
}

}  // namespace lockstep::gpu
