// Instructions on the two halves, or the four bytes, of a register.
#pragma once

#include <cstdint>
#include <limits>

#include <lockstep/emulator/bits.hpp>
#include <lockstep/emulator/integer_intrinsics.hpp>
#include <lockstep/emulator/vector_types.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's names

namespace lockstep::emulator {

template <class Part>
inline constexpr unsigned parts_of_word = 4 / sizeof(Part);

template <class Part>
Part part_of(unsigned word, unsigned which) {
  return static_cast<Part>(word >> (8 * sizeof(Part) * which));
}

template <class Part, class Rule, class... Words>
unsigned on_parts(Rule rule, Words... words) {
  unsigned result = 0;
  for (unsigned which = 0; which < parts_of_word<Part>; ++which) {
    const auto part = static_cast<std::make_unsigned_t<Part>>(rule(part_of<Part>(words, which)...));
    result |= unsigned{part} << (8 * sizeof(Part) * which);
  }
  return result;
}

template <class Part>
int clamped(int value) {
  return min(max(value, std::numeric_limits<Part>::min()), std::numeric_limits<Part>::max());
}

// The parts of `a` times the bytes of `bytes` from the lowest on, plus `sum`.
template <class Part, class Byte, class T>
T dot_product(T a, T bytes, T sum) {
  for (unsigned which = 0; which < parts_of_word<Part>; ++which) {
    const int product = part_of<Part>(static_cast<unsigned>(a), which) *
                        part_of<Byte>(static_cast<unsigned>(bytes), which);
    sum = wrapping_add(sum, static_cast<T>(product));
  }
  return sum;
}

}  // namespace lockstep::emulator

// Templates, so that a file pays to compile only those that it calls.
#define LOCKSTEP_PACKED(name, Part, rule)                                               \
  template <class = void>                                                               \
  unsigned __v##name(unsigned x, unsigned y) {                                          \
    return lockstep::emulator::on_parts<Part>([](int a, int b) { return rule; }, x, y); \
  }

#define LOCKSTEP_PACKED_TEST(name, Part, test)      \
  LOCKSTEP_PACKED(cmp##name, Part, (test) ? -1 : 0) \
  LOCKSTEP_PACKED(set##name, Part, (test) ? 1 : 0)

#define LOCKSTEP_PACKED_WITH_SIGN(sign, count, Part)                                   \
  LOCKSTEP_PACKED(max##sign##count, Part, max(a, b))                                   \
  LOCKSTEP_PACKED(min##sign##count, Part, min(a, b))                                   \
  LOCKSTEP_PACKED(absdiff##sign##count, Part, abs(a - b))                              \
  LOCKSTEP_PACKED(avg##sign##count, Part, (a + b + (a + b < 0 ? 0 : 1)) >> 1)          \
  LOCKSTEP_PACKED(add##sign##s##count, Part, lockstep::emulator::clamped<Part>(a + b)) \
  LOCKSTEP_PACKED(sub##sign##s##count, Part, lockstep::emulator::clamped<Part>(a - b)) \
  LOCKSTEP_PACKED_TEST(ge##sign##count, Part, a >= b)                                  \
  LOCKSTEP_PACKED_TEST(gt##sign##count, Part, a > b)                                   \
  LOCKSTEP_PACKED_TEST(le##sign##count, Part, a <= b)                                  \
  LOCKSTEP_PACKED_TEST(lt##sign##count, Part, a < b)                                   \
  template <class = void>                                                              \
  unsigned __vsad##sign##count(unsigned x, unsigned y) {                               \
    return lockstep::emulator::dot_product<std::make_unsigned_t<Part>, std::uint8_t>(  \
        __vabsdiff##sign##count(x, y), 0x01010101U, 0U);                               \
  }

#define LOCKSTEP_PACKED_FAMILY(count, Signed, Unsigned) \
  LOCKSTEP_PACKED_WITH_SIGN(s, count, Signed)           \
  LOCKSTEP_PACKED_WITH_SIGN(u, count, Unsigned)         \
  LOCKSTEP_PACKED(add##count, Unsigned, a + b)          \
  LOCKSTEP_PACKED(sub##count, Unsigned, a - b)          \
  LOCKSTEP_PACKED(haddu##count, Unsigned, (a + b) >> 1) \
  LOCKSTEP_PACKED_TEST(eq##count, Unsigned, a == b)     \
  LOCKSTEP_PACKED_TEST(ne##count, Unsigned, a != b)     \
  template <class = void>                               \
  unsigned __vneg##count(unsigned x) {                  \
    return __vsub##count(0, x);                         \
  }                                                     \
  template <class = void>                               \
  unsigned __vnegss##count(unsigned x) {                \
    return __vsubss##count(0, x);                       \
  }                                                     \
  template <class = void>                               \
  unsigned __vabs##count(unsigned x) {                  \
    return __vabsdiffs##count(x, 0);                    \
  }                                                     \
  template <class = void>                               \
  unsigned __vabsss##count(unsigned x) {                \
    return __vmaxs##count(x, __vnegss##count(x));       \
  }

LOCKSTEP_PACKED_FAMILY(2, std::int16_t, std::uint16_t)
LOCKSTEP_PACKED_FAMILY(4, std::int8_t, std::uint8_t)

#define LOCKSTEP_DOT_PRODUCTS(T, Half, Byte, Bytes)                                            \
  inline T __dp2a_lo(T halves, T bytes, T sum) {                                               \
    return lockstep::emulator::dot_product<Half, Byte>(halves, bytes, sum);                    \
  }                                                                                            \
  inline T __dp2a_hi(T halves, T bytes, T sum) { return __dp2a_lo(halves, bytes >> 16, sum); } \
  inline T __dp4a(T a, T b, T sum) {                                                           \
    return lockstep::emulator::dot_product<Byte, Byte>(a, b, sum);                             \
  }                                                                                            \
  inline T __dp4a(Bytes a, Bytes b, T sum) {                                                   \
    return __dp4a(std::bit_cast<T>(a), std::bit_cast<T>(b), sum);                              \
  }
LOCKSTEP_DOT_PRODUCTS(int, std::int16_t, std::int8_t, char4)
LOCKSTEP_DOT_PRODUCTS(unsigned, std::uint16_t, std::uint8_t, uchar4)

#undef LOCKSTEP_DOT_PRODUCTS
#undef LOCKSTEP_PACKED_FAMILY
#undef LOCKSTEP_PACKED_WITH_SIGN
#undef LOCKSTEP_PACKED_TEST
#undef LOCKSTEP_PACKED

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
