#include <algorithm>
#include <array>

#include "gpu/runtime/utf8.hpp"
#include "workloads/scan/pattern_text.hpp"

// NOLINTBEGIN(misc-no-recursion): PatternText::Level bounds the depth
namespace lockstep::scan::syntax {
namespace {

using Type = BytePattern::Type;

BytePattern one_of(std::string_view bytes) {
  BytePattern pattern{Type::byte};
  for (const char byte : bytes) {
    pattern.bytes.set(static_cast<std::uint8_t>(byte));
  }
  return pattern;
}

Property parse_property(PatternText& text) {
  constexpr std::array<std::pair<std::string_view, Property>, 17> names{{
      {"L", Property::letter},
      {"Letter", Property::letter},
      {"Alphabetic", Property::letter},
      {"N", Property::number},
      {"Number", Property::number},
      {"Numeric", Property::number},
      {"Alnum", Property::alphanumeric},
      {"Alphanumeric", Property::alphanumeric},
      {"Lu", Property::uppercase},
      {"Uppercase", Property::uppercase},
      {"Ll", Property::lowercase},
      {"Lowercase", Property::lowercase},
      {"Z", Property::space},
      {"Whitespace", Property::space},
      {"White_Space", Property::space},
      {"C", Property::control},
      {"Control", Property::control},
  }};
  text.expect("{", "and a property");
  const std::size_t at = text.offset();
  const std::string_view name = text.take_name();
  for (const auto& [known, property] : names) {
    if (known == name) {
      text.expect("}", "after the property");
      return property;
    }
  }
  text.fail_at(at, "unknown property; there are L, N, Alnum, Lu, Ll, Z and C");
}

BytePattern parse_escape(PatternText& text) {
  if (text.is_at("`")) {
    text.fail("a byte pattern ends in a backslash");
  }
  const std::size_t at = text.offset();
  const char letter = text.take_character().front();
  text.go_to(at + 1);
  const bool is_upper = letter >= 'A' && letter <= 'Z';
  BytePattern pattern;
  switch (is_upper ? letter - 'A' + 'a' : letter) {
    case 'p':
      return {.type = Type::property, .property = parse_property(text), .is_negated = is_upper};
    case 'd':
      pattern = one_of(digits);
      break;
    case 'w':
      pattern = one_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz");
      break;
    case 's':
      pattern = one_of(" \t\n\f\r");
      break;
    default:
      if (is_upper || (letter >= 'a' && letter <= 'z')) {
        text.fail_at(at, "a byte pattern has no such escape");
      }
      return one_of({&letter, 1});
  }
  if (is_upper) {
    pattern.bytes.flip();
  }
  return pattern;
}

char32_t parse_code_point(PatternText& text) {
  if (text.is_over() || text.is_at_one_of("`\\")) {
    text.fail(text.is_at("\\") ? "a backslash cannot stand in [...]" : "expected ]");
  }
  const Decoded decoded =
      decode_utf8(reinterpret_cast<const std::uint8_t*>(text.rest().data()), text.rest().size());
  if (decoded.bytes == 0) {
    text.fail("[...] takes only UTF-8");
  }
  text.take_character();
  return decoded.code_point;
}

BytePattern parse_ranges(PatternText& text) {
  BytePattern pattern{.type = Type::ranges, .is_negated = text.take("^")};
  while (!text.take("]")) {
    const char32_t first = parse_code_point(text);
    const char32_t last = !text.is_at("-]") && text.take("-") ? parse_code_point(text) : first;
    pattern.ranges.emplace_back(std::min(first, last), std::max(first, last));
  }
  return pattern;
}

BytePattern parse_choice(PatternText& text);

BytePattern parse_primary(PatternText& text) {
  if (text.take("(")) {
    const PatternText::Level level(text);
    if (text.is_at("?")) {
      text.fail("a byte pattern has no (? groups");
    }
    BytePattern inside = parse_choice(text);
    text.expect(")", "in the byte pattern");
    return inside;
  }
  if (text.take("[")) {
    return parse_ranges(text);
  }
  if (text.take(".")) {
    return {.type = Type::ranges, .is_negated = true};
  }
  if (text.take("\\")) {
    return parse_escape(text);
  }
  const std::string_view byte = text.rest().substr(0, 1);
  text.take(byte);
  return one_of(byte);
}

BytePattern parse_choice(PatternText& text) {
  BytePattern choice{Type::choice};
  do {
    BytePattern& sequence = choice.parts.emplace_back();
    while (!text.is_over() && !text.is_at_one_of("`|)")) {
      BytePattern item = parse_primary(text);
      if (const auto count = text.take_count()) {
        BytePattern repeat{.type = Type::repeat, .count = *count};
        repeat.parts.push_back(std::move(item));
        item = std::move(repeat);
      }
      sequence.parts.push_back(std::move(item));
    }
  } while (text.take("|"));
  return choice;
}

}  // namespace

BytePattern parse_byte_pattern(PatternText& text) {
  text.take("`");
  BytePattern pattern = parse_choice(text);
  text.expect("`", "to end the byte pattern");
  return pattern;
}

}  // namespace lockstep::scan::syntax
// NOLINTEND(misc-no-recursion)
