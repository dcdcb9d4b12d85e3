#include "oracles/reals.hpp"

#include <cmath>
#include <cstring>
#include <limits>

#include "oracles/tolerances.hpp"

namespace lockstep::oracles {
namespace {

// It holds any double's place among the doubles exactly, and no difference overflows it.
using Wide = long double;
static_assert(std::numeric_limits<Wide>::digits >= 64);

struct Format {
  int fraction_bits, least_exponent;
};

Format format_of(Precision precision, std::size_t element_bytes) {
  if (precision == Precision::half) {
    return {10, -14};
  }
  if (precision == Precision::bfloat16) {
    return {7, -126};
  }
  return precision == Precision::single || element_bytes == sizeof(float) ? Format{23, -126}
                                                                          : Format{52, -1022};
}

// The format's steps from zero to a finite value; a fraction if it lies between two of them.
Wide place_of(double value, Format format) {
  const int exponent =
      value == 0 ? format.least_exponent : std::max(std::ilogb(value), format.least_exponent);
  const Wide place =
      std::ldexp(static_cast<Wide>(exponent - format.least_exponent), format.fraction_bits) +
      std::ldexp(static_cast<Wide>(std::abs(value)), format.fraction_bits - exponent);
  return value < 0 ? -place : place;
}

// In the tolerance's own unit.
Wide error_of(const RealPair& pair, const Tolerance& tolerance) {
  if (!tolerance.counts_ulps()) {
    return std::abs(static_cast<Wide>(pair.actual) - pair.reference);
  }
  const Format format = format_of(tolerance.precision(), pair.element_bytes);
  return std::abs(place_of(pair.actual, format) - place_of(pair.reference, format));
}

Wide bound_of(const RealPair& pair, const Tolerance& tolerance) {
  return tolerance.absolute() + tolerance.relative() * static_cast<Wide>(std::abs(pair.reference));
}

bool are_finite(const RealPair& pair) {
  return std::isfinite(pair.reference) && std::isfinite(pair.actual);
}

template <class Real>
double load(const std::byte* element) {
  Real value{};
  std::memcpy(&value, element, sizeof value);
  return value;
}

}  // namespace

double real_at(const Stage& stage, std::size_t index) {
  const std::byte* element = &stage.bytes[index * stage.element_bytes];
  return stage.element_bytes == sizeof(float) ? load<float>(element) : load<double>(element);
}

bool are_within(const RealPair& pair, const Tolerance& tolerance) {
  if (pair.actual == pair.reference || (std::isnan(pair.actual) && std::isnan(pair.reference))) {
    return true;
  }
  return are_finite(pair) && error_of(pair, tolerance) <= bound_of(pair, tolerance);
}

std::string excess_text(const RealPair& pair, const std::optional<Tolerance>& tolerance) {
  const Tolerance measure = tolerance.value_or(Tolerance::ulps(0));
  const std::string allowed =
      tolerance ? "the tolerance is " + text_of(measure) : "the stage has no tolerance";
  if (!are_finite(pair)) {
    return fmt::format(
        "{} matches only its like, and {}",
        std::isnan(pair.reference) || std::isnan(pair.actual) ? "a NaN" : "an infinity", allowed);
  }
  const auto error = static_cast<double>(error_of(pair, measure));
  return measure.counts_ulps()
             ? fmt::format("off by {}, and {}", ulps_text(error, measure.precision()), allowed)
             : fmt::format("off by {:.6g}, and {}, which is {:.6g} here", error, allowed,
                           static_cast<double>(bound_of(pair, measure)));
}

}  // namespace lockstep::oracles
