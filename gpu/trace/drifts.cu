// Rounding rules out a scan of the drift, but it forgets where it began. So pieces of a row start
// from guesses, and none is trusted until the piece before has confirmed it.
#include "gpu/runtime/for_each.cuh"
#include "gpu/trace/places.cuh"

namespace lockstep::trace {
namespace {

// Loads go out this many at a time, ahead of the chain of steps that needs them.
constexpr unsigned batch = 16;

// Calls keep(index, its drift) for each norm, and returns the last drift.
template <class Keep>
__device__ Fixed drift_through(Fixed alpha, Fixed drift, const Fixed* __restrict__ norms,
                               unsigned count, const Keep& keep) {
  const auto load = [&](unsigned first) {
    std::array<Fixed, batch> loaded{};
#pragma unroll
    for (unsigned index = 0; index < batch; ++index) {
      loaded[index] = first + index < count ? norms[first + index] : 0;
    }
    return loaded;
  };
  std::array<Fixed, batch> next = load(0);
  for (unsigned first = 0; first < count; first += batch) {
    const std::array<Fixed, batch> loaded = next;
    next = load(first + batch);
#pragma unroll
    for (unsigned index = 0; index < batch; ++index) {
      if (first + index < count) {
        keep(first + index, drift = next_drift(alpha, drift, loaded[index]));
      }
    }
  }
  return drift;
}

__device__ Fixed drift_after(const Job& job, Fixed drift, std::uint64_t cell, unsigned count) {
  return drift_through(job.terms.contract.alpha, drift, job.cells.norms + cell, count,
                       [](unsigned /*index*/, Fixed /*drift*/) {});
}

// Drifts never cross, so one that starts from 0 a little before a tile enters it at or below the
// true one, and within about 1 / alpha of it, where rounding stalls. A warp tries the nearest.
struct TryEntries {
  __device__ void operator()(std::uint64_t thread) const {
    constexpr std::uint64_t forgetting = 32 * fixed_one;  // over alpha, in windows
    const Tile tile(job, thread / gpu::warp_lanes);
    const auto before =
        static_cast<unsigned>(min(tile.window, forgetting / job.terms.contract.alpha));
    const Fixed least = __shfl_sync(
        gpu::all_lanes,
        drift_after(job, 0, tile.cell - before, gpu::lane_index() == 0 ? before : 0), 0);
    TileDrifts& own = job.long_rows.drifts[thread / gpu::warp_lanes];
    own.exits[gpu::lane_index()] =
        drift_after(job, saturated(std::int64_t{least} + gpu::lane_index()), tile.cell, tile.size);
    if (gpu::lane_index() == 0) {
      own.least_entry = least;
    }
  }
  Job job;
};

// A warp takes a row from tile to tile, and goes through one only if its entry was not tried.
struct ChainTiles {
  __device__ void operator()(std::uint64_t thread) const {
    const std::uint64_t begin = thread / gpu::warp_lanes * job.row_tiles;
    const std::uint64_t end = begin + job.row_tiles;
    TileDrifts* const tiles = job.long_rows.drifts;
    Fixed drift = 0;
    for (std::uint64_t first = begin; first < end; first += batch) {
      std::array<Fixed, batch> least;
      std::array<Fixed, batch> exits;
#pragma unroll
      for (unsigned index = 0; index < batch; ++index) {
        least[index] = tiles[min(first + index, end - 1)].least_entry;
        exits[index] = tiles[min(first + index, end - 1)].exits[gpu::lane_index()];
      }
#pragma unroll
      for (unsigned index = 0; index < batch; ++index) {
        if (first + index < end) {
          drift = exit_of(first + index, drift, least[index], exits[index]);
        }
      }
    }
  }

  [[nodiscard]] __device__ Fixed exit_of(std::uint64_t tile, Fixed entry, Fixed least,
                                         Fixed tried_exit) const {
    if (gpu::lane_index() == 0) {
      job.long_rows.drifts[tile].entry = entry;
    }
    return static_cast<unsigned>(entry - least) < gpu::warp_lanes
               ? __shfl_sync(gpu::all_lanes, tried_exit, entry - least)
               : untried_exit(tile, entry);
  }

  [[nodiscard]] __device__ __attribute__((noinline)) Fixed untried_exit(std::uint64_t index,
                                                                        Fixed entry) const {
    const Tile tile(job, index);
    return drift_after(job, entry, tile.cell, tile.size);
  }

  Job job;
};

// Each lane of a tile's warp runs a stretch from a guess, and again from where the stretch before
// ended, until none changes. At worst that is one pass over the tile.
struct WriteDrifts {
  static constexpr unsigned least_stretch = 128;

  __device__ void operator()(std::uint64_t thread) const {
    const Tile tile(job, thread / gpu::warp_lanes);
    const unsigned stretch = max(divide_up(tile.size, +gpu::warp_lanes), least_stretch);
    const unsigned first = min(tile.size, gpu::lane_index() * stretch);
    const unsigned count = min(stretch, tile.size - first);
    Fixed entry = job.has_long_rows() ? job.long_rows.drifts[thread / gpu::warp_lanes].entry : 0;
    Fixed exit = run(entry, tile.cell + first, count, false);
    for (;;) {
      const Fixed before = __shfl_up_sync(gpu::all_lanes, exit, 1);
      const bool is_stale = gpu::lane_index() > 0 && count > 0 && before != entry;
      if (__any_sync(gpu::all_lanes, is_stale) == 0) {
        return;
      }
      if (is_stale) {
        entry = before;
        exit = run(entry, tile.cell + first, count, true);
      }
    }
  }

  // Returns the last drift. A run again stops where it meets the last one.
  [[nodiscard]] __device__ Fixed run(Fixed drift, std::uint64_t cell, unsigned count,
                                     bool is_again) const {
    const Fixed alpha = job.terms.contract.alpha;
    const Fixed* const from = job.cells.norms + cell;
    Fixed* const to = job.cells.drifts + cell;
    for (unsigned first = 0; first < count; first += batch) {
      if (is_again && first > 0 && to[first] == next_drift(alpha, drift, from[first])) {
        return to[count - 1];
      }
      drift = drift_through(alpha, drift, from + first, min(batch, count - first),
                            [&](unsigned index, Fixed own) { to[first + index] = own; });
    }
    return drift;
  }

  Job job;
};

void find_drifts(gpu::Stream& stream, const Job& job) {
  const gpu::Phase phase(stream, "sign");
  if (job.has_long_rows()) {
    gpu::for_each(stream, job.tiles() * gpu::warp_lanes, TryEntries{job});
    gpu::for_each(stream, job.rows() * gpu::warp_lanes, ChainTiles{job});
  }
  gpu::for_each(stream, job.tiles() * gpu::warp_lanes, WriteDrifts{job});
}

}  // namespace
}  // namespace lockstep::trace

LOCKSTEP_EXPORT_KERNELS(lockstep::trace::DriftKernels, lockstep::trace::find_drifts)
