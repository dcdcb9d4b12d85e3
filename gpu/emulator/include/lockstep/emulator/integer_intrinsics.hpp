#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's names

// Mixed operands take the usual conversions, as in CUDA's overloads.
template <std::integral A, std::integral B>
constexpr auto min(A a, B b) {
  using T = decltype(a + b);
  return static_cast<T>(b) < static_cast<T>(a) ? static_cast<T>(b) : static_cast<T>(a);
}

template <std::integral A, std::integral B>
constexpr auto max(A a, B b) {
  using T = decltype(a + b);
  return static_cast<T>(b) > static_cast<T>(a) ? static_cast<T>(b) : static_cast<T>(a);
}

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

namespace lockstep::emulator {

inline std::uint64_t join(unsigned low, unsigned high) { return std::uint64_t{high} << 32 | low; }

}  // namespace lockstep::emulator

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

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
