#include <cmath>
#include <numbers>

#include <lockstep/emulator/special_functions.hpp>

namespace lockstep::emulator {
namespace {

constexpr long double pi = std::numbers::pi_v<long double>;
constexpr long double erf_slope_at_zero = 2 * std::numbers::inv_sqrtpi_v<long double>;
constexpr int newton_steps = 8;

// Solves erf(root) = x by Newton's method.
long double central_root(long double x) {
  long double root = x;
  for (int step = 0; step < newton_steps && x != 0; ++step) {
    root -= (std::erf(root) - x) * std::exp(root * root) / erf_slope_at_zero;
  }
  return root;
}

// Solves log(erfc(root)) = log(x) likewise, from above.
long double tail_root(long double x) {
  long double root = std::sqrt(-std::log(x));
  for (int step = 0; step < newton_steps && std::isfinite(root); ++step) {
    root += std::log(std::erfc(root) / x) * scaled_erfc(root) / erf_slope_at_zero;
  }
  return root;
}

}  // namespace

// Both reduce exactly, so that they are exactly zero where they should be.
long double sin_pi(long double x) {
  const long double turn = std::remainder(x, 2.0L);
  const long double size = std::abs(turn);
  if (size == 0 || size == 1) {
    return std::copysign(0.0L, x);
  }
  return std::copysign(std::sin(pi * std::fmin(size, 1 - size)), turn);
}

long double cos_pi(long double x) {
  const long double size = std::abs(std::remainder(x, 2.0L));
  return std::sin(pi * (0.5L - size));
}

long double inverse_erf(long double x) {
  return std::abs(x) <= 0.5L ? central_root(x) : std::copysign(tail_root(1 - std::abs(x)), x);
}

long double inverse_erfc(long double x) {
  if (std::abs(1 - x) <= 0.5L) {
    return central_root(1 - x);
  }
  return x > 1 ? -tail_root(2 - x) : tail_root(x);
}

long double scaled_erfc(long double x) {
  if (x < 100) {
    return std::exp(x * x) * std::erfc(x);
  }
  // The factors would leave the range, and here the asymptotic series is quick.
  long double series = 1;
  for (int odd = 11; odd > 0; odd -= 2) {
    series = 1 - series * odd / (2 * x * x);
  }
  return series * erf_slope_at_zero / (2 * x);
}

}  // namespace lockstep::emulator
