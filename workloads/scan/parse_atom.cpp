#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "workloads/scan/pattern_text.hpp"

// NOLINTBEGIN(misc-no-recursion): PatternText::Level bounds the depth
namespace lockstep::scan::syntax {
namespace {

using Type = Atom::Type;

constexpr std::int32_t max_hundredths = 100'000;

constexpr std::array<std::pair<std::string_view, Kind>, 23> kind_escapes{{
    {"S", Kind::whitespace},
    {"W", Kind::word},
    {"N", Kind::number},
    {"P", Kind::punct},
    {"Q", Kind::quoted},
    {"U", Kind::url},
    {"D", Kind::hash},
    {"C", Kind::cidr},
    {"E", Kind::email},
    {"I", Kind::ip},
    {"$", Kind::money},
    {"V", Kind::version},
    {"Z", Kind::bytesize},
    {"%", Kind::percent},
    {"R", Kind::duration},
    {"H", Kind::hexcolor},
    {"L", Kind::path},
    {"T", Kind::timestamp},
    {"{tel}", Kind::phone},
    {"{coord}", Kind::geo},
    {"{card}", Kind::creditcard},
    {"{hashdigest}", Kind::hash},
    {"{b64}", Kind::base64},
}};

std::optional<Kind> take_kind(PatternText& text) {
  for (const auto& [escape, kind] : kind_escapes) {
    if (text.take(escape)) {
      return kind;
    }
  }
  if (!text.is_at("{")) {
    return std::nullopt;
  }
  for (std::size_t index = 0; index < kind_count; ++index) {
    const auto kind = static_cast<Kind>(index);
    if (kind != Kind::open && kind != Kind::close && kind != Kind::other &&
        text.take(fmt::format("{{{}}}", name(kind)))) {
      return kind;
    }
  }
  text.fail("unknown kind; custom shapes and library entries are not supported");
}

struct SignedThreshold {
  Threshold threshold;
  bool has_sign;
};

// An operator and a decimal. One beyond the limit reads as just beyond it.
std::optional<SignedThreshold> take_threshold(PatternText& text) {
  text.skip_spaces();
  if (!text.is_at_one_of("<>")) {
    return std::nullopt;
  }
  const bool is_at_least = text.take_character() == ">";
  text.take("=");
  text.skip_spaces();
  const std::string_view sign = text.is_at_one_of("+-") ? text.take_character() : "";
  const auto whole = text.take_number();
  std::string fraction(text.take(".") ? text.take_any_of(digits) : "");
  if (!whole && fraction.empty()) {
    return std::nullopt;
  }
  fraction.resize(3, '0');
  const auto size = static_cast<std::int32_t>(
      std::min<std::uint64_t>(whole.value_or(0), max_hundredths / 100 + 1) * 100 +
      (std::stoul(fraction) + 5) / 10);
  return SignedThreshold{{is_at_least, sign == "-" ? -size : size}, !sign.empty()};
}

// After a kind, a threshold with neither `mag` nor a sign is trex's test of the token's value.
Magnitude parse_magnitude(PatternText& text, bool follows_kind) {
  const std::size_t at = text.offset();
  text.expect("{", "and a magnitude test");
  text.skip_spaces();
  const bool has_name = text.take("mag");
  const auto found = take_threshold(text);
  if (follows_kind && !has_name && (!found || !found->has_sign)) {
    text.fail_at(at, R"(value predicates are not supported; a magnitude test reads \N{mag>2})");
  }
  if (!found) {
    text.fail("expected < or > and a number");
  }
  if (std::abs(found->threshold.hundredths) > max_hundredths) {
    text.fail_at(at, "a magnitude threshold lies between -1000 and 1000");
  }
  Magnitude magnitude{Magnitude::Scale::absolute, found->threshold};
  text.skip_spaces();
  if (found->has_sign) {
    magnitude.scale = text.take("s") ? Magnitude::Scale::deviations : Magnitude::Scale::from_mean;
    text.skip_spaces();
  }
  text.take(":window");
  text.skip_spaces();
  if (text.is_at(":")) {
    text.fail("baselines other than :window are not supported");
  }
  text.expect("}", "to end the magnitude test; value predicates are not supported");
  return magnitude;
}

Texture parse_texture(PatternText& text) {
  constexpr std::array<std::string_view, 4> names{"data", "prose", "code", "math"};
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (text.take(names.at(index))) {
      return static_cast<Texture>(index);
    }
  }
  text.fail("expected data, prose, code or math");
}

bool take_value_mark(PatternText& text) {
  text.skip_spaces();
  const bool is_there = text.take(":") || text.take("=");
  text.skip_spaces();
  return is_there;
}

Spectral parse_reading(PatternText& text) {
  using Reading = Spectral::Reading;
  if (text.take("entropy")) {
    auto found = take_threshold(text);
    if (!found) {
      text.fail("expected < or > and a number");
    }
    found->threshold.hundredths = std::clamp(found->threshold.hundredths, 0, 100);
    return {.reading = Reading::entropy, .entropy = found->threshold};
  }
  if (text.take("texture")) {
    if (!take_value_mark(text)) {
      text.fail("expected : and a texture");
    }
    return {.reading = Reading::texture, .texture = parse_texture(text)};
  }
  if (text.take("onset")) {
    return {Reading::onset};
  }
  text.expect("period", "or entropy, texture:NAME or onset");
  if (!take_value_mark(text) || text.take("any") || text.take("line")) {
    return {Reading::any_period};
  }
  const auto period = text.take_number();
  if (!period) {
    text.fail("expected a period, any or line");
  }
  return {.reading = Reading::period,
          .period = static_cast<std::uint32_t>(std::min<std::uint64_t>(*period, UINT32_MAX))};
}

Atom parse_spectral(PatternText& text) {
  text.expect("{", "and a spectral test");
  text.skip_spaces();
  Atom atom{.type = Type::spectral, .spectral = parse_reading(text)};
  text.skip_spaces();
  text.expect("}", "to end the spectral test");
  return atom;
}

bool is_at_test(const PatternText& text) {
  const std::string_view rest = text.rest();
  const std::size_t other = rest.find_first_not_of("0123456789, ", 1);
  return rest.starts_with('{') && other != std::string_view::npos && rest[other] != '}';
}

Atom literal(std::string_view bytes, Group orbit) {
  return {.type = Type::literal, .text = std::string(bytes), .group = orbit};
}

Atom parse_escape(PatternText& text, Group orbit) {
  if (const auto kind = take_kind(text)) {
    Atom atom{Type::kind, *kind};
    if (is_at_test(text)) {
      atom.magnitude = parse_magnitude(text, true);
    }
    return atom;
  }
  if (text.take("M")) {
    return {.magnitude = parse_magnitude(text, false)};
  }
  if (text.take("F")) {
    return parse_spectral(text);
  }
  constexpr std::string_view byte_classes = "dwhauls";
  if (text.is_at_one_of(byte_classes)) {
    return {.type = Type::byte_class,
            .byte_class = static_cast<ByteClass>(byte_classes.find(text.take_character()))};
  }
  if (text.is_at_one_of("ABGKz")) {
    text.fail("a class holds only tests of one token");
  }
  return literal(text.take_character(), orbit);
}

Atom parse_set(PatternText& text, Group orbit) {
  const PatternText::Level level(text);
  const std::size_t at = text.offset() - 1;
  Atom set{.type = Type::set, .is_negated = text.take("^")};
  std::vector<Atom>* list = &set.members;
  for (text.skip_spaces(); !text.take("]"); text.skip_spaces()) {
    if (text.is_over()) {
      text.fail("expected ] to end the class");
    }
    if (text.take("&&")) {
      list = &set.also;
    } else if (text.take("--")) {
      list = &set.except;
    } else {
      list->push_back(parse_atom(text, orbit));
    }
  }
  if (set.members.empty()) {
    text.fail_at(at, "a class needs a member before any && or --");
  }
  return set;
}

Atom parse_reference(PatternText& text, Group orbit) {
  const std::size_t at = text.offset();
  Atom atom{.type = Type::reference, .text = std::string(text.take_name()), .group = orbit};
  if (atom.text.empty()) {
    text.fail(R"(expected a register's name; write "=" to match one)");
  }
  const std::size_t end = text.offset();
  text.skip_spaces();
  if (text.take_name().empty()) {
    text.go_to(end);
    return atom;
  }
  text.go_to(at);
  atom.group = parse_group(text);
  text.skip_spaces();
  atom.text = text.take_name();
  return atom;
}

}  // namespace

Group parse_group(PatternText& text) {
  constexpr std::array<std::string_view, 3> names{"identity", "case", "shape"};
  const std::size_t at = text.offset();
  const std::string_view name = text.take_name();
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) {
    text.fail_at(at, fmt::format("the group or relation \"{}\" is not supported; there are "
                                 "identity, case and shape",
                                 name));
  }
  return static_cast<Group>(found - names.begin());
}

std::string parse_quoted(PatternText& text) {
  const std::size_t at = text.offset();
  text.take("\"");
  std::string bytes;
  while (!text.take("\"")) {
    text.take("\\");
    if (text.is_over()) {
      text.fail_at(at, "this quote is never closed");
    }
    bytes += text.take_character();
  }
  return bytes;
}

Atom parse_atom(PatternText& text, Group orbit) {
  if (text.is_at("\"")) {
    return literal(parse_quoted(text), orbit);
  }
  if (text.is_at("`")) {
    return {.type = Type::byte_pattern, .byte_pattern = parse_byte_pattern(text)};
  }
  if (text.is_at("#\"")) {
    text.fail("silhouettes are not supported");
  }
  if (text.is_at_one_of("(^$@~!")) {
    text.fail("a class holds only tests of one token");
  }
  const std::string_view first = text.take_character();
  switch (first.front()) {
    case '\\':
      return parse_escape(text, orbit);
    case '[':
      return parse_set(text, orbit);
    case '=':
      return parse_reference(text, orbit);
    case '.':
      return {};
    default:
      return literal(first, orbit);
  }
}

}  // namespace lockstep::scan::syntax
// NOLINTEND(misc-no-recursion)
