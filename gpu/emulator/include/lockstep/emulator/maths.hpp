// CUDA's maths functions that the C library lacks, and the fast intrinsics. A card approximates
// these, and here they are as exact as the host can make them.
#pragma once

#include <lockstep/emulator/c_library.hpp>
#include <lockstep/emulator/special_functions.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's names
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type

// These are templates so that they give way to a newer C library's, or to a file's own.
#define LOCKSTEP_FUNCTION(T, name, result, ...) \
  template <class = void>                       \
  T name(__VA_ARGS__) {                         \
    return static_cast<T>(result);              \
  }

#define LOCKSTEP_FUNCTIONS(T, f)                                                                   \
  LOCKSTEP_FUNCTION(T, rsqrt##f, 1 / sqrtl(x), T x)                                                \
  LOCKSTEP_FUNCTION(T, rcbrt##f, 1 / cbrtl(x), T x)                                                \
  LOCKSTEP_FUNCTION(T, sinpi##f, lockstep::emulator::sin_pi(x), T x)                               \
  LOCKSTEP_FUNCTION(T, cospi##f, lockstep::emulator::cos_pi(x), T x)                               \
  LOCKSTEP_FUNCTION(T, erfinv##f, lockstep::emulator::inverse_erf(x), T x)                         \
  LOCKSTEP_FUNCTION(T, erfcinv##f, lockstep::emulator::inverse_erfc(x), T x)                       \
  LOCKSTEP_FUNCTION(T, erfcx##f, lockstep::emulator::scaled_erfc(x), T x)                          \
  LOCKSTEP_FUNCTION(T, normcdf##f, erfcl(-x / sqrtl(2)) / 2, T x)                                  \
  LOCKSTEP_FUNCTION(T, normcdfinv##f, -sqrtl(2) * lockstep::emulator::inverse_erfc(2.0L * x), T x) \
  LOCKSTEP_FUNCTION(T, rhypot##f, 1 / hypotl(x, y), T x, T y)                                      \
  LOCKSTEP_FUNCTION(T, norm3d##f, hypotl(hypotl(x, y), z), T x, T y, T z)                          \
  LOCKSTEP_FUNCTION(T, rnorm3d##f, 1 / hypotl(hypotl(x, y), z), T x, T y, T z)                     \
  LOCKSTEP_FUNCTION(T, norm4d##f, hypotl(hypotl(x, y), hypotl(z, w)), T x, T y, T z, T w)          \
  LOCKSTEP_FUNCTION(T, rnorm4d##f, 1 / hypotl(hypotl(x, y), hypotl(z, w)), T x, T y, T z, T w)     \
  template <class = void>                                                                          \
  void sincospi##f(T x, T* sine, T* cosine) {                                                      \
    *sine = sinpi##f(x);                                                                           \
    *cosine = cospi##f(x);                                                                         \
  }

LOCKSTEP_FUNCTIONS(double, )
LOCKSTEP_FUNCTIONS(float, )
LOCKSTEP_FUNCTIONS(float, f)
LOCKSTEP_FUNCTION(float, fdividef, x / y, float x, float y)
#undef LOCKSTEP_FUNCTIONS
#undef LOCKSTEP_FUNCTION

// NOLINTEND(bugprone-macro-parentheses)

inline float exp10(float x) { return exp10f(x); }
inline void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc declares, and hides,
// these
inline float __expf(float x) noexcept { return expf(x); }
inline float __exp10f(float x) noexcept { return exp10f(x); }
inline float __logf(float x) noexcept { return logf(x); }
inline float __log2f(float x) noexcept { return log2f(x); }
inline float __log10f(float x) noexcept { return log10f(x); }
inline float __sinf(float x) noexcept { return sinf(x); }
inline float __cosf(float x) noexcept { return cosf(x); }
inline float __tanf(float x) noexcept { return tanf(x); }
inline float __tanhf(float x) noexcept { return tanhf(x); }
inline void __sincosf(float x, float* sine, float* cosine) noexcept { sincosf(x, sine, cosine); }

// A card goes through the logarithm, so a negative base gives a NaN.
inline float __powf(float x, float y) noexcept {
  return static_cast<float>(exp2(y * log2(static_cast<double>(x))));
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// A card multiplies by the reciprocal, which is zero for so large a divisor.
inline float __fdividef(float x, float y) {
  return fabsf(y) > 0x1p126F ? x * copysignf(0, y) : x / y;
}

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
