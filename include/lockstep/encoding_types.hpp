// The inputs and results of the encoding workload. docs/encoding.md has the rules.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <lockstep/files.hpp>

namespace lockstep::encoding {

enum class Encoding : std::uint8_t {
  ascii = 0,
  utf8 = 1,
  utf16le = 2,
  utf16be = 3,
  iso8859_1 = 4,
  utf32le = 5,
  utf32be = 6,
  windows1252 = 7,
  unknown8bit = 8,
  binary = 255,
};

// "utf-16le" and so on. All but "unknown-8bit" and "binary" are names that iconv knows.
std::string_view name(Encoding encoding);
// Throws InputError for any other name.
Encoding encoding_named(std::string_view name);

// How many bytes have each value.
using Histogram = std::array<std::uint64_t, 256>;

struct Report {
  std::uint64_t utf8_valid_up_to = 0;  // the offset of the first invalid byte, or the size
  Encoding encoding{};
  std::uint8_t bom_length = 0;
  Encoding histogram_class{};          // what byte counts alone suggest; `encoding` is the answer
  std::array<std::uint8_t, 5> zero{};  // in place of padding, so that equal reports are equal bytes

  bool operator==(const Report&) const = default;
};

using ByteView = std::span<const std::uint8_t>;
using lockstep::Files;

}  // namespace lockstep::encoding
