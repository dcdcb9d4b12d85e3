// The floating-point intrinsics whose results CUDA defines exactly.
#pragma once

#include <bit>
#include <cstdint>

#include <lockstep/emulator/arithmetic.hpp>
#include <lockstep/emulator/bits.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's names

#define LOCKSTEP_ROUNDED(operation, mode, ...)                          \
  lockstep::emulator::rounded(lockstep::emulator::Operation::operation, \
                              lockstep::emulator::Rounding::mode, __VA_ARGS__)

#define LOCKSTEP_ARITHMETIC(mode, T, stem, fma)                                          \
  inline T stem##add_##mode(T a, T b) { return LOCKSTEP_ROUNDED(add, mode, a, b); }      \
  inline T stem##sub_##mode(T a, T b) { return LOCKSTEP_ROUNDED(add, mode, a, -b); }     \
  inline T stem##mul_##mode(T a, T b) { return LOCKSTEP_ROUNDED(multiply, mode, a, b); } \
  inline T stem##div_##mode(T a, T b) { return LOCKSTEP_ROUNDED(divide, mode, a, b); }   \
  inline T stem##rcp_##mode(T a) { return stem##div_##mode(1, a); }                      \
  inline T stem##sqrt_##mode(T a) { return LOCKSTEP_ROUNDED(square_root, mode, a); }     \
  inline T fma##_##mode(T a, T b, T c) { return LOCKSTEP_ROUNDED(multiply_add, mode, a, b, c); }
LOCKSTEP_FOR_ROUNDINGS(LOCKSTEP_ARITHMETIC, float, __f, __fmaf)
LOCKSTEP_FOR_ROUNDINGS(LOCKSTEP_ARITHMETIC, double, __d, __fma)
#undef LOCKSTEP_ARITHMETIC
#undef LOCKSTEP_ROUNDED

#define LOCKSTEP_TO_REAL(mode, Real, name, From)                                 \
  inline Real __##name##2##Real##_##mode(From x) {                               \
    return lockstep::emulator::to_##Real(x, lockstep::emulator::Rounding::mode); \
  }
#define LOCKSTEP_CONVERSIONS(mode, Real, name, Integer)                                    \
  LOCKSTEP_TO_REAL(mode, Real, name, Integer)                                              \
  inline Integer __##Real##2##name##_##mode(Real x) {                                      \
    return lockstep::emulator::to_integer<Integer>(x, lockstep::emulator::Rounding::mode); \
  }
#define LOCKSTEP_ALL_CONVERSIONS(mode, Real)       \
  LOCKSTEP_CONVERSIONS(mode, Real, int, int)       \
  LOCKSTEP_CONVERSIONS(mode, Real, uint, unsigned) \
  LOCKSTEP_CONVERSIONS(mode, Real, ll, long long)  \
  LOCKSTEP_CONVERSIONS(mode, Real, ull, unsigned long long)
LOCKSTEP_FOR_ROUNDINGS(LOCKSTEP_ALL_CONVERSIONS, float)
LOCKSTEP_FOR_ROUNDINGS(LOCKSTEP_ALL_CONVERSIONS, double)
LOCKSTEP_FOR_ROUNDINGS(LOCKSTEP_TO_REAL, float, double, double)
#undef LOCKSTEP_ALL_CONVERSIONS
#undef LOCKSTEP_CONVERSIONS
#undef LOCKSTEP_TO_REAL

inline float __frsqrt_rn(float x) {
  return lockstep::emulator::canonical(static_cast<float>(1 / __builtin_sqrtl(x)));
}

inline float __saturatef(float x) { return lockstep::emulator::saturated(x); }

inline int __float_as_int(float x) { return std::bit_cast<int>(x); }
inline unsigned __float_as_uint(float x) { return std::bit_cast<unsigned>(x); }
inline float __int_as_float(int x) { return std::bit_cast<float>(x); }
inline float __uint_as_float(unsigned x) { return std::bit_cast<float>(x); }
inline long long __double_as_longlong(double x) { return std::bit_cast<long long>(x); }
inline double __longlong_as_double(long long x) { return std::bit_cast<double>(x); }
inline int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }

inline double __hiloint2double(int high, int low) {
  return std::bit_cast<double>(
      lockstep::emulator::join(static_cast<unsigned>(low), static_cast<unsigned>(high)));
}

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
