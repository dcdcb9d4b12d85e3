#pragma once

#include <cstdint>

#include "gpu/runtime/portable.hpp"

namespace lockstep {

inline constexpr std::uint32_t code_points = 0x110000;

LOCKSTEP_INLINE bool is_tail(std::uint8_t byte) { return (byte & 0xC0) == 0x80; }

struct Decoded {
  std::uint32_t code_point;
  unsigned bytes;  // 0 if the sequence is not well-formed
};

// `available` is at least 1.
LOCKSTEP_INLINE Decoded decode_utf8(const std::uint8_t* first, std::uint64_t available) {
  const unsigned lead = *first;
  if (lead < 0x80) {
    return {lead, 1};
  }
  const unsigned bytes = 2 + (lead >= 0xE0 ? 1 : 0) + (lead >= 0xF0 ? 1 : 0);
  if (lead < 0xC2 || lead > 0xF4 || bytes > available) {
    return {0, 0};
  }
  std::uint32_t value = lead & (0x7FU >> bytes);
  for (unsigned index = 1; index < bytes; ++index) {
    if (!is_tail(first[index])) {
      return {0, 0};
    }
    value = value << 6 | (first[index] & 0x3FU);
  }
  const bool is_overlong = bytes > 2 && value < 1U << (5 * bytes - 4);
  const bool is_surrogate = value >> 11 == 0xD800 >> 11;
  return {value, is_overlong || is_surrogate || value >= code_points ? 0 : bytes};
}

}  // namespace lockstep
