// The arithmetic of one cell, for the kernels and the host engine.
#pragma once

#include <algorithm>
#include <cstdlib>

#include <lockstep/trace_types.hpp>

#include "gpu/runtime/bits.hpp"

namespace lockstep::trace {

LOCKSTEP_INLINE Fixed saturated(std::int64_t value) {
  return static_cast<Fixed>(std::clamp<std::int64_t>(value, INT32_MIN, INT32_MAX));
}

LOCKSTEP_INLINE bool is_possible(const Window& window) {
  return window.errors <= window.count && window.sum_us <= std::uint64_t{window.count} * UINT32_MAX;
}

// Of a cell's events.
struct Level {
  static constexpr std::uint32_t no_rate = UINT32_MAX;

  [[nodiscard]] LOCKSTEP_INLINE bool is_empty() const { return rate == no_rate; }

  std::uint32_t mean_us, rate;
};

LOCKSTEP_INLINE Level level_of(const Window& window) {
  if (window.count == 0) {
    return {0, Level::no_rate};
  }
  const std::uint64_t rate =
      window.errors == 0 ? 0 : std::uint64_t{window.errors} * fixed_one / window.count;
  return {static_cast<std::uint32_t>(window.sum_us / window.count),
          static_cast<std::uint32_t>(rate)};
}

struct Baseline {
  std::int64_t mean_us, rate, unit_us;
};

LOCKSTEP_INLINE Baseline stated_baseline(const Contract& contract) {
  return {contract.baseline_us, contract.baseline_err, contract.unit_us};
}

// median(key) gives that of key(level) over an entity's cells with events.
template <class Median>
LOCKSTEP_INLINE Baseline learned_baseline(const Median& median) {
  const std::uint32_t mean_us = median([](Level level) { return level.mean_us; });
  const std::uint32_t rate = median([](Level level) { return level.rate; });
  const std::int64_t spread_us = median([=](Level level) {
    return static_cast<std::uint32_t>(std::abs(std::int64_t{level.mean_us} - mean_us));
  });
  return {mean_us, rate, std::max({2 * spread_us, std::int64_t{mean_us / 16}, std::int64_t{1}})};
}

struct Residual {
  Fixed latency, errors;
};

LOCKSTEP_INLINE Residual residual_of(const Contract& contract, const Baseline& baseline,
                                     Level level) {
  if (level.is_empty() && contract.empty_is_normal) {
    return {};
  }
  return {saturated((level.mean_us - baseline.mean_us) * fixed_one / baseline.unit_us),
          saturated((level.is_empty() ? 0 : level.rate) - baseline.rate)};
}

LOCKSTEP_INLINE Fixed norm_of(const Contract& contract, Residual residual) {
  const auto size = [](std::int64_t value) {
    return std::int64_t{saturated(value < 0 ? -value : value)};
  };
  return saturated(size(residual.latency) +
                   saturated(contract.error_weight * size(residual.errors)));
}

// It lies between the two, which are not negative, so nothing saturates. Halves round to even.
LOCKSTEP_INLINE Fixed next_drift(Fixed alpha, Fixed drift, Fixed norm) {
  const std::int64_t product = std::int64_t{alpha} * (norm - drift);
  return drift + static_cast<Fixed>((product + 32767 + (product >> 16 & 1)) >> 16);
}

// A cell, and those of its entity before it.
struct Past {
  [[nodiscard]] LOCKSTEP_INLINE Fixed norm(unsigned back = 0) const { return *(norms - back); }
  [[nodiscard]] LOCKSTEP_INLINE Fixed drift(unsigned back = 0) const { return *(drifts - back); }
  [[nodiscard]] LOCKSTEP_INLINE Fixed slew(unsigned back = 0) const {
    return back == window ? 0 : norm(back) - norm(back + 1);
  }
  // Not max(x, -x): for sm_90, CUDA 13.0 drops the sign when it joins that to another max.
  [[nodiscard]] LOCKSTEP_INLINE Fixed jump(unsigned back = 0) const { return std::abs(slew(back)); }

  const Fixed *norms, *drifts;  // at the cell
  std::uint32_t window;
};

LOCKSTEP_INLINE bool is_ramp(const Past& past, unsigned length) {
  unsigned rising = 1;
  while (rising < length && rising <= past.window && past.drift(rising) < past.drift(rising - 1)) {
    ++rising;
  }
  return rising == length;
}

LOCKSTEP_INLINE bool is_plateau(const Past& past, const Thresholds& limits) {
  unsigned flat = 0;
  while (flat < limits.plateau_len && flat <= past.window &&
         past.norm(flat) >= limits.plateau_min && past.jump(flat) <= limits.plateau_slew) {
    ++flat;
  }
  return flat == limits.plateau_len;
}

LOCKSTEP_INLINE bool oscillates(const Past& past, const Thresholds& limits) {
  if (limits.osc_len - 1 > past.window) {
    return false;
  }
  unsigned flips = 0;
  Fixed last = 0;
  for (unsigned back = 0; back < limits.osc_len; ++back) {
    const Fixed slew = past.slew(back);
    flips += std::int64_t{slew} * last < 0 ? 1 : 0;
    last = slew == 0 ? last : slew;
  }
  return flips >= limits.osc_flips;
}

LOCKSTEP_INLINE bool spreads(const Past& past, const Thresholds& limits) {
  if (limits.spread_len - 1 > past.window) {
    return false;
  }
  Fixed least = past.norm();
  Fixed most = least;
  for (unsigned back = 1; back < limits.spread_len; ++back) {
    least = std::min(least, past.norm(back));
    most = std::max(most, past.norm(back));
  }
  return most - least > limits.spread;
}

inline constexpr unsigned clean_motif = 1U << 14, transient_motif = 1U << 15;

// Bit m is motif m.
LOCKSTEP_INLINE unsigned motifs_of(const Past& past, Residual residual, const Thresholds& limits,
                                   Fixed noise_gate) {
  const auto bit = [](unsigned motif, auto... holds) {
    return (static_cast<unsigned>(holds) & ...) << motif;
  };
  const Fixed norm = past.norm();
  const Fixed drift = past.drift();
  const Fixed jump = past.jump();
  const bool has_errors = residual.errors > 0;
  unsigned fired =
      bit(0, norm > limits.spike) | bit(1, drift > limits.sustain) | bit(3, jump > limits.shock) |
      bit(4, is_plateau(past, limits)) | bit(7, residual.errors > limits.burst) |
      bit(8, residual.latency > limits.couple_lat, residual.errors > limits.couple_err) |
      bit(10, norm > limits.spike, has_errors) | bit(11, drift > limits.fanout, has_errors) |
      bit(12, spreads(past, limits));
  if (norm >= noise_gate) {
    fired |= bit(2, is_ramp(past, limits.ramp_len)) | bit(5, oscillates(past, limits)) |
             bit(9, drift > 0, std::int64_t{norm} * fixed_one > std::int64_t{limits.ratio} * drift);
  }
  if (past.window > 0) {
    fired |= bit(6, past.norm(1) < limits.band_low, norm > limits.band_high) |
             bit(13, drift<past.drift(1), norm> limits.recovery) |
             bit(15, norm > limits.transient, past.norm(1) <= limits.clean);
  }
  return fired | bit(14, fired == 0, std::max({norm, drift, jump}) <= limits.clean);
}

}  // namespace lockstep::trace
