#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include <lockstep/emulator/bits.hpp>
#include <lockstep/emulator/c_library.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's names

// Mixed operands take the usual conversions, as in CUDA's overloads.
// NOLINTBEGIN(bugprone-macro-parentheses): `beats` is an operator
#define LOCKSTEP_EXTREME(name, beats)                                                           \
  template <lockstep::emulator::Number A, lockstep::emulator::Number B>                         \
  constexpr auto name(A a, B b) {                                                               \
    using T = decltype(+a + +b);                                                                \
    if constexpr (std::is_same_v<T, float>) {                                                   \
      return f##name##f(a, b);                                                                  \
    } else if constexpr (std::is_floating_point_v<T>) {                                         \
      return f##name(a, b);                                                                     \
    } else {                                                                                    \
      return static_cast<T>(b) beats static_cast<T>(a) ? static_cast<T>(b) : static_cast<T>(a); \
    }                                                                                           \
  }                                                                                             \
  inline unsigned u##name(unsigned a, unsigned b) { return name(a, b); }                        \
  inline long long ll##name(long long a, long long b) { return name(a, b); }                    \
  inline unsigned long long ull##name(unsigned long long a, unsigned long long b) {             \
    return name(a, b);                                                                          \
  }
LOCKSTEP_EXTREME(min, <)
LOCKSTEP_EXTREME(max, >)
#undef LOCKSTEP_EXTREME
// NOLINTEND(bugprone-macro-parentheses)

inline int __popc(unsigned x) { return std::popcount(x); }
inline int __popcll(unsigned long long x) { return std::popcount(x); }
inline int __clz(int x) { return std::countl_zero(static_cast<unsigned>(x)); }
inline int __clzll(long long x) { return std::countl_zero(static_cast<unsigned long long>(x)); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }

inline unsigned long long __brevll(unsigned long long x) {
  unsigned long long reversed = 0;
  for (int bit = 0; bit < 64; ++bit) {
    reversed = (reversed << 1) | ((x >> bit) & 1);
  }
  return reversed;
}

inline unsigned __brev(unsigned x) { return static_cast<unsigned>(__brevll(x) >> 32); }

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
  for (unsigned byte = 0; byte < 4; ++byte) {
    const unsigned source = (selector >> (4 * byte)) & 7;
    const auto value = static_cast<unsigned>(lockstep::emulator::join(low, high) >> (8 * source));
    result |= (value & 0xFF) << (8 * byte);
  }
  return result;
}

inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((lockstep::emulator::join(low, high) << min(shift, 32U)) >> 32);
}

inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>(lockstep::emulator::join(low, high) >> min(shift, 32U));
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift % 32);
}

inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift % 32);
}

inline int __mulhi(int a, int b) { return static_cast<int>((std::int64_t{a} * b) >> 32); }

inline unsigned __umulhi(unsigned a, unsigned b) {
  return static_cast<unsigned>((std::uint64_t{a} * b) >> 32);
}

inline long long __mul64hi(long long a, long long b) {
  return static_cast<long long>((__int128_t{a} * b) >> 64);
}

inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return static_cast<unsigned long long>((__uint128_t{a} * b) >> 64);
}

inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xFFFFFF) * (b & 0xFFFFFF); }

inline int __mul24(int a, int b) {
  return static_cast<int>(std::int64_t{a << 8 >> 8} * (b << 8 >> 8));
}

inline int __hadd(int a, int b) { return static_cast<int>((std::int64_t{a} + b) >> 1); }
inline int __rhadd(int a, int b) { return static_cast<int>((std::int64_t{a} + b + 1) >> 1); }

inline unsigned __uhadd(unsigned a, unsigned b) {
  return static_cast<unsigned>((std::uint64_t{a} + b) >> 1);
}

inline unsigned __urhadd(unsigned a, unsigned b) {
  return static_cast<unsigned>((std::uint64_t{a} + b + 1) >> 1);
}

inline unsigned __usad(unsigned a, unsigned b, unsigned sum) { return max(a, b) - min(a, b) + sum; }

inline unsigned __sad(int a, int b, unsigned sum) {
  return static_cast<unsigned>(max(a, b)) - static_cast<unsigned>(min(a, b)) + sum;
}

// The place of the set bit that is `offset` such bits from `base`, counting that one, or all ones.
inline unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) {
    return (mask >> base & 1) != 0 ? base : ~0U;
  }
  const int step = offset > 0 ? 1 : -1;
  for (unsigned place = base; place < 32; place += static_cast<unsigned>(step)) {
    offset -= (mask >> place & 1) != 0 ? step : 0;
    if (offset == 0) {
      return place;
    }
  }
  return ~0U;
}

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
