#pragma once

#include <cuda_runtime.h>

namespace lockstep::gpu {

// Each bit from one word or the other. Left to itself, nvcc spends two instructions on this when
// `choice` is a constant.
__device__ __forceinline__ unsigned select(unsigned choice, unsigned if_set, unsigned if_clear) {
#ifdef __CUDA_ARCH__
  unsigned selected;
  asm("lop3.b32 %0, %1, %2, %3, 0xCA;" : "=r"(selected) : "r"(choice), "r"(if_set), "r"(if_clear));
  return selected;
#else
  return (choice & if_set) | (~choice & if_clear);
#endif
}

}  // namespace lockstep::gpu
