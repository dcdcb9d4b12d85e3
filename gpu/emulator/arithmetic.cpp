#include <lockstep/emulator/arithmetic.hpp>

#include <algorithm>
#include <array>
#include <cfenv>
#include <cmath>

namespace lockstep::emulator {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64);

// `compute` must read volatile operands, or the compiler may run it before the mode is set.
template <class T, class Compute>
T in_mode(Rounding rounding, Compute compute) {
  if (rounding == Rounding::rn) {
    return compute();
  }
  constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  std::fesetround(modes.at(static_cast<std::size_t>(rounding)));
  const volatile T result = compute();
  std::fesetround(FE_TONEAREST);
  return result;
}

template <class T>
T apply(Operation operation, Rounding rounding, T first, T b, T c) {
  const volatile T a = first;
  return canonical(in_mode<T>(rounding, [&]() -> T {
    switch (operation) {
      case Operation::add:
        return a + b;
      case Operation::multiply:
        return a * b;
      case Operation::divide:
        return a / b;
      case Operation::square_root:
        return std::sqrt(a);
      default:
        return std::fma(a, b, c);
    }
  }));
}

template <class T>
T convert(long double value, Rounding rounding) {
  const volatile long double held = value;
  return in_mode<T>(rounding, [&] { return static_cast<T>(held); });
}

struct Layout {
  explicit Layout(Format format)
      : fraction_bits(static_cast<int>(format)),
        least_exponent(2 - (1 << (14 - fraction_bits))),
        infinity(0x7FFF >> fraction_bits << fraction_bits) {}

  int fraction_bits, least_exponent, infinity;
};

}  // namespace

float rounded(Operation operation, Rounding rounding, float a, float b, float c) {
  return apply(operation, rounding, a, b, c);
}

double rounded(Operation operation, Rounding rounding, double a, double b, double c) {
  return apply(operation, rounding, a, b, c);
}

float to_float(long double value, Rounding rounding) { return convert<float>(value, rounding); }
double to_double(long double value, Rounding rounding) { return convert<double>(value, rounding); }

long double to_whole(long double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::rz:
      return std::trunc(value);
    case Rounding::ru:
      return std::ceil(value);
    case Rounding::rd:
      return std::floor(value);
    default:
      return std::rint(value);
  }
}

std::uint16_t narrow(Format format, long double value, Rounding rounding) {
  if (std::isnan(value)) {
    return 0x7FFF;
  }
  const auto [fraction_bits, least_exponent, infinity] = Layout(format);
  int magnitude = std::isinf(value) ? infinity : 0;
  if (std::isfinite(value) && value != 0) {
    const int exponent = std::max(std::ilogb(value), least_exponent);
    const long double steps = to_whole(std::ldexp(value, fraction_bits - exponent), rounding);
    // The leading bit, and any carry from rounding, add to the exponent.
    magnitude = ((exponent - least_exponent) << fraction_bits) + static_cast<int>(std::abs(steps));
    const bool shrinks =
        rounding == Rounding::rz || rounding == (value < 0 ? Rounding::ru : Rounding::rd);
    magnitude = std::min(magnitude, shrinks ? infinity - 1 : infinity);
  }
  return static_cast<std::uint16_t>((std::signbit(value) ? 0x8000 : 0) | magnitude);
}

float widen(Format format, std::uint16_t bits) {
  if (format == Format::bfloat16) {
    return std::bit_cast<float>(std::uint32_t{bits} << 16);
  }
  const std::uint32_t magnitude = bits & 0x7FFFU;
  if (magnitude > 0x7C00) {
    return canonical(NAN);
  }
  // The factor is the difference of the two biases, and suits subnormals too.
  const float size =
      magnitude == 0x7C00 ? INFINITY : std::bit_cast<float>(magnitude << 13) * 0x1p112F;
  return bits == magnitude ? size : -size;
}

// An inexact sum is rounded to odd, which a second rounding cannot mistake for a tie.
double multiply_add_to_narrow(float a, float b, float c) {
  const double product = static_cast<double>(a) * b;  // exact
  const double sum = product + c;
  const double part_of_c = sum - product;
  const double lost = (product - (sum - part_of_c)) + (c - part_of_c);
  if (!std::isfinite(sum) || lost == 0 || std::bit_cast<std::uint64_t>(sum) % 2 == 1) {
    return sum;
  }
  return std::nextafter(sum, std::copysign(HUGE_VAL, lost));
}

}  // namespace lockstep::emulator
