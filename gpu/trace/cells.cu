// From windows to the consensus.
#include "gpu/runtime/for_each.cuh"
#include "gpu/trace/places.cuh"

namespace lockstep::trace {
namespace {

__device__ Level checked_level(const Job& job, std::uint64_t cell) {
  const Window window = job.cells.windows[cell];
  if (is_possible(window)) {
    return level_of(window);
  }
  const std::uint64_t catalog = cell / job.terms.grid_cells();
  atomicMax(&job.tallies[catalog].not_first_fault,
            ~static_cast<unsigned long long>(cell % job.terms.grid_cells()));
  return {};
}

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

struct FindResidual {
  __device__ void operator()(std::uint64_t cell) const {
    const Located own(job, cell);
    const bool learns = job.terms.contract.learn_baseline;
    if (job.cells.set_residual(
            job.terms, learns ? job.baselines[own.row] : stated_baseline(job.terms.contract),
            learns ? job.cells.levels[cell] : checked_level(job, cell), cell)) {
      atomicAdd(&job.tallies[own.catalog].saturated, 1ULL);
    }
  }
  Job job;
};

// Rounding rules out a scan, but the drift forgets where it began. So each lane of a row's warp
// runs a stretch from a guess, and again from where the stretch before ended, until none changes.
// At worst that is one pass over the row.
struct FindDrift {
  static constexpr unsigned least_stretch = 128, batch = 8;

  __device__ void operator()(std::uint64_t thread) const {
    const std::uint64_t stretch =
        max(divide_up<std::uint64_t>(windows, gpu::warp_lanes), std::uint64_t{least_stretch});
    const std::uint64_t first = min(windows, gpu::lane_index() * stretch);
    const auto count = static_cast<unsigned>(min(stretch, windows - first));
    const std::uint64_t cell = thread / gpu::warp_lanes * windows + first;
    Fixed entry = 0;
    Fixed exit = run(entry, norms + cell, drifts + cell, count, false);
    for (;;) {
      const Fixed before = __shfl_up_sync(gpu::all_lanes, exit, 1);
      const bool is_stale = gpu::lane_index() > 0 && count > 0 && before != entry;
      if (__any_sync(gpu::all_lanes, is_stale) == 0) {
        return;
      }
      if (is_stale) {
        entry = before;
        exit = run(entry, norms + cell, drifts + cell, count, true);
      }
    }
  }

  // Returns the last drift. A run again stops where it meets the last one.
  __device__ Fixed run(Fixed drift, const Fixed* __restrict__ from, Fixed* __restrict__ to,
                       unsigned count, bool is_again) const {
    for (unsigned first = 0; first < count; first += batch) {
      if (is_again && first > 0 && to[first] == next_drift(alpha, drift, from[first])) {
        return to[count - 1];
      }
      std::array<Fixed, batch> loaded;
#pragma unroll
      for (unsigned index = 0; index < batch; ++index) {
        loaded[index] = from[min(first + index, count - 1)];
      }
#pragma unroll
      for (unsigned index = 0; index < batch; ++index) {
        if (first + index < count) {
          to[first + index] = drift = next_drift(alpha, drift, loaded[index]);
        }
      }
    }
    return drift;
  }

  const Fixed* norms;
  Fixed* drifts;
  std::uint64_t windows;
  Fixed alpha;
};

template <bool Detects, bool SumsColumns>
struct Detect {
  __device__ void operator()(std::uint64_t cell) const {
    const Located own(job, cell);
    if constexpr (Detects) {
      job.cells.detect(job.terms, own.at);
    }
    if (const unsigned long long hits = job.cells.hits[cell]; SumsColumns && hits > 0) {
      atomicAdd(&job.cells.column_hits[own.catalog * job.terms.contract.windows + own.at.window],
                hits);
    }
  }
  Job job;
};

void find_consensus(gpu::Stream& stream, const Job& job) {
  const Contract& contract = job.terms.contract;
  const Cells& cells = job.cells;
  const auto step = [&](const char* name, std::uint64_t count, const auto& each) {
    const gpu::Phase phase(stream, name);
    gpu::for_each(stream, count, each);
  };
  if (contract.learn_baseline) {
    const gpu::Phase phase(stream, "baseline");
    const std::uint64_t threads = std::min<std::uint64_t>(
        max_row_threads, divide_up<std::uint64_t>(contract.windows, 256) * gpu::warp_lanes);
    gpu::launch<baseline_kernel>(stream, {std::min<std::uint64_t>(job.rows(), INT32_MAX), threads},
                                 job);
  }
  step("residual", cells.count, FindResidual{job});
  step("sign", job.rows() * gpu::warp_lanes,
       FindDrift{cells.norms, cells.drifts, contract.windows, contract.alpha});
  if (job.is_fused) {
    step("detector and column sums", cells.count, Detect<true, true>{job});
  } else {
    step("detector", cells.count, Detect<true, false>{job});
    step("column sums", cells.count, Detect<false, true>{job});
  }
}

}  // namespace
}  // namespace lockstep::trace

LOCKSTEP_EXPORT_KERNELS(lockstep::trace::CellKernels, lockstep::trace::find_consensus)
