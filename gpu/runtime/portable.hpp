#pragma once

// Marks a rule that both the kernels and a host engine compile. A rare one is kept out of line.
#ifdef __CUDACC__
#define LOCKSTEP_INLINE __host__ __device__ __forceinline__
#define LOCKSTEP_RARE __host__ __device__ __noinline__ inline
#else
#define LOCKSTEP_INLINE inline __attribute__((always_inline))
#define LOCKSTEP_RARE inline __attribute__((noinline))
#endif

#ifdef __CUDA_ARCH__
#define LOCKSTEP_UNROLL_ON_CARD _Pragma("unroll")
#else
#define LOCKSTEP_UNROLL_ON_CARD
#endif

namespace lockstep {

template <class T>
LOCKSTEP_INLINE constexpr T divide_up(T dividend, T divisor) {
  return dividend / divisor + (dividend % divisor != 0 ? 1 : 0);
}

}  // namespace lockstep
