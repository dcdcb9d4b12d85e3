// Warp-wide pieces. All 32 lanes must call each, and all get a result. No shared memory.
#pragma once

#include <cuda_runtime.h>

namespace lockstep::gpu {

inline constexpr unsigned warp_lanes = 32;
inline constexpr unsigned all_lanes = 0xFFFFFFFF;

// For blocks of one dimension.
__device__ __forceinline__ unsigned lane_index() { return threadIdx.x % warp_lanes; }

__device__ __forceinline__ unsigned long long grid_thread_index() {
  return static_cast<unsigned long long>(blockIdx.x) * blockDim.x + threadIdx.x;
}

__device__ __forceinline__ unsigned long long grid_threads() {
  return static_cast<unsigned long long>(gridDim.x) * blockDim.x;
}

// Five shuffles. `combine` must be associative and commutative.
template <class T, class Combine>
__device__ __forceinline__ T warp_reduce(T value, Combine combine) {
  for (int distance = warp_lanes / 2; distance > 0; distance /= 2) {
    value = combine(value, __shfl_xor_sync(all_lanes, value, distance));
  }
  return value;
}

// Five shuffles. Each lane gets the sum up to and including its own value.
template <class T>
__device__ __forceinline__ T warp_inclusive_sum(T value) {
  for (unsigned distance = 1; distance < warp_lanes; distance *= 2) {
    const T below = __shfl_up_sync(all_lanes, value, distance);
    value += lane_index() >= distance ? below : 0;
  }
  return value;
}

// One instruction each from sm_80 on.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
__device__ __forceinline__ unsigned warp_sum(unsigned value) {
  return warp_reduce(value, [](unsigned a, unsigned b) { return a + b; });
}
__device__ __forceinline__ unsigned warp_min(unsigned value) {
  return warp_reduce(value, [](unsigned a, unsigned b) { return min(a, b); });
}
__device__ __forceinline__ unsigned warp_or(unsigned value) {
  return warp_reduce(value, [](unsigned a, unsigned b) { return a | b; });
}
#else
__device__ __forceinline__ unsigned warp_sum(unsigned value) {
  return __reduce_add_sync(all_lanes, value);
}
__device__ __forceinline__ unsigned warp_min(unsigned value) {
  return __reduce_min_sync(all_lanes, value);
}
__device__ __forceinline__ unsigned warp_or(unsigned value) {
  return __reduce_or_sync(all_lanes, value);
}
#endif

}  // namespace lockstep::gpu
