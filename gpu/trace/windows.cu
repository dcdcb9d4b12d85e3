// From events in any order to windows.
#include <lockstep/gpu.hpp>

#include "gpu/runtime/grid_size.hpp"
#include "gpu/runtime/warp.cuh"
#include "gpu/trace/places.cuh"

namespace lockstep::trace {
namespace {

using Wide = unsigned long long;
constexpr unsigned threads = 256;

__global__ void __launch_bounds__(threads)
    bounds_kernel(std::span<const Event> events, Bounds* all) {
  Bounds own{};
  for (Wide index = gpu::grid_thread_index(); index < events.size(); index += gpu::grid_threads()) {
    own.add(events[index]);
  }
  const auto raise = [](Wide* most, Wide value) {
    value = gpu::warp_reduce(value, [](Wide a, Wide b) { return max(a, b); });
    if (gpu::lane_index() == 0) {
      atomicMax(most, value);
    }
  };
  raise(&all->last_ns, own.last_ns);
  raise(&all->not_first_ns, own.not_first_ns);
  raise(&all->last_entity, own.last_entity);
}

void find_bounds(gpu::Stream& stream, std::span<const Event> events, Bounds* bounds) {
  const gpu::Phase phase(stream, "fit");
  gpu::launch<bounds_kernel>(
      stream, {gpu::blocks_for(stream, events.size(), {threads, UINT64_MAX, 8}), threads}, events,
      bounds);
}

// A catalog has fewer than 2^32 events, so the count cannot carry into the errors.
__device__ void add(Window& window, unsigned count, unsigned errors, Wide sum_us) {
  atomicAdd(reinterpret_cast<Wide*>(&window), count | Wide{errors} << 32);
  atomicAdd(reinterpret_cast<Wide*>(&window) + 1, sum_us);
}

// A block's own sums of the first cell to claim each slot. Additions to device memory are what
// limits the kernel, and those to one address take turns.
struct NearSums {
  static constexpr unsigned slot_bits = 10, slots = 1U << slot_bits;
  static constexpr Wide unclaimed = ~Wide{0};

  __device__ void clear() {
    for (unsigned slot = threadIdx.x; slot < slots; slot += threads) {
      cells[slot] = unclaimed;
      counts[slot] = low_us[slot] = high_us[slot] = 0;
    }
  }

  __device__ bool take(Wide cell, const Event& event) {
    const auto slot = static_cast<unsigned>(cell * 0x9E3779B97F4A7C15 >> (64 - slot_bits));
    if (const Wide owner = atomicCAS(&cells[slot], unclaimed, cell);
        owner != unclaimed && owner != cell) {
      return false;
    }
    atomicAdd(&counts[slot], event.is_error() ? 0x10001U : 1U);
    atomicAdd(&low_us[slot], event.latency_us % 65536);
    if (event.latency_us >= 65536) {
      atomicAdd(&high_us[slot], event.latency_us / 65536);
    }
    return true;
  }

  __device__ void flush(Window* grid) const {
    for (unsigned slot = threadIdx.x; slot < slots; slot += threads) {
      if (cells[slot] != unclaimed) {
        add(grid[cells[slot]], counts[slot] % 65536, counts[slot] / 65536,
            low_us[slot] + Wide{high_us[slot]} * 65536);
      }
    }
  }

  Wide cells[slots];
  unsigned counts[slots];  // with the errors in the upper half
  unsigned low_us[slots], high_us[slots];
};

// A block takes a leaf's worth of one catalog's events.
__global__ void __launch_bounds__(threads) windows_kernel(const __grid_constant__ Job job) {
  const Contract& contract = job.terms.contract;
  const std::uint64_t catalog = catalog_of_input_leaf(job, blockIdx.x);
  const CatalogStart start = job.starts[catalog];
  const std::uint64_t count = job.starts[catalog + 1].event - start.event;
  const std::uint64_t first = (blockIdx.x - start.leaf) * leaf_events + threadIdx.x;

  std::array<Event, leaf_events / threads> events{};
#pragma unroll
  for (unsigned turn = 0; turn < events.size(); ++turn) {
    if (first + turn * threads < count) {
      events[turn] = job.events[start.event + first + turn * threads];
    }
  }
  __shared__ NearSums near;
  near.clear();
  __syncthreads();
  Window* const grid = job.sums + catalog * job.terms.grid_cells();
  unsigned outside = 0;
  unsigned first_outside = UINT32_MAX;
#pragma unroll
  for (unsigned turn = 0; turn < events.size(); ++turn) {
    const Event& event = events[turn];
    const std::uint64_t index = first + turn * threads;
    const std::uint64_t window = job.terms.window_at(event.ts_ns);
    const bool is_inside = window < contract.windows && event.entity() < contract.entities;
    if (index < count && !is_inside) {
      ++outside;
      first_outside = min(first_outside, static_cast<unsigned>(index));
    } else if (const Wide cell = event.entity() * contract.windows + window;
               index < count && !near.take(cell, event)) {
      add(grid[cell], 1, event.is_error() ? 1 : 0, event.latency_us);
    }
  }
  __syncthreads();
  near.flush(grid);
  if (outside = gpu::warp_sum(outside); outside > 0) {
    first_outside = gpu::warp_min(first_outside);
    if (gpu::lane_index() == 0) {
      atomicAdd(&job.tallies[catalog].outside, Wide{outside});
      atomicMax(&job.tallies[catalog].not_first_fault, ~Wide{job.earlier_events + first_outside});
    }
  }
}

void add_events(gpu::Stream& stream, const Job& job) {
  if (job.input_leaves > 0) {
    gpu::launch<windows_kernel>(stream, {job.input_leaves, threads}, job);
  }
}

}  // namespace
}  // namespace lockstep::trace

LOCKSTEP_EXPORT_KERNELS(lockstep::trace::WindowKernels, lockstep::trace::find_bounds,
                        lockstep::trace::add_events)
