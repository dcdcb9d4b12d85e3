// The functions that a card only approximates. Each row has a name, the bits of precision, the
// range of x and y, the error allowed in ULPs and absolutely, the call, and the exact value. The
// call sees the operands as doubles (x), floats (fx), halves (hx) and bfloat16 (bx).
#pragma once

#include <lockstep/stream.hpp>

// clang-format off
#define LOCKSTEP_EXTRA_FUNCTIONS(ROW, f, bits, a, b) \
  ROW(rsqrt##f, bits, 0.01, 1e4, 2, 0, rsqrt##f(a), 1 / std::sqrt(x)) \
  ROW(rcbrt##f, bits, -100, 100, 2, 0, rcbrt##f(a), 1 / std::cbrt(x)) \
  ROW(sinpi##f, bits, -5, 5, 2, 1e-17, sinpi##f(a), std::sin(pi * x)) \
  ROW(cospi##f, bits, -5, 5, 2, 1e-17, cospi##f(a), std::cos(pi * x)) \
  ROW(erfinv##f, bits, -0.999, 0.999, 5, 0, erfinv##f(a), solve(erfl, x)) \
  ROW(erfcinv##f, bits, 1e-6, 1.99, 6, 1e-18, erfcinv##f(a), -solve([](auto t) { return std::erfc(-t); }, x)) \
  ROW(erfcx##f, bits, -3, 105, 4, 0, erfcx##f(a), std::exp(x * x) * std::erfc(x)) \
  ROW(normcdf##f, bits, -8, 8, 5, 0, normcdf##f(a), normal_share(x)) \
  ROW(normcdfinv##f, bits, 1e-6, 0.99, 8, 1e-18, normcdfinv##f(a), solve(normal_share, x)) \
  ROW(rhypot##f, bits, -9, 9, 2, 0, rhypot##f(a, b), 1 / std::sqrt(x * x + y * y)) \
  ROW(norm3d##f, bits, -9, 9, 3, 0, norm3d##f(a, b, 2), std::sqrt(x * x + y * y + 4)) \
  ROW(rnorm3d##f, bits, -9, 9, 2, 0, rnorm3d##f(a, b, 2), 1 / std::sqrt(x * x + y * y + 4)) \
  ROW(norm4d##f, bits, -9, 9, 3, 0, norm4d##f(a, b, 2, 3), std::sqrt(x * x + y * y + 13)) \
  ROW(rnorm4d##f, bits, -9, 9, 2, 0, rnorm4d##f(a, b, 2, 3), 1 / std::sqrt(x * x + y * y + 13)) \
  ROW(sincos##f, bits, -9, 9, 2, 0, ONE_OF_TWO(sincos##f, a), y < 0 ? std::sin(x) : std::cos(x)) \
  ROW(sincospi##f, bits, -5, 5, 2, 1e-17, ONE_OF_TWO(sincospi##f, a), y < 0 ? std::sin(pi * x) : std::cos(pi * x))

#define LOCKSTEP_HALF_FUNCTION(ROW, name, low, high, exact) \
  ROW(h##name, 11, low, high, 1, 0x1p-24, __half2float(h##name(hx)), exact) \
  ROW(bfloat16_##name, 8, low, high, 1, 0x1p-20, __bfloat162float(h##name(bx)), exact)

#define LOCKSTEP_APPROXIMATIONS(ROW) \
  LOCKSTEP_EXTRA_FUNCTIONS(ROW, f, 24, fx, fy) \
  LOCKSTEP_EXTRA_FUNCTIONS(ROW, , 53, x, y) \
  ROW(fast_expf, 24, -10, 10, 13, 0, __expf(fx), std::exp(x)) \
  ROW(fast_exp10f, 24, -4, 4, 13, 0, __exp10f(fx), std::pow(10.0L, x)) \
  ROW(fast_logf, 24, 0.1, 50, 3, 3.6e-7, __logf(fx), std::log(x)) \
  ROW(fast_log2f, 24, 0.1, 50, 2, 0x1p-22, __log2f(fx), std::log2(x)) \
  ROW(fast_log10f, 24, 0.1, 50, 3, 0x1p-24, __log10f(fx), std::log10(x)) \
  ROW(fast_sinf, 24, -3.14, 3.14, 0, 4.2e-7, __sinf(fx), std::sin(x)) \
  ROW(fast_cosf, 24, -3.14, 3.14, 0, 4.2e-7, __cosf(fx), std::cos(x)) \
  ROW(fast_sincosf, 24, -3.14, 3.14, 0, 4.2e-7, ONE_OF_TWO(__sincosf, fx), y < 0 ? std::sin(x) : std::cos(x)) \
  ROW(fast_tanf, 24, -1, 1, 2, 2e-6, __tanf(fx), std::tan(x)) \
  ROW(fast_powf, 24, 0.5, 3, 24, 0, __powf(fx, fy), std::pow(x, y)) \
  ROW(fast_fdividef, 24, -100, 100, 2, 0, __fdividef(fx, fy), x / y) \
  ROW(fdividef, 24, -100, 100, 2, 0, fdividef(fx, fy), x / y) \
  LOCKSTEP_HALF_FUNCTION(ROW, sqrt, 0.01, 900, std::sqrt(x)) \
  LOCKSTEP_HALF_FUNCTION(ROW, rsqrt, 0.01, 900, 1 / std::sqrt(x)) \
  LOCKSTEP_HALF_FUNCTION(ROW, rcp, 0.01, 900, 1 / x) \
  LOCKSTEP_HALF_FUNCTION(ROW, exp, -9, 9, std::exp(x)) \
  LOCKSTEP_HALF_FUNCTION(ROW, exp2, -9, 9, std::exp2(x)) \
  LOCKSTEP_HALF_FUNCTION(ROW, exp10, -4, 4, std::pow(10.0L, x)) \
  LOCKSTEP_HALF_FUNCTION(ROW, log, 0.01, 90, std::log(x)) \
  LOCKSTEP_HALF_FUNCTION(ROW, log2, 0.01, 90, std::log2(x)) \
  LOCKSTEP_HALF_FUNCTION(ROW, log10, 0.01, 90, std::log10(x)) \
  LOCKSTEP_HALF_FUNCTION(ROW, sin, -6, 6, std::sin(x)) \
  LOCKSTEP_HALF_FUNCTION(ROW, cos, -6, 6, std::cos(x))
// clang-format on

namespace lockstep::tests {

inline constexpr unsigned approximation_points = 256;

struct ApproximationKernels {
  static constexpr const char* library = "lockstep_test_kernels";

  // `operands` has x and y for each point.
  void (*run)(gpu::Stream&, unsigned row, const double* operands, double* results);
};

}  // namespace lockstep::tests
