// The start of a directive: its # and its name.
#pragma once

#include <utility>

#include "gpu/directives/kind_names.hpp"
#include "gpu/directives/reader.hpp"

namespace lockstep::directives {

// Takes the next token if it is # or %:, and not ## or %:%:.
LOCKSTEP_INLINE bool take_hash(Reader& reader) {
  if (reader.take('#')) {
    return reader.peek() != '#';
  }
  return reader.take('%') && reader.take(':') &&
         (reader.peek() != '%' || reader.peek_second() != ':');
}

namespace kinds_detail {

inline constexpr auto first_named = static_cast<std::size_t>(Kind::define);
inline constexpr auto named = static_cast<std::size_t>(Kind::import_) + 1 - first_named;

template <std::size_t Code, std::size_t From>
inline constexpr Word part_of_name =
    From < kind_names[Code].size() ? word_of(kind_names[Code].substr(From)) : 0;

template <std::size_t... Index>
LOCKSTEP_INLINE Kind kind_named(Word head, Word tail, std::index_sequence<Index...> /*unused*/) {
  const std::size_t code = ((head == part_of_name<first_named + Index, 0> &&
                                     (!is_full(part_of_name<first_named + Index, 0>) ||
                                      tail == part_of_name<first_named + Index, sizeof(Word)>)
                                 ? first_named + Index
                                 : 0) |
                            ...);
  return code == 0 ? Kind::unknown : static_cast<Kind>(code);
}

}  // namespace kinds_detail

// Reads a logical line up to the end of the directive's name. Invalid if it is no directive.
LOCKSTEP_INLINE Kind read_kind(Reader& reader) {
  reader.skip_blanks();
  if (!take_hash(reader)) {
    return Kind::invalid;
  }
  const int byte = reader.skip_blanks();
  if (ends_line(byte)) {
    return Kind::null;
  }
  if (is_digit(byte)) {
    return Kind::linemarker;
  }
  const Word head = reader.take_word();
  return kinds_detail::kind_named(head, is_full(head) ? reader.take_word() : 0,
                                  std::make_index_sequence<kinds_detail::named>());
}

LOCKSTEP_INLINE bool changes_macro(Kind kind) {
  return kind == Kind::define || kind == Kind::undef;
}
LOCKSTEP_INLINE bool has_expression(Kind kind) { return kind == Kind::if_ || kind == Kind::elif; }
LOCKSTEP_INLINE bool is_in_chain(Kind kind) {
  return opens_chain(kind) || is_branch(kind) || kind == Kind::endif;
}

}  // namespace lockstep::directives
