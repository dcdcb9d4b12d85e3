#pragma once

#include <algorithm>
#include <cmath>

#include <lockstep/scan_syntax.hpp>

#include "gpu/scan/tables.hpp"

namespace lockstep::scan {

inline constexpr std::int64_t magnitude_unit = 1 << 24;
inline constexpr unsigned magnitude_window = 32;

// About log2(value) * 2^32.
LOCKSTEP_INLINE std::int64_t lg(std::uint64_t value) {
  const int top = highest_bit(value);
  auto scaled = static_cast<std::uint32_t>(value << (63 - top) >> 32);
  std::uint32_t fraction = 0;
  for (int step = 0; step < 32; ++step) {
    const std::uint64_t square = std::uint64_t{scaled} * scaled;
    const auto bit = static_cast<std::uint32_t>(square >> 63);
    scaled = static_cast<std::uint32_t>(square >> (31 + bit));
    fraction = 2 * fraction + bit;
  }
  return std::int64_t{top} << 32 | fraction;
}

// The estimate is within one of the root, which is then exact on any machine.
template <class Wide>
LOCKSTEP_INLINE std::int64_t isqrt(Wide value) {
  auto root = static_cast<std::int64_t>(std::sqrt(static_cast<double>(value)));
  root -= Wide{root} * root > value ? 1 : 0;
  root += Wide{root + 1} * (root + 1) <= value ? 1 : 0;
  return root;
}

LOCKSTEP_INLINE bool meets(syntax::Threshold threshold, std::int64_t value, std::int64_t one) {
  return threshold.is_at_least ? 100 * value >= threshold.hundredths * one
                               : 100 * value <= threshold.hundredths * one;
}

// A number's first 18 digits, and the power of ten of the first.
class Leading {
 public:
  LOCKSTEP_INLINE void add_digit(unsigned digit, bool is_whole) {
    const bool has_begun = digits_ != 0 || digit != 0;
    power_ += (is_whole ? 1 : 0) - (has_begun ? 0 : 1);
    digits_ = digits_ < least ? digits_ * 10 + digit : digits_;
  }
  LOCKSTEP_INLINE void set_whole(std::uint64_t value, std::int64_t dropped_bits) {
    for (std::uint64_t rest = value; rest > 0; rest /= 10) {
      ++power_;
    }
    for (digits_ = value; digits_ >= 10 * least;) {
      digits_ /= 10;
    }
    extra_ = 5050445 * dropped_bits;
  }
  LOCKSTEP_INLINE void scale(std::int64_t power) { power_ += power; }

  // The magnitude is from this to a unit more.
  [[nodiscard]] LOCKSTEP_INLINE std::int64_t floor() const { return clamped(0); }
  [[nodiscard]] LOCKSTEP_INLINE std::int64_t magnitude() const {
    constexpr std::int64_t lg_of_least = 242548732960;
    constexpr std::int64_t lg_of_ten = 14267572527;
    std::uint64_t padded = digits_ == 0 ? least : digits_;
    const auto pad = [&](std::uint64_t power) {
      padded *= padded < 10 * least / power ? power : 1;
    };
    pad(10'000'000'000'000'000);
    pad(100'000'000);
    pad(10'000);
    pad(100);
    pad(10);
    return clamped((lg(padded) - lg_of_least) * magnitude_unit / lg_of_ten);
  }

 private:
  static constexpr std::uint64_t least = 100'000'000'000'000'000;

  [[nodiscard]] LOCKSTEP_INLINE std::int64_t clamped(std::int64_t fraction) const {
    const std::int64_t whole = std::clamp<std::int64_t>(power_, -2000, 2000) * magnitude_unit;
    return digits_ == 0 ? 0
                        : std::clamp(whole + fraction + extra_, -1000 * magnitude_unit,
                                     1000 * magnitude_unit);
  }

  std::uint64_t digits_ = 0;
  std::int64_t power_ = -1, extra_ = 0;
};

LOCKSTEP_RARE Leading read_radix(Text text, Offset at, Offset end, int digit_bits) {
  std::uint64_t value = 0;
  std::int64_t dropped = 0;
  for (; at < end; ++at) {
    const unsigned digit = text[at] % 16 + (text.is(set::letter, at) ? 9 : 0);
    for (int bit = text.is(set::hex, at) ? digit_bits : 0; bit-- > 0;) {
      dropped += static_cast<std::int64_t>(value >> 63);
      value = value >> 63 != 0 ? value : value * 2 + (digit >> bit & 1);
    }
  }
  Leading leading;
  leading.set_whole(value, dropped);
  return leading;
}

// A caller's lexer may call any bytes a Number. Those that mean nothing here are passed over.
LOCKSTEP_INLINE Leading read_number(const Text& text, Offset at, Offset end) {
  if (const unsigned letter = text[at + 1] | 32;
      text.bytes[at] == '0' && end - at > 2 && (letter == 'x' || letter == 'o' || letter == 'b')) {
    return read_radix(text, at + 2, end, letter == 'b' ? 1 : 3 + static_cast<int>(letter == 'x'));
  }
  Leading leading;
  for (bool is_whole = true; at < end && (text.bytes[at] | 32) != 'e'; ++at) {
    is_whole = is_whole && text.bytes[at] != '.';
    if (const unsigned digit = text.bytes[at] - '0'; digit < 10) {
      leading.add_digit(digit, is_whole);
    }
  }
  std::int64_t power = 0;
  bool is_negative = false;
  for (; at < end; ++at) {
    is_negative = is_negative || text.bytes[at] == '-';
    if (const unsigned digit = text.bytes[at] - '0'; digit < 10) {
      power = std::min<std::int64_t>(power * 10 + digit, std::int64_t{1} << 58);
    }
  }
  leading.scale(is_negative ? -power : power);
  return leading;
}

LOCKSTEP_INLINE std::int64_t length_magnitude(const Text& text, Offset length) {
  const auto& known = text.tables->length_magnitudes;
  return length < known.size() ? known[length] : lg(length) >> 8;
}

LOCKSTEP_INLINE std::int64_t magnitude_of(const Text& text, Kind kind, Offset at, Offset end) {
  return kind == Kind::number ? read_number(text, at, end).magnitude()
                              : length_magnitude(text, end - at);
}

LOCKSTEP_INLINE bool has_magnitude(syntax::Threshold threshold, const Text& text, Kind kind,
                                   Offset at, Offset end) {
  // The count of a number's digits mostly settles it.
  if (kind == Kind::number) {
    const std::int64_t floor = read_number(text, at, end).floor();
    const bool verdict = meets(threshold, floor, magnitude_unit);
    if (verdict == meets(threshold, floor + magnitude_unit, magnitude_unit)) {
      return verdict;
    }
  }
  return meets(threshold, magnitude_of(text, kind, at, end), magnitude_unit);
}

// Two at a time, since a card's lanes each read another stretch. The array is aligned to 16 bytes.
LOCKSTEP_INLINE std::int64_t sum_between(const std::int64_t* values, Offset first, Offset end) {
  struct alignas(16) Two {
    std::int64_t even, odd;
  };
  std::int64_t sum =
      (end % 2 != 0 ? values[end - 1] : 0) - (first % 2 != 0 ? values[first - 1] : 0);
  for (Offset index = first / 2; index < end / 2; ++index) {
    const Two two = reinterpret_cast<const Two*>(values)[index];
    sum += two.even + two.odd;
  }
  return sum;
}

// `earlier` ends with the magnitude of the significant token before, and has `rank` in all.
LOCKSTEP_RARE bool stands_out(syntax::Magnitude test, std::int64_t own, const std::int64_t* earlier,
                              Offset rank) {
  const auto count = static_cast<std::int64_t>(rank < magnitude_window ? rank : magnitude_window);
  const std::int64_t sum = sum_between(earlier, rank - count, rank);
  if (test.scale == syntax::Magnitude::Scale::from_mean) {
    return count > 0 && meets(test.threshold, count * own - sum, count * magnitude_unit);
  }
  __int128_t squares = 0;
  for (Offset index = rank - count; index < rank; ++index) {
    squares += __int128_t{earlier[index]} * earlier[index];
  }
  const __int128_t spread = count * squares - __int128_t{sum} * sum;
  return spread != 0 && meets(test.threshold, count * own - sum, isqrt(spread));
}

}  // namespace lockstep::scan
