#pragma once

#include <cuda_runtime.h>

namespace lockstep::gpu {

// sum += addend, as numbers of several words, lowest first. The carry in is the top bit of
// `carries`, which is shifted up to take the carry out as its lowest. Words + 2 instructions.
template <int Words>
__device__ __forceinline__ void add_with_carries(unsigned (&sum)[Words],
                                                 const unsigned (&addend)[Words],
                                                 unsigned& carries) {
#ifdef __CUDA_ARCH__
  static_assert(Words == 1 || Words == 4, "the carry flag does not outlive one asm statement");
  if constexpr (Words == 1) {
    asm("add.cc.u32 %0, %0, %0; addc.cc.u32 %1, %1, %2; addc.u32 %0, %0, 0;"
        : "+r"(carries), "+r"(sum[0])
        : "r"(addend[0]));
  } else {
    asm("add.cc.u32 %0, %0, %0; addc.cc.u32 %1, %1, %5; addc.cc.u32 %2, %2, %6;"
        "addc.cc.u32 %3, %3, %7; addc.cc.u32 %4, %4, %8; addc.u32 %0, %0, 0;"
        : "+r"(carries), "+r"(sum[0]), "+r"(sum[1]), "+r"(sum[2]), "+r"(sum[3])
        : "r"(addend[0]), "r"(addend[1]), "r"(addend[2]), "r"(addend[3]));
  }
#else
  unsigned long long carry = carries >> 31;
  for (int word = 0; word < Words; ++word) {
    carry += static_cast<unsigned long long>(sum[word]) + addend[word];
    sum[word] = static_cast<unsigned>(carry);
    carry >>= 32;
  }
  carries = carries << 1 | static_cast<unsigned>(carry);
#endif
}

}  // namespace lockstep::gpu
