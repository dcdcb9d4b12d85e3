// Exactly rounded arithmetic. It is in the emulator's library, where no compiler fuses it with a
// kernel's own operations.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

#pragma GCC visibility push(default)
namespace lockstep::emulator {

// By CUDA's suffixes: to nearest even, towards zero, up and down.
enum class Rounding : std::uint8_t { rn, rz, ru, rd };

#define LOCKSTEP_FOR_ROUNDINGS(DEFINE, ...) \
  DEFINE(rn, __VA_ARGS__) DEFINE(rz, __VA_ARGS__) DEFINE(ru, __VA_ARGS__) DEFINE(rd, __VA_ARGS__)

enum class Operation : std::uint8_t { add, multiply, divide, square_root, multiply_add };

float rounded(Operation operation, Rounding rounding, float a, float b = 0, float c = 0);
double rounded(Operation operation, Rounding rounding, double a, double b = 0, double c = 0);

// A long double holds every value of every type that a card has.
float to_float(long double value, Rounding rounding);
double to_double(long double value, Rounding rounding);
long double to_whole(long double value, Rounding rounding);

// The 16-bit formats, by their bits of fraction.
enum class Format : std::uint8_t { half = 10, bfloat16 = 7 };

std::uint16_t narrow(Format format, long double value, Rounding rounding = Rounding::rn);
float widen(Format format, std::uint16_t bits);
// a * b + c, close enough that narrowing it gives what narrowing the exact value would.
double multiply_add_to_narrow(float a, float b, float c);

}  // namespace lockstep::emulator
#pragma GCC visibility pop

namespace lockstep::emulator {

// A card's single-precision instructions give one NaN, whatever went in.
inline float canonical(float x) {
  return __builtin_isnan(x) ? std::bit_cast<float>(0x7FFFFFFF) : x;
}
inline double canonical(double x) { return x; }

// Clamps to [+0, 1], and gives 0 for a NaN.
template <class T>
T saturated(T x) {
  if (x > 1) {
    return 1;
  }
  return x > 0 ? x : 0;
}

// Saturates. A NaN gives 0, or just the top bit if either type has 64 bits.
template <class Integer, class Real>
Integer to_integer(Real x, Rounding rounding) {
  using Limits = std::numeric_limits<Integer>;
  if (__builtin_isnan(x)) {
    const bool is_wide = sizeof(Integer) == 8 || sizeof(Real) == 8;
    return static_cast<Integer>(is_wide ? 1ULL << (8 * sizeof(Integer) - 1) : 0);
  }
  const long double whole = to_whole(x, rounding);
  if (whole <= Limits::min()) {
    return Limits::min();
  }
  return whole >= Limits::max() ? Limits::max() : static_cast<Integer>(whole);
}

}  // namespace lockstep::emulator
