// An atom is compiled to a small decision graph, whose nodes each test one thing about a token.
#pragma once

#include "gpu/scan/spectrum.hpp"

namespace lockstep::scan {

// `step` is 1, or -1 as an offset.
LOCKSTEP_INLINE bool reaches_line_edge(const Text& text, Offset at, Offset step) {
  while (text[at] != '\n' && text.is(set::blank, at)) {
    at += step;
  }
  return text[at] == '\n' || at >= text.size;
}

// For so many tokens in a row.
struct Ranks {
  static constexpr unsigned tokens = 32;

  Offset before;              // how many significant tokens come before them
  std::uint32_t significant;  // a bit for each
};

// Tokens, with what tests need to know of them. Token i is the bytes [starts[i], starts[i + 1]).
struct TokenView {
  [[nodiscard]] LOCKSTEP_INLINE bool is_whitespace(Offset token) const {
    return kinds[token] == Kind::whitespace;
  }
  [[nodiscard]] LOCKSTEP_INLINE Text bytes_of(Offset token, Offset end_token) const {
    return {text.bytes + starts[token], starts[end_token] - starts[token], text.tables};
  }
  [[nodiscard]] LOCKSTEP_INLINE std::int64_t magnitude(Offset token) const {
    return magnitude_of(text, kinds[token], starts[token], starts[token + 1]);
  }
  [[nodiscard]] LOCKSTEP_INLINE bool starts_line(Offset token) const {
    return reaches_line_edge(text, starts[token] - 1, ~Offset{0});
  }
  [[nodiscard]] LOCKSTEP_INLINE bool ends_line(Offset token) const {
    return reaches_line_edge(text, starts[token + 1], 1);
  }
  // How many significant tokens come before it.
  [[nodiscard]] LOCKSTEP_INLINE Offset rank_of(Offset token) const {
    const Ranks own = ranks[token / Ranks::tokens];
    return own.before + bit_count(own.significant & ((1U << token % Ranks::tokens) - 1));
  }
  // Where the whitespace that comes just before this token starts.
  [[nodiscard]] LOCKSTEP_INLINE Offset gap_before(Offset token) const {
    token -= token > 0 && is_whitespace(token - 1) ? 1 : 0;  // spares a branch that is often missed
    while (token > 0 && is_whitespace(token - 1)) {
      --token;
    }
    return token;
  }

  Text text;
  const Offset* starts;
  const Kind* kinds;
  Offset count;
  const Ranks* ranks = nullptr;
  const std::int64_t* magnitudes = nullptr;  // of the significant tokens, by rank
  Spectrum spectrum{};
};

struct Test {
  enum class Type : std::uint8_t {
    kind,
    literal,
    byte_class,
    magnitude,
    spectral,
    line_start,
    line_end,
    reference,  // these two are left to the matcher
    byte_pattern,
  };
  static constexpr std::uint32_t passed = UINT32_MAX, failed = UINT32_MAX - 1;

  Type type;
  syntax::Group group{};
  // A kind, a set of bytes, the place of a literal, or what the matcher makes of it.
  std::uint32_t value = 0;
  std::uint32_t length = 0;
  syntax::Magnitude magnitude{};
  syntax::Spectral spectral{};
  std::uint32_t if_true = passed, if_false = failed;  // the next test
};

LOCKSTEP_RARE bool is_same_but_for_case(Text a, Text b) {
  const auto take = [](const Text& text, Offset& at) {
    const Decoded found = decode_utf8(text.bytes + at, text.size - at);
    const char32_t value =
        found.bytes > 0 ? text.tables->lowercase(found.code_point) : code_points + text.bytes[at];
    at += found.bytes > 0 ? found.bytes : 1;
    return value;
  };
  Offset in_a = 0;
  Offset in_b = 0;
  while (in_a < a.size && in_b < b.size) {
    if (take(a, in_a) != take(b, in_b)) {
      return false;
    }
  }
  return in_a == a.size && in_b == b.size;
}

LOCKSTEP_INLINE bool is_same(syntax::Group group, const Text& a, const Text& b) {
  if (group == syntax::Group::ignoring_case) {
    return is_same_but_for_case(a, b);
  }
  constexpr ByteSets shape = set::digit | set::letter | set::vowel;
  if (a.size != b.size) {
    return false;
  }
  for (Offset at = 0; at < a.size; ++at) {
    if (a.bytes[at] != b.bytes[at] &&
        (group == syntax::Group::identity || ((a.sets_at(at) ^ b.sets_at(at)) & shape) != 0)) {
      return false;
    }
  }
  return true;
}

struct Tests {
  // other(test) decides a reference or a byte pattern.
  template <class Other>
  [[nodiscard]] LOCKSTEP_INLINE bool pass(std::uint32_t next, const TokenView& tokens, Offset token,
                                          const Other& other) const {
    while (next < Test::failed) {
      const Test& test = nodes[next];
      const bool is_true =
          test.type >= Test::Type::reference ? other(test) : holds(test, tokens, token);
      next = is_true ? test.if_true : test.if_false;
    }
    return next == Test::passed;
  }

  const Test* nodes;
  const std::uint8_t* literals;

 private:
  static LOCKSTEP_INLINE bool stands_out_among(syntax::Magnitude test, const TokenView& tokens,
                                               Offset token) {
    const Offset rank = tokens.rank_of(token);
    const std::int64_t own =
        tokens.is_whitespace(token)
            ? length_magnitude(tokens.text, tokens.starts[token + 1] - tokens.starts[token])
            : tokens.magnitudes[rank];
    return stands_out(test, own, tokens.magnitudes, rank);
  }

  [[nodiscard]] LOCKSTEP_INLINE bool holds(const Test& test, const TokenView& tokens,
                                           Offset token) const {
    const Text& text = tokens.text;
    const Offset start = tokens.starts[token];
    const Offset end = tokens.starts[token + 1];
    switch (test.type) {
      case Test::Type::kind:
        return static_cast<std::uint32_t>(tokens.kinds[token]) == test.value;
      case Test::Type::literal:
        return is_same(test.group, {literals + test.value, test.length, text.tables},
                       tokens.bytes_of(token, token + 1));
      case Test::Type::byte_class:
        for (Offset at = start; at < end; ++at) {
          if ((text.tables->sets[text.bytes[at]] & test.value) == 0) {
            return false;
          }
        }
        return true;
      case Test::Type::magnitude:
        return test.magnitude.scale == syntax::Magnitude::Scale::absolute
                   ? has_magnitude(test.magnitude.threshold, text, tokens.kinds[token], start, end)
                   : stands_out_among(test.magnitude, tokens, token);
      case Test::Type::spectral:
        return tokens.spectrum.passes(test.spectral, start, end);
      case Test::Type::line_start:
        return tokens.starts_line(token);
      default:
        return tokens.ends_line(token);
    }
  }
};

}  // namespace lockstep::scan
