// For rules that kernels compile too. In device code nvcc turns the functions of <bit> into
// constants, without a word.
#pragma once

#include <bit>
#include <cstdint>

#include "gpu/runtime/portable.hpp"

namespace lockstep {

// The last two need a bit to be set.
#ifdef __CUDA_ARCH__
LOCKSTEP_INLINE int bit_count(std::uint64_t bits) { return __popcll(bits); }
LOCKSTEP_INLINE int lowest_bit(std::uint32_t bits) { return __ffs(bits) - 1; }
LOCKSTEP_INLINE int highest_bit(std::uint64_t bits) { return 63 - __clzll(bits); }
#else
LOCKSTEP_INLINE int bit_count(std::uint64_t bits) { return std::popcount(bits); }
LOCKSTEP_INLINE int lowest_bit(std::uint32_t bits) { return std::countr_zero(bits); }
LOCKSTEP_INLINE int highest_bit(std::uint64_t bits) { return 63 - std::countl_zero(bits); }
#endif

}  // namespace lockstep
