// Hopper's dynamic-programming instructions. Each rule is written for one value, and applied to a
// whole register (s32, u32) or to both its halves (s16x2, u16x2).
#pragma once

#include <cstdint>

#include <lockstep/emulator/bits.hpp>
#include <lockstep/emulator/integer_intrinsics.hpp>
#include <lockstep/emulator/packed_intrinsics.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's names

#define LOCKSTEP_DPX_WHOLE(name, T, rule) \
  inline T name(T a, T b, T c) { return rule; }

#define LOCKSTEP_DPX_HALVES(name, Half, rule)                                                    \
  inline unsigned name(unsigned x, unsigned y, unsigned z) {                                     \
    return lockstep::emulator::on_parts<Half>([](Half a, Half b, Half c) { return rule; }, x, y, \
                                              z);                                                \
  }

#define LOCKSTEP_DPX_TERNARY(stem, rule)                 \
  LOCKSTEP_DPX_WHOLE(stem##_s32, int, rule)              \
  LOCKSTEP_DPX_WHOLE(stem##_u32, unsigned, rule)         \
  LOCKSTEP_DPX_WHOLE(stem##_s32_relu, int, max(rule, 0)) \
  LOCKSTEP_DPX_HALVES(stem##_s16x2, std::int16_t, rule)  \
  LOCKSTEP_DPX_HALVES(stem##_u16x2, std::uint16_t, rule) \
  LOCKSTEP_DPX_HALVES(stem##_s16x2_relu, std::int16_t, max(rule, 0))

LOCKSTEP_DPX_TERNARY(__vimax3, max(max(a, b), c))
LOCKSTEP_DPX_TERNARY(__vimin3, min(min(a, b), c))
LOCKSTEP_DPX_TERNARY(__viaddmax, max(lockstep::emulator::wrapping_add(a, b), c))
LOCKSTEP_DPX_TERNARY(__viaddmin, min(lockstep::emulator::wrapping_add(a, b), c))

// The predicates say whether `a` was chosen, as it is in a tie.
#define LOCKSTEP_DPX_CHOICE(extreme, sign, T)                                                    \
  inline T __vib##extreme##_##sign##32(T a, T b, bool* chose_a) {                                \
    *chose_a = extreme(a, b) == a;                                                               \
    return extreme(a, b);                                                                        \
  }                                                                                              \
  inline unsigned __vib##extreme##_##sign##16x2(unsigned a, unsigned b, bool* high, bool* low) { \
    const unsigned chosen = __vi##extreme##3_##sign##16x2(a, b, b);                              \
    *high = (chosen ^ a) >> 16 == 0;                                                             \
    *low = (chosen ^ a) << 16 == 0;                                                              \
    return chosen;                                                                               \
  }

#define LOCKSTEP_DPX_BINARY(extreme)                                                               \
  LOCKSTEP_DPX_CHOICE(extreme, s, int)                                                             \
  LOCKSTEP_DPX_CHOICE(extreme, u, unsigned)                                                        \
  inline int __vi##extreme##_s32_relu(int a, int b) { return __vi##extreme##3_s32_relu(a, b, b); } \
  inline unsigned __vi##extreme##_s16x2_relu(unsigned a, unsigned b) {                             \
    return __vi##extreme##3_s16x2_relu(a, b, b);                                                   \
  }

LOCKSTEP_DPX_BINARY(max)
LOCKSTEP_DPX_BINARY(min)

#undef LOCKSTEP_DPX_WHOLE
#undef LOCKSTEP_DPX_HALVES
#undef LOCKSTEP_DPX_TERNARY
#undef LOCKSTEP_DPX_CHOICE
#undef LOCKSTEP_DPX_BINARY

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
