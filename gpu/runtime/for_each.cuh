#pragma once

#include <cstdint>

#include <lockstep/gpu.hpp>

#include "gpu/runtime/portable.hpp"
#include "gpu/runtime/warp.cuh"

namespace lockstep::gpu {

inline constexpr unsigned for_each_threads = 128;

template <class Step>
__global__ void __launch_bounds__(for_each_threads)
    for_each_kernel(const __grid_constant__ Step step, std::uint64_t count) {
  if (const std::uint64_t index = grid_thread_index(); index < count) {
    step(index);
  }
}

// Calls step(0) to step(count - 1), a thread each.
template <class Step>
void for_each(Stream& stream, std::uint64_t count, const Step& step) {
  if (count > 0) {
    const std::uint64_t threads = std::min<std::uint64_t>(
        for_each_threads, divide_up<std::uint64_t>(count, warp_lanes) * warp_lanes);
    launch<for_each_kernel<Step>>(stream, {divide_up(count, threads), threads}, step, count);
  }
}

}  // namespace lockstep::gpu
