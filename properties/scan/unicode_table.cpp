// Prints reference/scan/unicode.hpp from ICU's data. A test holds the committed file to it.
#include <fmt/core.h>
#include <unicode/uchar.h>

#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace {

constexpr UChar32 code_points = 0x110000;
constexpr int not_run = 77;

void print_pairs(const char* name, const std::vector<std::pair<UChar32, UChar32>>& pairs) {
  std::string line;
  fmt::print("\ninline constexpr std::array<Pair, {}> {}{{{{\n", pairs.size(), name);
  for (const auto& [first, second] : pairs) {
    const std::string item = fmt::format("{{0x{:X},0x{:X}}},", first, second);
    if (line.size() + item.size() > 100) {
      fmt::print("{}\n", std::exchange(line, ""));
    }
    line += item;
  }
  fmt::print("{}\n}}}};\n", line);
}

void print_ranges(const char* name, const std::function<bool(UChar32)>& has) {
  std::vector<std::pair<UChar32, UChar32>> ranges;
  for (UChar32 character = 0; character < code_points; ++character) {
    if (!has(character)) {
      continue;
    }
    if (ranges.empty() || ranges.back().second != character - 1) {
      ranges.emplace_back(character, character);
    }
    ranges.back().second = character;
  }
  print_pairs(name, ranges);
}

}  // namespace

int main() {
  if (std::string_view(U_UNICODE_VERSION) != "15.0") {
    fmt::print(stderr, "this ICU has Unicode {}, and the table is of 15.0\n", U_UNICODE_VERSION);
    return not_run;
  }
  fmt::print(
      R"(// Written by properties/scan/unicode_table.cpp from the Unicode 15.0 Character Database,
// (c) Unicode, Inc., under the Unicode License (https://www.unicode.org/license.txt).
#pragma once

#include <array>

// clang-format off
namespace lockstep::scan::unicode {{

// The first and last characters of a range; in `to_lower`, a character and its simple lowercase.
struct Pair {{
  char32_t first, second;
}};
)");
  print_ranges("alphabetic", u_isUAlphabetic);
  print_ranges("numeric", [](UChar32 character) { return U_GET_GC_MASK(character) & U_GC_N_MASK; });
  print_ranges("uppercase", u_isUUppercase);
  print_ranges("lowercase", u_isULowercase);
  print_ranges("white_space", u_isUWhiteSpace);
  std::vector<std::pair<UChar32, UChar32>> lowered;
  for (UChar32 character = 0; character < code_points; ++character) {
    if (u_tolower(character) != character) {
      lowered.emplace_back(character, u_tolower(character));
    }
  }
  print_pairs("to_lower", lowered);
  fmt::print("\n}}  // namespace lockstep::scan::unicode\n// clang-format on\n");
}
