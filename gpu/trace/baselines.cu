// Each entity's medians. A block takes a short row, and a tile of a long one.
#include "gpu/runtime/for_each.cuh"
#include "gpu/trace/places.cuh"

namespace lockstep::trace {
namespace {

// The whole block must call each of these.
class BlockMedian {
 public:
  __device__ BlockMedian(const Level* levels, std::uint64_t count)
      : levels_(levels), count_(count), filled_(count_of([](Level /*level*/) { return true; })) {}

  // Bit by bit from the top: the greatest value with no more than half below it.
  template <class Key>
  __device__ std::uint32_t operator()(const Key& key) const {
    unsigned any = 0;
    for_each_filled([&](Level level) { any |= key(level); });
    any = over_block(any, gpu::warp_or);
    std::uint32_t median = 0;
    for (; any != 0; any &= ~(1U << highest_bit(any))) {
      const std::uint32_t trial = median | 1U << highest_bit(any);
      median = count_of([&](Level level) { return key(level) < trial; }) <= (filled_ - 1) / 2
                   ? trial
                   : median;
    }
    return median;
  }

 private:
  template <class Visit>
  __device__ void for_each_filled(const Visit& visit) const {
#pragma unroll 4
    for (std::uint64_t index = threadIdx.x; index < count_; index += blockDim.x) {
      if (const Level level = levels_[index]; !level.is_empty()) {
        visit(level);
      }
    }
  }

  template <class OverWarp>
  static __device__ unsigned over_block(unsigned value, const OverWarp& over_warp) {
    __shared__ unsigned of_warp[gpu::warp_lanes];
    value = over_warp(value);
    if (blockDim.x == gpu::warp_lanes) {
      return value;
    }
    __syncthreads();
    if (gpu::lane_index() == 0) {
      of_warp[threadIdx.x / gpu::warp_lanes] = value;
    }
    __syncthreads();
    return over_warp(gpu::lane_index() < blockDim.x / gpu::warp_lanes ? of_warp[gpu::lane_index()]
                                                                      : 0);
  }

  template <class Holds>
  [[nodiscard]] __device__ unsigned count_of(const Holds& holds) const {
    unsigned count = 0;
    for_each_filled([&](Level level) { count += holds(level) ? 1 : 0; });
    return over_block(count, gpu::warp_sum);
  }

  const Level* levels_;
  std::uint64_t count_;
  unsigned filled_;
};

constexpr unsigned max_row_threads = 1024;

// A block takes a row. Each thread reads back only the levels that it wrote.
__global__ void __launch_bounds__(max_row_threads)
    baseline_kernel(const __grid_constant__ Job job) {
  const std::uint64_t windows = job.terms.contract.windows;
  for (std::uint64_t row = blockIdx.x; row < job.rows(); row += gridDim.x) {
    Level* const levels = job.cells.levels + row * windows;
    for (std::uint64_t window = threadIdx.x; window < windows; window += blockDim.x) {
      levels[window] = checked_level(job, row * windows + window);
    }
    const Baseline baseline = learned_baseline(BlockMedian(levels, windows));
    if (threadIdx.x == 0) {
      job.baselines[row] = baseline;
    }
  }
}

// A long row's medians are found a digit at a time, from the top. Each pass counts one digit of the
// keys that agree with the median so far, and the next pass starts by choosing it.
constexpr unsigned digit_bits = 8, digits = MedianPass::digits, median_passes = 32 / digit_bits;

__device__ unsigned shift_of(unsigned pass) { return 32 - digit_bits * (pass % median_passes + 1); }

// The whole warp must call.
__device__ MedianSearch with_digit_chosen(const MedianPass& counted, unsigned pass) {
  constexpr unsigned lane_digits = digits / gpu::warp_lanes;
  const unsigned* const counts = &counted.counts[gpu::lane_index() * lane_digits];
  unsigned own = 0;
  for (unsigned index = 0; index < lane_digits; ++index) {
    own += counts[index];
  }
  MedianSearch search = counted.search;
  const unsigned all = gpu::warp_sum(own);
  search.rank = pass % median_passes == 0 ? (all - 1) / 2 : search.rank;
  unsigned up_to = gpu::warp_inclusive_sum(own) - own;
  unsigned lower_digits = 0;
  unsigned lower_keys = 0;
  for (unsigned index = 0; index < lane_digits; ++index) {
    up_to += counts[index];
    if (all > 0 && up_to <= search.rank) {
      ++lower_digits;
      lower_keys += counts[index];
    }
  }
  search.medians[pass / median_passes] |= gpu::warp_sum(lower_digits) << shift_of(pass);
  search.rank -= gpu::warp_sum(lower_keys);
  return search;
}

// The whole block must call.
template <class Key>
__device__ void count_digits(std::span<const Level> levels, const Key& key, std::uint32_t median,
                             unsigned shift, MedianPass& into) {
  __shared__ unsigned counts[digits];
  counts[threadIdx.x] = 0;
  __syncthreads();
  for (std::size_t index = threadIdx.x; index < levels.size(); index += digits) {
    const Level level = levels[index];
    if (!level.is_empty() && (key(level) ^ median) >> shift < digits) {
      atomicAdd(&counts[(key(level) >> shift) % digits], 1U);
    }
  }
  __syncthreads();
  if (counts[threadIdx.x] > 0) {
    atomicAdd(&into.counts[threadIdx.x], counts[threadIdx.x]);
  }
}

// The pass after the last counts nothing, and writes the baseline.
__global__ void __launch_bounds__(digits)
    median_pass_kernel(const __grid_constant__ Job job, unsigned pass) {
  const Tile tile(job, blockIdx.x);
  MedianPass* const passes = job.long_rows.passes + tile.row * MedianPass::count;
  const std::span levels(job.cells.levels + tile.cell, tile.size);
  for (unsigned index = threadIdx.x; pass == 0 && index < tile.size; index += digits) {
    levels[index] = checked_level(job, tile.cell + index);
  }
  const MedianSearch search =
      pass == 0 ? MedianSearch() : with_digit_chosen(passes[pass - 1], pass - 1);
  unsigned asked = 0;
  const Baseline baseline = learned_baseline([&](const auto& key) {
    if (asked == pass / median_passes) {
      count_digits(levels, key, search.medians[asked], shift_of(pass), passes[pass]);
    }
    return search.medians[asked++];
  });
  if (tile.window > 0 || threadIdx.x > 0) {
    return;
  }
  if (pass < MedianPass::count) {
    passes[pass].search = search;
  } else {
    job.baselines[tile.row] = baseline;
  }
}

void find_baselines(gpu::Stream& stream, const Job& job) {
  const gpu::Phase phase(stream, "baseline");
  if (job.has_long_rows()) {
    stream.fill_bytes(std::span(job.long_rows.passes, job.rows() * MedianPass::count), 0);
    for (unsigned pass = 0; pass <= MedianPass::count; ++pass) {
      gpu::launch<median_pass_kernel>(stream, {job.tiles(), digits}, job, pass);
    }
    return;
  }
  const std::uint64_t threads = std::min<std::uint64_t>(
      max_row_threads, divide_up<std::uint64_t>(job.terms.contract.windows, 256) * gpu::warp_lanes);
  gpu::launch<baseline_kernel>(stream, {std::min<std::uint64_t>(job.rows(), INT32_MAX), threads},
                               job);
}

}  // namespace
}  // namespace lockstep::trace

LOCKSTEP_EXPORT_KERNELS(lockstep::trace::BaselineKernels, lockstep::trace::find_baselines)
