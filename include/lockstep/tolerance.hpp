// How far a floating-point stage may be from the reference. docs/floating-point.md has the rules.
#pragma once

#include <cstdint>
#include <limits>

#include <lockstep/error.hpp>

namespace lockstep {

// The type whose ULPs count, for values that were widened from it to make a stage.
enum class Precision : std::uint8_t { of_stage, half, bfloat16, single };

// Bounds that are negative or not finite are an InputError.
class Tolerance {
 public:
  // At most `count` steps from one representable value to the next.
  static Tolerance ulps(double count, Precision precision = Precision::of_stage) {
    Tolerance tolerance;
    tolerance.counts_ulps_ = true;
    tolerance.precision_ = precision;
    tolerance.absolute_ = checked(count);
    return tolerance;
  }

  // |value - reference| <= absolute + relative * |reference|
  static Tolerance within(double absolute, double relative) {
    Tolerance tolerance;
    tolerance.absolute_ = checked(absolute);
    tolerance.relative_ = checked(relative);
    return tolerance;
  }

  [[nodiscard]] bool counts_ulps() const { return counts_ulps_; }
  [[nodiscard]] Precision precision() const { return precision_; }
  [[nodiscard]] double absolute() const { return absolute_; }  // in ULPs, if it counts them
  [[nodiscard]] double relative() const { return relative_; }

  bool operator==(const Tolerance&) const = default;

 private:
  Tolerance() = default;

  static double checked(double bound) {
    if (bound >= 0 && bound <= std::numeric_limits<double>::max()) {
      return bound;
    }
    throw InputError("a tolerance must be finite and not negative");
  }

  bool counts_ulps_ = false;
  Precision precision_ = Precision::of_stage;
  double absolute_ = 0;
  double relative_ = 0;
};

}  // namespace lockstep
