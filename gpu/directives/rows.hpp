#pragma once

#include "gpu/directives/expander.hpp"

namespace lockstep::directives {

// A row of a token table, as a file of its own. An empty one if its span leaves the source.
LOCKSTEP_INLINE Text text_of_row(const TokenTable& tokens, std::uint64_t row) {
  const std::uint64_t start = tokens.starts[row];
  const Offset length = tokens.lengths[row];
  return start + length <= tokens.source.size() ? Text{tokens.source.data() + start, length}
                                                : Text{nullptr, 0};
}

LOCKSTEP_INLINE Kind kind_of_row(const TokenTable& tokens, std::uint64_t row) {
  if (tokens.types[row] != tokens.directive_type) {
    return Kind::none;
  }
  const Text text = text_of_row(tokens, row);
  Reader reader(text, text.start());
  return read_kind(reader);
}

LOCKSTEP_INLINE Scope scope_of_row(const Macros& macros, const TokenTable& tokens,
                                   std::uint64_t row) {
  const Text text = text_of_row(tokens, row);
  return {macros, {text}, text.start()};
}

inline TokenTable some_rows(TokenTable tokens, std::size_t first, std::size_t count) {
  for (auto* column : {&tokens.types, &tokens.starts, &tokens.lengths}) {
    *column = column->subspan(first, count);
  }
  return tokens;
}

}  // namespace lockstep::directives
