#pragma once

#include <cuda_runtime.h>

namespace lockstep::gpu {

// An expression in these three is its own truth table.
inline constexpr unsigned first_input = 0xF0;
inline constexpr unsigned second_input = 0xCC;
inline constexpr unsigned third_input = 0xAA;

// Any function of three words, bit by bit, in one instruction. Left to itself, nvcc regroups a run
// of such functions and often spends more.
template <unsigned Table>
__device__ __forceinline__ unsigned logic(unsigned a, unsigned b, unsigned c) {
  unsigned result = 0;
#ifdef __CUDA_ARCH__
  asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(a), "r"(b), "r"(c), "n"(Table & 0xFF));
#else
  for (unsigned row = 0; row < 8; ++row) {
    if ((Table >> row & 1) != 0) {
      result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
    }
  }
#endif
  return result;
}

// Each bit from one word or the other.
__device__ __forceinline__ unsigned select(unsigned choice, unsigned if_set, unsigned if_clear) {
  return logic < (first_input & second_input) |
         (~first_input & third_input) > (choice, if_set, if_clear);
}

}  // namespace lockstep::gpu
