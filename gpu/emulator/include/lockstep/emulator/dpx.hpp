// Hopper's dynamic-programming instructions, and others on halves of a register. Each rule is
// written for one value, and applied to a whole register (s32, u32) or to both its halves (s16x2,
// u16x2).
#pragma once

#include <cstdint>

#include <lockstep/emulator/bits.hpp>
#include <lockstep/emulator/integer_intrinsics.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's names

namespace lockstep::emulator {

template <class Half>
Half half_of(unsigned word, int which) {
  return static_cast<Half>(word >> (16 * which));
}

template <class Half, class Rule, class... Words>
unsigned on_both_halves(Rule rule, Words... words) {
  const auto low = static_cast<std::uint16_t>(rule(half_of<Half>(words, 0)...));
  const auto high = static_cast<std::uint16_t>(rule(half_of<Half>(words, 1)...));
  return static_cast<unsigned>(high) << 16 | low;
}

}  // namespace lockstep::emulator

#define LOCKSTEP_DPX_WHOLE(name, T, rule) \
  inline T name(T a, T b, T c) { return rule; }

#define LOCKSTEP_DPX_HALVES(name, Half, rule)                                                    \
  inline unsigned name(unsigned x, unsigned y, unsigned z) {                                     \
    return lockstep::emulator::on_both_halves<Half>([](Half a, Half b, Half c) { return rule; }, \
                                                    x, y, z);                                    \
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
  }                                                                                                \
  inline unsigned __v##extreme##s2(unsigned a, unsigned b) {                                       \
    return __vi##extreme##3_s16x2(a, b, b);                                                        \
  }                                                                                                \
  inline unsigned __v##extreme##u2(unsigned a, unsigned b) {                                       \
    return __vi##extreme##3_u16x2(a, b, b);                                                        \
  }

LOCKSTEP_DPX_BINARY(max)
LOCKSTEP_DPX_BINARY(min)

inline unsigned __vadd2(unsigned x, unsigned y) {
  return lockstep::emulator::on_both_halves<std::uint16_t>([](int a, int b) { return a + b; }, x,
                                                           y);
}

inline unsigned __vsub2(unsigned x, unsigned y) {
  return lockstep::emulator::on_both_halves<std::uint16_t>([](int a, int b) { return a - b; }, x,
                                                           y);
}

// The halves of the first operand times two bytes of the second, plus the third.
#define LOCKSTEP_DOT_PRODUCT(name, shift, T, Half, Byte)                                   \
  inline T name(T halves, T bytes, T sum) {                                                \
    const auto product = [&](int which) {                                                  \
      return lockstep::emulator::half_of<Half>(static_cast<unsigned>(halves), which) *     \
             static_cast<Byte>(bytes >> ((shift) + 8 * which));                            \
    };                                                                                     \
    return lockstep::emulator::wrapping_add(sum, static_cast<T>(product(0) + product(1))); \
  }
LOCKSTEP_DOT_PRODUCT(__dp2a_lo, 0, int, std::int16_t, std::int8_t)
LOCKSTEP_DOT_PRODUCT(__dp2a_hi, 16, int, std::int16_t, std::int8_t)
LOCKSTEP_DOT_PRODUCT(__dp2a_lo, 0, unsigned, std::uint16_t, std::uint8_t)
LOCKSTEP_DOT_PRODUCT(__dp2a_hi, 16, unsigned, std::uint16_t, std::uint8_t)

#undef LOCKSTEP_DOT_PRODUCT
#undef LOCKSTEP_DPX_WHOLE
#undef LOCKSTEP_DPX_HALVES
#undef LOCKSTEP_DPX_TERNARY
#undef LOCKSTEP_DPX_CHOICE
#undef LOCKSTEP_DPX_BINARY

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
