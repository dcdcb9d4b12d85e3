#include "reference/directives/constants.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "reference/directives/lexer.hpp"

namespace lockstep::directives::reference {
namespace {

// A run of digits stops growing here, however long it is.
constexpr __uint128_t too_large = __uint128_t{1} << 64;

constexpr auto length_suffixes =
    std::to_array<std::string_view>({"", "l", "L", "ll", "LL", "z", "Z", "wb", "WB"});

constexpr std::string_view simple_escapes = R"('"?\abfnrtve)";
constexpr std::string_view simple_escape_values = "'\"?\\\a\b\f\n\r\t\v\x1B";

// 16 if the text starts with no digit of any base.
unsigned first_digit(std::string_view text) {
  const char byte = text.empty() ? ' ' : text.front();
  if (is_digit(byte)) {
    return byte - '0';
  }
  if (byte >= 'a' && byte <= 'f') {
    return byte - 'a' + 10;
  }
  return byte >= 'A' && byte <= 'F' ? byte - 'A' + 10 : 16;
}

// Moves up to `most` digits from the text to the end of the value. False if there is none.
bool take_digits(std::string_view& text, unsigned base, __uint128_t& value,
                 std::size_t most = SIZE_MAX) {
  std::size_t taken = 0;
  for (; taken < most && first_digit(text) < base; ++taken) {
    value = std::min(too_large, value * base + first_digit(text));
    text.remove_prefix(1);
  }
  return taken > 0;
}

bool take(std::string_view& text, std::string_view prefix) {
  const bool is_there = text.starts_with(prefix);
  text.remove_prefix(is_there ? prefix.size() : 0);
  return is_there;
}

unsigned take_base(std::string_view& text) {
  if (take(text, "0x") || take(text, "0X")) {
    return 16;
  }
  if (take(text, "0b") || take(text, "0B")) {
    return 2;
  }
  return text.starts_with('0') ? 8 : 10;
}

bool take_unsigned_mark(std::string_view& suffix) {
  if (suffix.ends_with('u') || suffix.ends_with('U')) {
    suffix.remove_suffix(1);
    return true;
  }
  return take(suffix, "u") || take(suffix, "U");
}

// `too_large` for a character that the rules do not cover.
__uint128_t take_character(std::string_view& text) {
  __uint128_t value = 0;
  if (take(text, "\\x")) {
    return take_digits(text, 16, value) ? value : too_large;
  }
  const bool is_escape = take(text, "\\");
  if (is_escape && take_digits(text, 8, value, 3)) {
    return value;
  }
  const char byte = text.front();
  text.remove_prefix(1);
  if (is_escape) {
    const std::size_t escape = simple_escapes.find(byte);
    return escape == std::string_view::npos ? too_large : simple_escape_values[escape];
  }
  return static_cast<unsigned char>(byte) < 0x80 ? byte : too_large;
}

Integer sign_extended(__uint128_t value, int width) {
  const bool is_negative = value >> (width - 1) != 0;
  return {static_cast<std::uint64_t>(is_negative ? value - (__uint128_t{1} << width) : value)};
}

std::optional<Term> plain_constant(const std::vector<__uint128_t>& characters) {
  if (characters.size() > 4 || std::ranges::max(characters) > 0xFF) {
    return std::nullopt;
  }
  __uint128_t packed = 0;
  for (const __uint128_t character : characters) {
    packed = packed * 256 + character;
  }
  return sign_extended(packed, characters.size() == 1 ? 8 : 32);
}

}  // namespace

std::optional<Term> read_integer(std::string_view spelling) {
  const unsigned base = take_base(spelling);
  __uint128_t value = 0;
  do {
    if (!take_digits(spelling, base, value)) {
      return Malformed();
    }
  } while (take(spelling, "'"));
  const bool has_unsigned_mark = take_unsigned_mark(spelling);
  if (std::ranges::count(length_suffixes, spelling) == 0) {
    return Malformed();
  }
  if (value == too_large) {
    return std::nullopt;
  }
  return Integer{static_cast<std::uint64_t>(value), has_unsigned_mark || value > INT64_MAX};
}

std::optional<Term> read_character_constant(std::string_view spelling) {
  const std::string_view prefix = spelling.substr(0, spelling.find('\''));
  std::string_view text = spelling.substr(prefix.size() + 1, spelling.size() - prefix.size() - 2);
  if (text.empty()) {
    return Malformed();
  }
  std::vector<__uint128_t> characters;
  // A fifth character is already one too many.
  while (!text.empty() && characters.size() < 5) {
    characters.push_back(take_character(text));
  }
  if (prefix.empty()) {
    return plain_constant(characters);
  }
  const __uint128_t character = characters.front();
  if (prefix == "u8" || characters.size() > 1 ||
      character > (prefix == "u" ? UINT16_MAX : UINT32_MAX)) {
    return std::nullopt;
  }
  return prefix == "L" ? sign_extended(character, 32)
                       : Integer{static_cast<std::uint64_t>(character), true};
}

}  // namespace lockstep::directives::reference
