#pragma once

#include "gpu/scan/entropy.hpp"
#include "gpu/scan/magnitude.hpp"

namespace lockstep::scan {

inline constexpr std::int64_t spectral_one = 1 << 30;
inline constexpr unsigned byte_classes = 5;

// One of the low five bits, if the byte has a class, and the sixth if it is of a wide character.
LOCKSTEP_INLINE std::uint8_t byte_class(const Text& text, Offset at) {
  enum : std::uint8_t { digit = 1, letter = 2, blank = 4, mark = 8, other = 16, wide_bit = 32 };
  const unsigned byte = text.bytes[at];
  if (byte < 0x80) {
    // The first that holds, with no branch.
    const ByteSets sets = text.tables->sets[byte];
    const unsigned all =
        ((sets & set::digit) != 0) * digit | ((sets & set::word_byte) != 0) * letter |
        ((sets & set::blank) != 0) * blank | (byte - '!' <= '~' - '!') * mark | other;
    return all & (0 - all);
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

// A thread's one detector.
namespace one_lane {

using Lane = std::int64_t;
using Flag = bool;
using std::abs;
using std::max;
using std::min;

LOCKSTEP_INLINE bool any(Flag flag) { return flag; }
LOCKSTEP_INLINE Lane select(Flag flag, Lane if_set, Lane if_clear) {
  return flag ? if_set : if_clear;
}
LOCKSTEP_INLINE Lane product(Lane a, Lane b) {
  return Lane{static_cast<std::int32_t>(a)} * static_cast<std::int32_t>(b);
}
template <unsigned Divisor>
LOCKSTEP_INLINE Lane quotient(Lane dividend) {
  return static_cast<std::uint32_t>(dividend) / Divisor;
}
LOCKSTEP_INLINE Lane ratio(std::int64_t dividend, Lane divisor) { return dividend / divisor; }

#include "gpu/scan/change_detector-inl.hpp"

}  // namespace one_lane

}  // namespace lockstep::scan
