// What can be told of a file's bytes without knowing what came before them.
#pragma once

#include <cstdint>

#include <lockstep/directives_types.hpp>

#include "gpu/runtime/portable.hpp"

namespace lockstep::directives {

using Offset = std::uint32_t;

struct Text {
  LOCKSTEP_INLINE static Text of(ByteView file) {
    return {file.data(), static_cast<Offset>(file.size())};
  }

  // Past any byte order mark.
  [[nodiscard]] LOCKSTEP_INLINE Offset start() const {
    return size >= 3 && bytes[0] == 0xEF && bytes[1] == 0xBB && bytes[2] == 0xBF ? 3 : 0;
  }

  const std::uint8_t* bytes;
  Offset size;
};

inline constexpr Offset no_offset = UINT32_MAX;
inline constexpr int end_of_text = -1;

LOCKSTEP_INLINE constexpr bool is_newline(int byte) { return byte == '\n' || byte == '\r'; }
LOCKSTEP_INLINE constexpr bool ends_line(int byte) {
  return is_newline(byte) || byte == end_of_text;
}
// NUL is a blank too, but not in a splice.
LOCKSTEP_INLINE constexpr bool is_space(int byte) {
  return byte == ' ' || byte == '\t' || byte == '\v' || byte == '\f';
}
LOCKSTEP_INLINE constexpr bool is_digit(int byte) { return byte >= '0' && byte <= '9'; }
LOCKSTEP_INLINE constexpr int lower_case(int letter) { return letter | 0x20; }
LOCKSTEP_INLINE constexpr bool is_plain_word_byte(int byte) {
  return is_digit(byte) || (lower_case(byte) >= 'a' && lower_case(byte) <= 'z') || byte == '_';
}
LOCKSTEP_INLINE constexpr bool is_identifier_byte(int byte) {
  return is_plain_word_byte(byte) || byte == '$' || byte >= 0x80;
}
LOCKSTEP_INLINE constexpr bool starts_identifier(int byte) {
  return is_identifier_byte(byte) && !is_digit(byte);
}
LOCKSTEP_INLINE constexpr bool is_exponent(int byte) {
  return lower_case(byte) == 'e' || lower_case(byte) == 'p';
}

LOCKSTEP_RARE Offset past_splices(Text text, Offset at) {
  while (at < text.size && text.bytes[at] == '\\') {
    Offset newline = at + 1;
    while (newline < text.size && is_space(text.bytes[newline])) {
      ++newline;
    }
    if (newline == text.size || !is_newline(text.bytes[newline])) {
      break;
    }
    at = newline + 1;
    if (text.bytes[newline] == '\r' && at < text.size && text.bytes[at] == '\n') {
      ++at;
    }
  }
  return at;
}

inline constexpr Offset max_delimiter_bytes = 16;

// Of the raw string that this quote would open. More than the most if it is malformed.
LOCKSTEP_RARE Offset delimiter_bytes(Text text, Offset quote) {
  for (Offset length = 0; length <= max_delimiter_bytes && length < text.size - quote - 1;
       ++length) {
    const int byte = text.bytes[quote + 1 + length];
    if (byte == '(') {
      return length;
    }
    if (byte <= ' ' || byte > '~' || byte == ')' || byte == '\\') {
      break;
    }
  }
  return max_delimiter_bytes + 1;
}

LOCKSTEP_INLINE bool opens_raw_string(Text text, Offset quote) {
  return delimiter_bytes(text, quote) <= max_delimiter_bytes;
}

// Whether the quote at `at` ends the raw string that the one at `quote` opened.
LOCKSTEP_RARE bool closes_raw_string(Text text, Offset quote, Offset at) {
  const Offset length = delimiter_bytes(text, quote);
  bool closes = at - quote >= 2 * length + 3 && text.bytes[at - length - 1] == ')';
  for (Offset index = 0; closes && index < length; ++index) {
    closes = text.bytes[at - length + index] == text.bytes[quote + 1 + index];
  }
  return closes;
}

// Whether the raw strings that these quotes opened, if both are still open, will close together.
LOCKSTEP_RARE bool close_alike(Text text, Offset quote, Offset other) {
  const Offset length = delimiter_bytes(text, quote);
  bool is_alike = length == delimiter_bytes(text, other);
  for (Offset index = 1; is_alike && index <= length; ++index) {
    // With a quote in it, the later one's opening can be part of the earlier one's close.
    is_alike = text.bytes[quote + index] == text.bytes[other + index] &&
               (text.bytes[quote + index] != '"' || quote == other);
  }
  return is_alike;
}

}  // namespace lockstep::directives
