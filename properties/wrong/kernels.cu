#include <lockstep/gpu.hpp>

#include "gpu/runtime/portable.hpp"
#include "gpu/runtime/warp.cuh"
#include "properties/wrong/kernels.hpp"

namespace lockstep::wrong {
namespace {

__device__ void load_tile(Bug bug, Bytes bytes, unsigned* values) {
  const std::size_t index = gpu::grid_thread_index();
  const bool reads = index < bytes.size() + (bug == Bug::global_read_past_end ? 1 : 0);
  if (reads || bug != Bug::uninitialised_shared) {
    const std::uint8_t byte = reads ? *(bytes.data() + index) : 0;
    values[threadIdx.x] = bug == Bug::sign_extension ? static_cast<std::int8_t>(byte) : byte;
  }
  if (threadIdx.x == tile - 1) {
    values[threadIdx.x + 1] = index + 1 < bytes.size() ? bytes[index + 1] : 0;
  }
  if (bug == Bug::shared_write_past_end && threadIdx.x == tile - 1 && reads) {
    values[blockDim.x + 1] = 0;
  }
  if (bug == Bug::global_read_before_start && index == 0) {
    values[0] += *(static_cast<const volatile std::uint8_t*>(bytes.data()) - 1) * 0;
  }
}

__global__ void neighbours_kernel(Bug bug, Bytes bytes, unsigned* sums) {
  __shared__ unsigned values[tile + 1];
  const std::size_t index = gpu::grid_thread_index();
  load_tile(bug, bytes, values);
  if (bug == Bug::divergent_barrier && index >= bytes.size()) {
    __syncthreads();
    return;
  }
  if (bug != Bug::missing_syncthreads) {
    __syncthreads();
  }
  const bool is_last = index + 1 == bytes.size();
  if (index < bytes.size() && (bug != Bug::unwritten_last || !is_last)) {
    const unsigned next =
        threadIdx.x + (bug == Bug::shared_read_past_end && threadIdx.x == blockDim.x - 1 ? 2 : 1);
    sums[index] = values[threadIdx.x] + values[next];
  }
  if (is_last && bug == Bug::global_write_past_end) {
    sums[index + 1] = 0;
  }
  if (index == 0 && !bytes.empty() && bug == Bug::changed_input) {
    // No result sees it: this kernel runs last, and its other threads have read the byte.
    const_cast<std::uint8_t&>(bytes.front()) ^= 1;
  }
}

// Thread 0 gets the sum.
__device__ unsigned tile_sum(Bug bug, unsigned value) {
  __shared__ unsigned values[tile];
  values[threadIdx.x] = value;
  __syncthreads();
  if (threadIdx.x >= gpu::warp_lanes) {
    return 0;
  }
  values[threadIdx.x] += values[threadIdx.x + gpu::warp_lanes];
  if (bug != Bug::missing_syncwarp) {
    __syncwarp();
  }
  unsigned sum = threadIdx.x < 16 ? values[threadIdx.x] + values[threadIdx.x + 16] : 0;
  for (unsigned distance = 8; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(bug == Bug::wrong_lane_mask ? 0xFFFF : gpu::all_lanes, sum, distance);
  }
  return sum;
}

// The last block to finish adds up the others' sums.
__global__ void squares_kernel(Bug bug, Bytes bytes, SumScratch* scratch, unsigned* partials,
                               unsigned* sum) {
  const std::size_t index = gpu::grid_thread_index();
  const unsigned value = index < bytes.size() ? bytes[index] : 0;
  const unsigned own = tile_sum(bug, value * value);
  if (threadIdx.x != 0) {
    return;
  }
  partials[blockIdx.x] = bug == Bug::overflow_16_bits ? static_cast<std::uint16_t>(own) : own;
  if (bug != Bug::missing_fence) {
    __threadfence();
  }
  const bool is_last = atomicAdd(&scratch->blocks_done, 1) + 1 == gridDim.x;
  while (bug == Bug::deadlock_between_blocks &&
         *static_cast<volatile unsigned*>(&scratch->blocks_done) < gridDim.x) {
  }
  if (is_last) {
    __threadfence();
    unsigned total = scratch->total;
    for (unsigned block = 0; block < gridDim.x; ++block) {
      total += partials[block];
    }
    *sum = scratch->total = total;
  }
}

__global__ void count_kernel(Bug bug, Bytes bytes, unsigned* count) {
  const std::size_t index = gpu::grid_thread_index();
  const std::uint8_t padding = bug == Bug::padding_byte_in_data ? wanted_byte : 0;
  std::uint8_t byte = index < bytes.size() ? bytes[index] : padding;
  if (bug == Bug::misaligned_vector && index % 4 == 0 && index + 4 <= bytes.size()) {
    byte = reinterpret_cast<const uchar4*>(&bytes[index])->x;
  }
  for (unsigned step = 1; bug == Bug::endless_loop && byte == wanted_byte && step % 2 == 1;
       step += 2) {
    __syncwarp(1U << gpu::lane_index());
  }
  if (byte == padding || byte != wanted_byte) {
    return;
  }
  if (bug == Bug::non_atomic_update) {
    ++*count;
  } else {
    atomicAdd(count, 1);
  }
}

// One warp.
__global__ void keep_odd_kernel(Bug bug, Bytes bytes, unsigned* taken, std::uint8_t* odd) {
  unsigned before = 0;
  for (std::size_t first = 0; first < bytes.size(); first += gpu::warp_lanes) {
    const std::size_t index = first + threadIdx.x;
    const bool is_odd = index < bytes.size() && bytes[index] % 2 == 1;
    const unsigned lanes = __ballot_sync(gpu::all_lanes, is_odd);
    if (is_odd) {
      const unsigned ticket = atomicAdd(taken, 1);
      odd[bug == Bug::order_from_atomics ? ticket
                                         : before + __popc(lanes & ((1U << threadIdx.x) - 1))] =
          bytes[index];
    }
    before += __popc(lanes);
  }
}

std::size_t tiles_for(Bytes bytes) {
  return std::max<std::size_t>(1, divide_up<std::size_t>(bytes.size(), tile));
}

void neighbours(gpu::Stream& stream, Bug bug, Bytes bytes, unsigned* sums) {
  gpu::LaunchShape shape{tiles_for(bytes), tile};
  if (bug == Bug::dropped_tail_tile) {
    shape.grid = std::max<std::size_t>(1, bytes.size() / tile);
  } else if (bug == Bug::empty_grid) {
    shape.grid = divide_up<std::size_t>(bytes.size(), tile);
  }
  gpu::launch<neighbours_kernel>(stream, shape, bug, bytes, sums);
}

void squares(gpu::Stream& stream, Bug bug, Bytes bytes, SumScratch* scratch, unsigned* partials,
             unsigned* sum) {
  gpu::launch<squares_kernel>(stream, {tiles_for(bytes), tile}, bug, bytes, scratch, partials, sum);
}

void count(gpu::Stream& stream, Bug bug, Bytes bytes, unsigned* count) {
  const gpu::LaunchShape one_block{1, std::max<std::size_t>(1, bytes.size())};
  gpu::launch<count_kernel>(
      stream, bug == Bug::too_many_threads ? one_block : gpu::LaunchShape{tiles_for(bytes), tile},
      bug, bytes, count);
}

void keep_odd(gpu::Stream& stream, Bug bug, Bytes bytes, unsigned* taken, std::uint8_t* odd) {
  gpu::launch<keep_odd_kernel>(stream, {1, gpu::warp_lanes}, bug, bytes, taken, odd);
}

}  // namespace
}  // namespace lockstep::wrong

LOCKSTEP_EXPORT_KERNELS(lockstep::wrong::Kernels, wrong::neighbours, wrong::squares, wrong::count,
                        wrong::keep_odd)
