// The first step of evaluating a condition: replacing its names.
#pragma once

#include "gpu/directives/macros.hpp"
#include "gpu/directives/own_names.hpp"
#include "gpu/directives/tokenizer.hpp"

namespace lockstep::directives {

inline constexpr unsigned max_tokens = 4096;
inline constexpr unsigned max_open_bodies = 64;

// What names mean at one place in a file.
struct Scope {
  [[nodiscard]] LOCKSTEP_INLINE MacroEntry look_up(const Name& name) const {
    MacroEntry entry = macros.look_up(name);
    const bool can_change = entry.meaning != Meaning::unknown || entry.keyword != Keyword::none;
    if (can_change && own.has_before(name, offset)) {
      entry.meaning = Meaning::unknown;
      entry.keyword = entry.keyword == Keyword::defined ? entry.keyword : Keyword::none;
    }
    return entry;
  }

  Macros macros;
  OwnNames own;
  Offset offset;
};

LOCKSTEP_INLINE Token whether_defined(Meaning meaning) {
  if (meaning == Meaning::unknown || meaning == Meaning::query) {
    return {TokenKind::unknown_value};
  }
  return {TokenKind::signed_value, meaning == Meaning::undefined ? 0U : 1U};
}

class Expander {
 public:
  struct Body {
    Offset name, end;
    Offset resume;  // in what it was named from
  };

  // `bodies` is room for max_open_bodies.
  LOCKSTEP_INLINE Expander(const Scope& scope, Reader reader, Body* bodies)
      : scope_(scope), reader_(reader), source_(reader.text()), bodies_(bodies) {}

  // Never an identifier. One loop takes every token, so that the lanes of a warp stay together.
  LOCKSTEP_INLINE Token next() {
    for (;;) {
      if (ends_line(look())) {
        return {awaited_ == Awaited::anything ? TokenKind::end : TokenKind::error};
      }
      if (++taken_ > max_tokens) {
        return {TokenKind::undecided};
      }
      Name name{reader_, 0, 0};
      const Token token = read_token(reader_, name);
      const MacroEntry entry =
          token.kind == TokenKind::identifier ? scope_.look_up(name) : MacroEntry();
      if (const Token result = consider(token, entry); result.kind != nothing_yet) {
        return result;
      }
    }
  }

 private:
  enum class Awaited : std::uint8_t { anything, operand, name, close, arguments };
  static constexpr TokenKind nothing_yet = TokenKind::identifier;

  // The first byte of the next token. It closes the bodies that have run out.
  LOCKSTEP_INLINE int look() {
    for (;;) {
      if (const int byte = reader_.skip_blanks(); !ends_line(byte) || open_ == 0) {
        return byte;
      }
      --open_;
      reader_ = {open_ == 0 ? source_ : Text{scope_.macros.text.bytes, bodies_[open_ - 1].end},
                 bodies_[open_].resume};
    }
  }

  LOCKSTEP_INLINE Token await(Awaited awaited) {
    awaited_ = awaited;
    return awaited == Awaited::anything ? held_ : Token{nothing_yet};
  }

  LOCKSTEP_INLINE Token consider(const Token& token, const MacroEntry& entry) {
    const bool is_name = token.kind == TokenKind::identifier;
    if (awaited_ == Awaited::anything) {
      return is_name ? replace(entry) : token;
    }
    if (awaited_ == Awaited::arguments) {
      parentheses_ += (token.is('(') ? 1 : 0) - (token.is(')') ? 1 : 0);
      return await(parentheses_ == 0 ? Awaited::anything : Awaited::arguments);
    }
    if (awaited_ == Awaited::close) {
      return token.is(')') ? await(Awaited::anything) : Token{TokenKind::error};
    }
    if (is_name) {
      held_ = whether_defined(entry.meaning);
      return await(awaited_ == Awaited::name ? Awaited::close : Awaited::anything);
    }
    return awaited_ == Awaited::operand && token.is('(') ? await(Awaited::name)
                                                         : Token{TokenKind::error};
  }

  LOCKSTEP_INLINE Token replace(const MacroEntry& entry) {
    const Meaning meaning = entry.meaning;
    if (entry.keyword == Keyword::defined) {
      return await(Awaited::operand);
    }
    if (meaning == Meaning::pasting ||
        (meaning == Meaning::unknown && entry.keyword == Keyword::none)) {
      return {TokenKind::undecided};
    }
    if (meaning == Meaning::object && !is_open(entry)) {
      return open(entry);
    }
    if (entry.keyword == Keyword::operation && meaning != Meaning::object &&
        meaning != Meaning::function) {
      return {TokenKind::punctuator, entry.operation};
    }
    const bool is_called = look() == '(';
    if (meaning == Meaning::query && is_called) {
      held_ = {TokenKind::unknown_value};
      return await(Awaited::arguments);
    }
    if (meaning == Meaning::query || is_called) {
      return {TokenKind::undecided};
    }
    return {TokenKind::signed_value, entry.keyword == Keyword::true_ ? 1U : 0U};
  }

  [[nodiscard]] LOCKSTEP_INLINE bool is_open(const MacroEntry& entry) const {
    for (unsigned body = 0; body < open_; ++body) {
      if (bodies_[body].name == entry.name) {
        return true;
      }
    }
    return false;
  }

  LOCKSTEP_INLINE Token open(const MacroEntry& entry) {
    if (open_ == max_open_bodies) {
      return {TokenKind::undecided};
    }
    bodies_[open_++] = {entry.name, entry.body_end, reader_.at()};
    reader_ = {{scope_.macros.text.bytes, entry.body_end}, entry.body};
    return {nothing_yet};
  }

  Scope scope_;
  Reader reader_;
  Text source_;
  Body* bodies_;
  unsigned open_ = 0, taken_ = 0;
  int parentheses_ = 0;
  Awaited awaited_ = Awaited::anything;
  Token held_{};  // the value of the `defined` or the query that is being read
};

}  // namespace lockstep::directives
