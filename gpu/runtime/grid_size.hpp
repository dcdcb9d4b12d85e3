#pragma once

#include <algorithm>
#include <cstdint>

#include <lockstep/stream.hpp>

#include "gpu/runtime/portable.hpp"

namespace lockstep::gpu {

// For __launch_bounds__, which must not ask for more than the card being compiled for holds.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ != 800 && __CUDA_ARCH__ != 900 && __CUDA_ARCH__ != 1000
inline constexpr unsigned multiprocessor_threads = 1024;
#else
inline constexpr unsigned multiprocessor_threads = 2048;
#endif

// How a kernel whose blocks loop over the input wants it shared out.
struct BlockLoad {
  std::uint64_t least;  // items that make another block worth starting
  std::uint64_t most;   // items that one block's counters can hold
  unsigned per_multiprocessor;
};

inline std::uint64_t blocks_for(const Stream& stream, std::uint64_t items, BlockLoad load) {
  const std::uint64_t full_card =
      std::uint64_t{stream.device().info().multiprocessors} * load.per_multiprocessor;
  return std::max({std::min(divide_up(items, load.least), full_card), divide_up(items, load.most),
                   std::uint64_t{1}});
}

}  // namespace lockstep::gpu
