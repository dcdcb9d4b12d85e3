// The bytes that the host's lexer must look at, a bit for each. It passes over all others.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "gpu/directives/text.hpp"

namespace lockstep::directives::on_host {

// By where the lexer is.
enum class Stops : std::uint8_t {
  code,       // # % " ' and a / that may open a comment
  line,       // newlines and backslashes
  directive,  // both of those; for literals too
  block,      // a * that may close a comment
  none,
};

struct Window {
  static constexpr Offset word_bytes = 64;
  static constexpr Offset words = 128;
  static constexpr Offset bytes = words * word_bytes;

  // After the last word of each comes one with its first bit set.
  std::array<std::array<std::uint64_t, words + 1>, static_cast<std::size_t>(Stops::none)> stops;
  std::array<std::uint64_t, words> newlines;  // of a CRLF, the LF
  std::array<std::uint32_t, words + 1> newlines_before;
};

// For the bytes from `first` to `end`, which are at most a window's.
using FindStops = void (*)(Text text, Offset first, Offset end, Window& window);

FindStops find_stops_for(std::string_view vectors);

}  // namespace lockstep::directives::on_host
