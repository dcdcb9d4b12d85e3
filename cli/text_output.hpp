// For commands that print so much that fmt's general formatting would take most of their time.
#pragma once

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <concepts>
#include <cstdio>
#include <cstring>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>

#include "oracles/json_text.hpp"

namespace lockstep::cli {

using OutputText = fmt::memory_buffer;

inline constexpr std::size_t most_number_bytes = 21;

// These two write where there is known to be room, and return the end.
inline char* put_text(char* at, std::string_view text) { return std::ranges::copy(text, at).out; }

template <std::integral Number>
char* put_number(char* at, Number number) {
  // Digits, and then how many. A branch on that would be mispredicted.
  static constexpr auto small = [] {
    std::array<std::array<char, 4>, 1000> table{};
    for (int value = 0; value < 1000; ++value) {
      char& digits = table[value][3];
      for (int unit = 100; unit > 0; unit /= 10) {
        if (value >= unit || unit == 1) {
          table[value][digits++] = static_cast<char>('0' + value / unit % 10);
        }
      }
    }
    return table;
  }();
  if constexpr (std::is_signed_v<Number>) {
    *at = '-';
    at += number < 0 ? 1 : 0;
  }
  const auto bits = static_cast<std::make_unsigned_t<Number>>(number);
  const auto magnitude = std::cmp_less(number, 0) ? 0 - bits : bits;
  if (magnitude >= small.size()) {
    return fmt::format_to(at, FMT_COMPILE("{}"), magnitude);
  }
  std::memcpy(at, small[magnitude].data(), 4);
  return at + small[magnitude][3];
}

// write(start) returns its end, and has this much room.
template <class Write>
void add_at_most(OutputText& out, std::size_t bytes, const Write& write) {
  out.reserve(out.size() + bytes);
  out.resize(static_cast<std::size_t>(write(out.end()) - out.begin()));
}

inline void add_text(OutputText& out, std::string_view text) {
  add_at_most(out, text.size(), [&](char* at) { return put_text(at, text); });
}

template <std::integral Number>
void add_number(OutputText& out, Number number) {
  add_at_most(out, most_number_bytes, [&](char* at) { return put_number(at, number); });
}

// Whether neither JSON nor printable() would change it.
inline bool needs_no_escape(std::string_view text) {
  std::uint8_t is_special = 0;
  for (const char letter : text) {
    is_special |=
        static_cast<std::uint8_t>(letter < ' ' || letter > '~' || letter == '"' || letter == '\\');
  }
  return is_special == 0;
}

inline void add_json_string(OutputText& out, std::string_view text) {
  if (needs_no_escape(text)) {
    out.push_back('"');
    add_text(out, text);
    out.push_back('"');
  } else {
    add_text(out, oracles::json_text(text));
  }
}

inline void print_output(std::span<const char> out) {
  if (std::fwrite(out.data(), 1, out.size(), stdout) != out.size()) {
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  }
}

}  // namespace lockstep::cli
