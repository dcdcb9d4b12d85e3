#pragma once

#include <cstdint>

#include "gpu/directives/reader.hpp"

namespace lockstep::directives {

enum class TokenKind : std::uint8_t {
  end,
  punctuator,
  identifier,
  signed_value,
  unsigned_value,
  unknown_value,
  unusable,   // in an expression: a string, a float
  undecided,  // this and the next stop the expansion
  error,
};

struct Token {
  [[nodiscard]] LOCKSTEP_INLINE bool is(Word spelling) const {
    return kind == TokenKind::punctuator && bits == spelling;
  }

  TokenKind kind;
  std::uint64_t bits = 0;  // a value, or a punctuator's spelling
};

// A punctuator as a Word.
template <char... Bytes>
inline constexpr Word spelled = [] {
  constexpr char bytes[]{Bytes...};
  return word_of({bytes, sizeof...(Bytes)});
}();

}  // namespace lockstep::directives
