#pragma once

#include "gpu/scan/entropy.hpp"
#include "gpu/scan/magnitude.hpp"

namespace lockstep::scan {

inline constexpr std::int64_t spectral_one = 1 << 30;

// One of the low five bits, if the byte has a class, and the sixth if it is of a wide character.
LOCKSTEP_INLINE std::uint8_t byte_class(const Text& text, Offset at) {
  enum : std::uint8_t { digit = 1, letter = 2, blank = 4, mark = 8, other = 16, wide_bit = 32 };
  const unsigned byte = text.bytes[at];
  if (byte < 0x80) {
    const ByteSets sets = text.tables->sets[byte];
    if ((sets & set::word_byte) != 0) {
      return (sets & set::digit) != 0 ? digit : letter;
    }
    if ((sets & set::blank) != 0) {
      return blank;
    }
    return byte > ' ' && byte < 0x7F ? mark : other;
  }
  const Decoded wide = text.wide_around(at);
  const char32_t value = wide.code_point;
  if (wide.bytes == 0) {
    return other;
  }
  if (text.is_letter(wide) || value - 0x300 < 0x70 || value - 0x1AB0 < 0x50 ||
      value - 0x1DC0 < 0x40 || value - 0x20D0 < 0x30 || value - 0xFE20 < 0x10) {
    return letter | wide_bit;
  }
  if (is_tail(byte)) {
    return wide_bit;
  }
  if (is_among(text.tables->numeric, value)) {
    return digit | wide_bit;
  }
  return (is_among(text.tables->white_space, value) ? blank : mark) | wide_bit;
}

// Finds the bytes at which a text's make-up changes.
class ChangeDetector {
 public:
  // Takes the next byte. Returns the step that is now known to be a change point, or -1.
  LOCKSTEP_INLINE int step(unsigned classes, std::int64_t entropy) {
    if (classes % 32 != 0) {
      const std::int32_t fast_gain = fast_rate_.next();
      const std::int32_t slow_gain = slow_rate_.next();
      for (unsigned index = 0; index < 5; ++index) {
        const std::int32_t sample = (classes >> index & 1) != 0 ? spectral_one : 0;
        fast_[index] += mul(fast_gain, sample - fast_[index]);
        slow_[index] += mul(slow_gain, sample - slow_[index]);
      }
    }
    base_ += mul(base_rate_.next(), static_cast<std::int32_t>(entropy - base_));
    const std::int64_t change = distance(fast_, slow_) + 2 * std::abs(entropy - base_);
    if (++step_ == 0) {
      mean_ = change;
      deviation_ = change / 2 + spectral_one / 100;
      return -1;
    }
    const std::int64_t limit = 3 * std::max({deviation_, mean_ / 80, std::int64_t{1074}});
    const std::int64_t gap =
        step_ < 32 ? change - mean_ : std::clamp(change - mean_, -limit, limit);
    mean_ += gap / 50;
    deviation_ += (std::abs(gap) - deviation_) / 50;
    return step_ < 32 ? -1 : decide(change);
  }

 private:
  using Averages = std::array<std::int32_t, 5>;

  static LOCKSTEP_INLINE std::int32_t mul(std::int32_t a, std::int32_t b) {
    return static_cast<std::int32_t>(std::int64_t{a} * b >> 30);
  }

  // The bias-corrected gain of a moving average, which settles after a while.
  struct Rate {
    LOCKSTEP_INLINE std::int32_t next() {
      if (const std::int32_t growth = mul(rate, static_cast<std::int32_t>(spectral_one - weight));
          growth != 0) {
        weight += growth;
        gain = static_cast<std::int32_t>(rate * spectral_one / weight);
      }
      return gain;
    }

    std::int32_t rate, weight = 0, gain = 0;
  };

  static LOCKSTEP_INLINE std::int64_t distance(const Averages& a, const Averages& b) {
    std::uint64_t sum = 0;
    for (unsigned index = 0; index < 5; ++index) {
      sum += std::int64_t{a[index] - b[index]} * (a[index] - b[index]);
    }
    return isqrt(sum);
  }

  LOCKSTEP_INLINE int decide(std::int64_t change) {
    const std::int64_t bar = mean_ + std::max(4 * deviation_, mean_ / 20);
    const bool is_spaced = step_ - last_ >= 4;
    if (is_armed_ && is_spaced && change > bar) {
      is_armed_ = false;
      is_away_ = true;
      before_ = slow_;
      sum_ = count_ = run_ = 0;
      return last_ = step_;
    }
    is_armed_ = is_armed_ || 2 * change < bar;
    if (!is_away_) {
      return -1;
    }
    const std::int64_t away = distance(fast_, before_);
    sum_ += away;
    run_ = 2 * away * ++count_ < sum_ ? run_ + 1 : 0;
    if (run_ < 12 || !is_spaced) {
      return -1;
    }
    is_armed_ = true;
    is_away_ = false;
    return last_ = std::max(step_ - 11, last_ + 4);
  }

  Rate fast_rate_{126167990}, slow_rate_{8355925}, base_rate_{8589935};
  Averages fast_{}, slow_{}, before_{};
  std::int32_t base_ = 0;
  std::int64_t mean_ = 0, deviation_ = 0, sum_ = 0;
  int step_ = -1, last_ = -4, count_ = 0, run_ = 0;
  bool is_armed_ = true, is_away_ = false;
};

}  // namespace lockstep::scan
