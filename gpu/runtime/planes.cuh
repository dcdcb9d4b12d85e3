// bit_planes-inl.hpp for kernels.
#pragma once

#include <array>
#include <cstdint>

#include "gpu/runtime/bit_logic.cuh"
#include "gpu/runtime/byte_set.hpp"
#include "gpu/runtime/portable.hpp"

namespace lockstep::gpu {

inline constexpr bool select_is_one_instruction = true;

__device__ __forceinline__ std::uint64_t select(std::uint64_t choice, std::uint64_t if_set,
                                                std::uint64_t if_clear) {
  return (choice & if_set) | (~choice & if_clear);
}

#include "gpu/runtime/bit_planes-inl.hpp"

// Of 32 bytes, four a word, in the order of memory. Two 4 x 4 transposes of bytes, then one of
// bits.
__device__ __forceinline__ Planes<unsigned> planes_of(const unsigned* words) {
  Planes<unsigned> strided;
  for (int half = 0; half < 2; ++half) {
    const unsigned low01 = __byte_perm(words[half], words[half + 2], 0x5140);
    const unsigned low23 = __byte_perm(words[half], words[half + 2], 0x7362);
    const unsigned high01 = __byte_perm(words[half + 4], words[half + 6], 0x5140);
    const unsigned high23 = __byte_perm(words[half + 4], words[half + 6], 0x7362);
    strided[4 * half] = __byte_perm(low01, high01, 0x5410);
    strided[4 * half + 1] = __byte_perm(low01, high01, 0x7632);
    strided[4 * half + 2] = __byte_perm(low23, high23, 0x5410);
    strided[4 * half + 3] = __byte_perm(low23, high23, 0x7632);
  }
  return to_planes(strided);
}

}  // namespace lockstep::gpu
