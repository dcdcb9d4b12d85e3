#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>

namespace lockstep {
namespace detail {

inline constexpr std::uint64_t real_steps = std::uint64_t{1} << 53;

// Explicit fused multiply-adds round alike everywhere, whatever a compiler would contract.
template <std::floating_point Real>
Real real_at(std::uint64_t step, Real low, Real high) {
  const double part = static_cast<double>(step) / static_cast<double>(real_steps);
  const auto from = static_cast<double>(low);
  const auto to = static_cast<double>(high);
  const double value = std::fma(part, to, std::fma(-part, from, from));
  return static_cast<Real>(value < from ? from : std::fmin(value, to));
}

}  // namespace detail

// SplitMix64. The standard distributions differ between libraries; these numbers never do.
class Random {
 public:
  explicit constexpr Random(std::uint64_t seed) : state_(seed) {}

  // One of many independent sequences under the same seed.
  constexpr Random(std::uint64_t seed, std::uint64_t sequence)
      : state_(Random(Random(seed).next() + sequence).next()) {}

  constexpr std::uint64_t next() {
    state_ += 0x9E3779B97F4A7C15;
    std::uint64_t mixed = state_;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
    return mixed ^ (mixed >> 31);
  }

  // A number in [0, bound).
  constexpr std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>((static_cast<__uint128_t>(next()) * bound) >> 64);
  }

  // A number in [low, high], evenly spread. Both must be finite.
  template <std::floating_point Real>
  Real real(Real low, Real high) {
    return detail::real_at(below(detail::real_steps), low, high);
  }

 private:
  std::uint64_t state_;
};

}  // namespace lockstep
