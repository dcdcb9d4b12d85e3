// Bytes and characters, as the reference reads them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <lockstep/scan_types.hpp>

#include "reference/scan/unicode.hpp"

namespace lockstep::scan::reference {

using Offset = std::int64_t;
inline constexpr int no_byte = -1;  // before the start, and after the end

inline bool is_in(int byte, std::string_view bytes) {
  return byte != no_byte && bytes.find(static_cast<char>(byte)) != std::string_view::npos;
}
inline bool is_blank(int byte) { return is_in(byte, " \t\n\f\r"); }
inline bool is_digit(int byte) { return byte >= '0' && byte <= '9'; }
inline bool is_upper(int byte) { return byte >= 'A' && byte <= 'Z'; }
inline bool is_lower(int byte) { return byte >= 'a' && byte <= 'z'; }
inline bool is_letter(int byte) { return is_upper(byte) || is_lower(byte); }
inline bool is_hex(int byte) { return is_digit(byte) || is_in(byte, "abcdefABCDEF"); }
inline bool is_alnum(int byte) { return is_digit(byte) || is_letter(byte); }
inline bool is_word(int byte) { return is_alnum(byte) || byte == '_'; }
inline bool is_word_or_high(int byte) { return is_word(byte) || byte >= 0x80; }

inline bool has(std::span<const unicode::Pair> ranges, char32_t character) {
  const auto range = std::ranges::lower_bound(ranges, character, {}, &unicode::Pair::second);
  return range != ranges.end() && range->first <= character;
}

struct Character {
  char32_t value;
  Offset length;
};

class Text {
 public:
  explicit Text(std::string_view bytes) : bytes_(bytes) {}
  explicit Text(ByteView bytes)
      : bytes_(reinterpret_cast<const char*>(bytes.data()), bytes.size()) {}

  [[nodiscard]] Offset size() const { return static_cast<Offset>(bytes_.size()); }
  int operator[](Offset at) const {
    return at < 0 || at >= size() ? no_byte : static_cast<std::uint8_t>(bytes_[at]);
  }
  [[nodiscard]] std::string_view slice(Offset start, Offset end) const {
    return start < 0 || start >= size() ? "" : bytes_.substr(start, end - start);
  }
  [[nodiscard]] bool has_at(Offset at, std::string_view word) const {
    return slice(at, size()).starts_with(word);
  }

  // The end of the run of bytes that pass, or are among `also`.
  Offset run(Offset at, bool (*passes)(int), std::string_view also = "") const {
    while (at < size() && (passes((*this)[at]) || is_in((*this)[at], also))) {
      ++at;
    }
    return at;
  }

  // None if the bytes there are not well-formed UTF-8.
  [[nodiscard]] std::optional<Character> character(Offset at) const {
    const int lead = (*this)[at];
    if (lead >= 0 && lead < 0x80) {
      return Character{static_cast<char32_t>(lead), 1};
    }
    if (lead < 0xC0 || lead >= 0xF8) {
      return std::nullopt;
    }
    const int length = 2 + static_cast<int>(lead >= 0xE0) + static_cast<int>(lead >= 0xF0);
    int value = lead % (0x80 >> length);
    for (int index = 1; index < length; ++index) {
      const int byte = (*this)[at + index];
      if (byte < 0x80 || byte >= 0xC0) {
        return std::nullopt;
      }
      value = value * 64 + byte % 64;
    }
    constexpr std::array least{0, 0, 0x80, 0x800, 0x10000};
    if (value < least.at(length) || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF)) {
      return std::nullopt;
    }
    return Character{static_cast<char32_t>(value), length};
  }

  // The length of the wide character with this property that starts there, or 0.
  [[nodiscard]] Offset wide(Offset at, std::span<const unicode::Pair> ranges) const {
    const auto found = character(at);
    return found && found->length > 1 && has(ranges, found->value) ? found->length : 0;
  }

  // Where the wide character that this byte belongs to starts.
  [[nodiscard]] std::optional<Offset> wide_start(Offset at) const {
    for (Offset start = at; start > at - 4; --start) {
      if (const auto found = character(start);
          found && found->length > 1 && start + found->length > at) {
        return start;
      }
    }
    return std::nullopt;
  }

 private:
  std::string_view bytes_;
};

}  // namespace lockstep::scan::reference
