#include <lockstep/scan_reference.hpp>

#include "reference/scan/readings.hpp"
#include "reference/scan/rules.hpp"

namespace lockstep::scan::reference {
namespace {

constexpr End none = std::nullopt;

bool is_blob(const Text& text, Offset start, Offset end) {
  constexpr Offset hot_bytes = 48;
  Offset in_a_row = 0;
  for (Offset at = start; at < end && in_a_row < hot_bytes && end - start >= hot_bytes; ++at) {
    const Offset size = std::min<Offset>(at + 1, 64);
    std::int64_t wide = 0;
    for (Offset earlier = at + 1 - size; earlier <= at; ++earlier) {
      wide += text[earlier] >= 0x80 && text.wide_start(earlier) ? 1 : 0;
    }
    in_a_row = 10 * window_bits(text, at) >= (51 * size + 9 * wide) << 32 ? in_a_row + 1 : 0;
  }
  return in_a_row == hot_bytes;
}

// The end of the first quote like this one that no backslash hides.
End closing_quote(const Text& text, Offset open) {
  for (Offset at = open + 1; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == text[open]) {
      return at + 1;
    }
    if (text[at] == '\\') {
      at += text.has_at(at + 1, "\r\n") ? 2 : 1;
    }
  }
  return none;
}

End quoted(const Text& text, Offset at) {
  if (text[at] != '\'') {
    return text[at] == '"' ? closing_quote(text, at) : none;
  }
  if (!is_in(text[at + 1], "'\\") && text[at + 2] == '\'') {
    return at + 3;
  }
  if (text[at + 1] == '\\' && text[at + 3] == '\'') {
    return at + 4;
  }
  if (is_word_or_high(text[at - 1]) || text[at - 1] == '\'' || text[at + 1] == '\'' ||
      (is_lower(text[at + 1]) && (is_blank(text[at + 2]) || text[at + 2] == no_byte))) {
    return none;
  }
  const End end = closing_quote(text, at);
  return end && !is_word_or_high(text[*end]) ? end : none;
}

End radix_number(const Text& text, Offset at) {
  for (const auto& [letters, digits] : {std::pair("xX", "0123456789abcdefABCDEF"),
                                        std::pair("bB", "01"), std::pair("oO", "01234567")}) {
    if (text[at] == '0' && is_in(text[at + 1], letters) && is_in(text[at + 2], digits)) {
      Offset end = at + 3;
      while (is_in(text[end], digits) || (text[end] == '_' && is_in(text[end + 1], digits))) {
        ++end;
      }
      return end;
    }
  }
  return none;
}

Offset number(const Text& text, Offset at) {
  Offset grouped = text.run(at, is_digit);
  while (shape(text, grouped, "_ddd") && !is_digit(text[grouped + 4])) {
    grouped += 4;
  }
  const Offset fraction = shape(text, grouped, ".d") ? text.run(grouped + 1, is_digit) : grouped;
  const Offset power = fraction + (is_in(text[fraction + 1], "+-") ? 2 : 1);
  const End exponent =
      is_in(text[fraction], "eE") && is_digit(text[power]) ? text.run(power, is_digit) : none;

  Offset longest = decimal(text, at).value_or(at);
  for (const End end : {radix_number(text, at), End(grouped), End(fraction), exponent}) {
    if (end && !is_word_or_high(text[*end])) {
      longest = std::max(longest, *end);
    }
  }
  return longest;
}

Offset word(const Text& text, Offset at) {
  while (is_word(text[at]) || text.wide(at, unicode::alphabetic) > 0) {
    at += std::max<Offset>(text.wide(at, unicode::alphabetic), 1);
  }
  return at;
}

std::pair<Kind, Offset> token_outside_blobs(const Text& text, Offset at) {
  if (is_blank(text[at])) {
    return {Kind::whitespace, text.run(at, is_blank)};
  }
  if (const End end = quoted(text, at)) {
    return {Kind::quoted, *end};
  }
  if (const auto typed = typed_token(text, at)) {
    return *typed;
  }
  if (is_digit(text[at])) {
    return {Kind::number, number(text, at)};
  }
  if (const Offset end = word(text, at); end > at) {
    return {Kind::word, end};
  }
  if (is_in(text[at], "([{)]}")) {
    return {is_in(text[at], "([{") ? Kind::open : Kind::close, at + 1};
  }
  if (const Offset length = text.wide(at, unicode::white_space); length > 0) {
    return {Kind::whitespace, at + length};
  }
  return {Kind::punct, at + text.character(at).value_or(Character{0, 1}).length};
}

}  // namespace

TokenList lex(ByteView bytes) {
  const Text text(bytes);
  TokenList tokens;
  Offset chunk_end = 0;
  bool is_in_blob = false;
  for (Offset at = 0; at < text.size();) {
    if (at >= chunk_end) {
      chunk_end = text.run(at, [](int byte) { return !is_blank(byte); });
      Offset chunk_start = at;
      while (chunk_start > 0 && !is_blank(text[chunk_start - 1])) {
        --chunk_start;
      }
      is_in_blob = chunk_end > at && is_blob(text, chunk_start, chunk_end);
    }
    const auto [kind, end] =
        is_in_blob
            ? std::pair(base64(text, at) == chunk_end ? Kind::base64 : Kind::other, chunk_end)
            : token_outside_blobs(text, at);
    tokens.starts.push_back(at);
    tokens.kinds.push_back(kind);
    at = end;
  }
  tokens.starts.push_back(bytes.size());
  return tokens;
}

}  // namespace lockstep::scan::reference
