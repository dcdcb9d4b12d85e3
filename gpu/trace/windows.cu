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
    const Event event = events[index];
    own = {max(own.last_ns, Wide{event.ts_ns}), max(own.not_first_ns, ~Wide{event.ts_ns}),
           max(own.last_entity, Wide{event.entity()})};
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

// The whole warp must call. Additions to one address take turns, so a crowded cell's are joined.
__device__ void add_from_warp(Window* grid, Wide cell, const Event& event, bool is_due) {
  constexpr int crowd = 3;
  for (unsigned due = __ballot_sync(gpu::all_lanes, is_due); due != 0;) {
    const int leader = lowest_bit(due);
    const bool joins = __shfl_sync(gpu::all_lanes, cell, leader) == cell && is_due;
    const unsigned joined = __ballot_sync(gpu::all_lanes, joins);
    if (__popc(joined) < crowd) {
      break;
    }
    const unsigned errors = __ballot_sync(gpu::all_lanes, joins && event.is_error());
    const Wide low = gpu::warp_sum(joins ? event.latency_us % 65536 : 0);
    const Wide high = gpu::warp_sum(joins ? event.latency_us / 65536 : 0);
    if (static_cast<int>(gpu::lane_index()) == leader) {
      add(grid[cell], __popc(joined), __popc(errors), low + high * 65536);
    }
    is_due = is_due && !joins;
    due &= ~joined;
  }
  if (is_due) {
    add(grid[cell], 1, event.is_error() ? 1 : 0, event.latency_us);
  }
}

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
    }
    add_from_warp(job.sums + catalog * job.terms.grid_cells(),
                  event.entity() * contract.windows + window, event, index < count && is_inside);
  }
  if (outside = gpu::warp_sum(outside); outside > 0) {
    first_outside = gpu::warp_min(first_outside);
    if (gpu::lane_index() == 0) {
      atomicAdd(&job.tallies[catalog].outside, Wide{outside});
      atomicMax(&job.tallies[catalog].not_first_fault, ~Wide{first_outside});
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
