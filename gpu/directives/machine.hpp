// The finite machine that finds where logical lines end, and which of them start with # or %. It
// takes a byte at a time, so a file can be cut anywhere. Only a raw string's delimiter is beyond
// it: the machine stays in `raw`, and advance() takes it out.
#pragma once

#include <array>
#include <cstdint>

#include "gpu/directives/text.hpp"

namespace lockstep::directives::machine {

// A `fresh` mode is one with no token yet on the logical line. Common ones come first, which keeps
// them in different banks of shared memory.
enum class Mode : std::uint8_t {
  code,
  identifier,
  fresh,
  line_ended,  // just now; otherwise `fresh`
  block,
  fresh_block,
  line_comment,
  number,
  star,
  fresh_star,
  string,
  character,
  hash,  // a # or % has just started the line; otherwise `code`
  slash,
  fresh_slash,
  prefix,  // L, U or u8
  prefix_u,
  raw_prefix,
  exponent,
  separator,  // a number and a '
  string_escape,
  character_escape,
  raw,
};
inline constexpr unsigned mode_count = static_cast<unsigned>(Mode::raw) + 1;

// How much has been seen of what may be a splice.
enum class Splice : std::uint8_t { none, backslash, spaces, carriage_return };

// The lowest bit is set where the byte was an event: the end of a line, or its leading # or %.
using State = std::uint8_t;
inline constexpr unsigned state_count = 2 * 4 * mode_count;

LOCKSTEP_INLINE constexpr State state_of(Mode mode, Splice splice = Splice::none) {
  return static_cast<State>(
      2 * (static_cast<unsigned>(splice) * mode_count + static_cast<unsigned>(mode)) +
      (mode == Mode::line_ended || mode == Mode::hash ? 1 : 0));
}
LOCKSTEP_INLINE constexpr Mode mode_of(State state) {
  return static_cast<Mode>(state / 2 % mode_count);
}
LOCKSTEP_INLINE constexpr Splice splice_of(State state) {
  return static_cast<Splice>(state / 2 / mode_count);
}

LOCKSTEP_INLINE constexpr bool is_unclosed(Mode mode) {
  return mode == Mode::block || mode == Mode::fresh_block || mode == Mode::star ||
         mode == Mode::fresh_star || mode == Mode::raw;
}

// The state that it would be if the line had a token already.
LOCKSTEP_INLINE constexpr State stale(State state) {
  const auto with = [&](Mode mode) { return state_of(mode, splice_of(state)); };
  switch (mode_of(state)) {
    case Mode::fresh:
    case Mode::line_ended:
      return with(Mode::code);
    case Mode::fresh_slash:
      return with(Mode::slash);
    case Mode::fresh_block:
      return with(Mode::block);
    case Mode::fresh_star:
      return with(Mode::star);
    default:
      return state;
  }
}

namespace rules {

constexpr Mode between_tokens(int byte, bool is_fresh) {
  switch (byte) {
    case '/':
      return is_fresh ? Mode::fresh_slash : Mode::slash;
    case '#':
    case '%':
      return is_fresh ? Mode::hash : Mode::code;
    case '"':
      return Mode::string;
    case '\'':
      return Mode::character;
    case 'L':
    case 'U':
      return Mode::prefix;
    case 'u':
      return Mode::prefix_u;
    case 'R':
      return Mode::raw_prefix;
    default:
      break;
  }
  if (is_identifier_byte(byte)) {
    return is_digit(byte) ? Mode::number : Mode::identifier;
  }
  if (is_newline(byte)) {
    return Mode::line_ended;
  }
  return is_fresh && (is_space(byte) || byte == 0) ? Mode::fresh : Mode::code;
}

constexpr Mode in_identifier(Mode mode, int byte) {
  if (byte == '"' && mode == Mode::raw_prefix) {
    return Mode::raw;
  }
  if (byte == 'R' && (mode == Mode::prefix || mode == Mode::prefix_u)) {
    return Mode::raw_prefix;
  }
  if (byte == '8' && mode == Mode::prefix_u) {
    return Mode::prefix;
  }
  return is_identifier_byte(byte) ? Mode::identifier : between_tokens(byte, false);
}

constexpr Mode in_number(Mode mode, int byte) {
  if (is_identifier_byte(byte) || byte == '.' ||
      (mode == Mode::exponent && (byte == '+' || byte == '-'))) {
    return is_exponent(byte) ? Mode::exponent : Mode::number;
  }
  return byte == '\'' ? Mode::separator : between_tokens(byte, false);
}

constexpr Mode in_literal(Mode mode, int byte) {
  const bool is_string = mode == Mode::string || mode == Mode::string_escape;
  const Mode inside = is_string ? Mode::string : Mode::character;
  if (is_newline(byte)) {
    return Mode::line_ended;
  }
  if (mode == inside && byte == '\\') {
    return is_string ? Mode::string_escape : Mode::character_escape;
  }
  return mode == inside && byte == (is_string ? '"' : '\'') ? Mode::code : inside;
}

constexpr Mode after_slash(int byte, Mode block) {
  if (byte == '*') {
    return block;
  }
  return byte == '/' ? Mode::line_comment : between_tokens(byte, false);
}

constexpr Mode in_block(Mode mode, int byte, Mode around, Mode block, Mode star) {
  if (mode == star && byte == '/') {
    return around;
  }
  return byte == '*' ? star : block;
}

// On text without splices.
constexpr Mode next_mode(Mode mode, int byte) {
  switch (mode) {
    case Mode::fresh:
    case Mode::line_ended:
      return between_tokens(byte, true);
    case Mode::code:
    case Mode::hash:
      return between_tokens(byte, false);
    case Mode::slash:
      return after_slash(byte, Mode::block);
    case Mode::fresh_slash:
      return after_slash(byte, Mode::fresh_block);
    case Mode::block:
    case Mode::star:
      return in_block(mode, byte, Mode::code, Mode::block, Mode::star);
    case Mode::fresh_block:
    case Mode::fresh_star:
      return in_block(mode, byte, Mode::fresh, Mode::fresh_block, Mode::fresh_star);
    case Mode::line_comment:
      return is_newline(byte) ? Mode::line_ended : mode;
    case Mode::identifier:
    case Mode::prefix:
    case Mode::prefix_u:
    case Mode::raw_prefix:
      return in_identifier(mode, byte);
    case Mode::number:
    case Mode::exponent:
      return in_number(mode, byte);
    case Mode::separator:
      return is_plain_word_byte(byte) ? in_number(mode, byte) : in_literal(Mode::character, byte);
    case Mode::raw:
      return mode;
    default:
      return in_literal(mode, byte);
  }
}

constexpr State next_state(State state, int byte) {
  Mode mode = mode_of(state);
  const Splice splice = splice_of(state);
  if (splice == Splice::carriage_return && byte == '\n') {
    return state_of(mode);
  }
  if (splice == Splice::backslash || splice == Splice::spaces) {
    if (is_newline(byte)) {
      return state_of(mode, byte == '\r' ? Splice::carriage_return : Splice::none);
    }
    if (is_space(byte)) {
      return state_of(mode, Splice::spaces);
    }
    mode = next_mode(mode, '\\');
    mode = splice == Splice::spaces ? next_mode(mode, ' ') : mode;
  }
  if (byte != '\\' || mode == Mode::raw) {
    return state_of(next_mode(mode, byte));
  }
  // An event must not happen again at the splice's end.
  const bool is_event = (state_of(mode) & 1) != 0;
  return state_of(is_event ? next_mode(mode, ' ') : mode, Splice::backslash);
}

// One byte of each class that the rules tell apart.
inline constexpr std::string_view samples{";a 0e*/.+u8LR#\"'\\$\0\n\r", 21};

constexpr int sample_for(int byte) {
  if (is_exponent(byte)) {
    return 'e';
  }
  if (samples.find(static_cast<char>(byte)) != std::string_view::npos) {
    return byte;
  }
  switch (byte) {
    case '%':
      return '#';
    case '-':
      return '+';
    case 'U':
      return 'L';
    default:
      break;
  }
  if (is_plain_word_byte(byte)) {
    return is_digit(byte) ? '0' : 'a';
  }
  if (is_space(byte)) {
    return ' ';
  }
  return is_identifier_byte(byte) ? '$' : ';';
}

}  // namespace rules

// Four times the class's number, plus these.
using ByteClass = std::uint8_t;
inline constexpr ByteClass line_feed_bit = 1;
inline constexpr ByteClass carriage_return_bit = 2;
inline constexpr unsigned class_limit = 4 * rules::samples.size();

struct alignas(16) Table {
  // A class's row then starts on an odd number of words from the last.
  static constexpr unsigned step = state_count / 4 + 1;

  [[nodiscard]] LOCKSTEP_INLINE constexpr State next(State state, ByteClass byte_class) const {
    return states[byte_class * step + state];
  }

  ByteClass classes[256];
  State states[(class_limit + 4) * step];
};

constexpr Table make_table() {
  Table table{};
  for (int byte = 0; byte < 256; ++byte) {
    const int sample = rules::sample_for(byte);
    table.classes[byte] = static_cast<ByteClass>(
        4 * rules::samples.find(static_cast<char>(sample)) + (byte == '\n' ? line_feed_bit : 0) +
        (byte == '\r' ? carriage_return_bit : 0));
    for (unsigned state = 0; byte == sample && state < state_count; ++state) {
      table.states[table.classes[byte] * Table::step + state] =
          rules::next_state(static_cast<State>(state), byte);
    }
  }
  return table;
}

inline constexpr State raw = state_of(Mode::raw);

// All that matters of the bytes before some offset.
struct Place {
  State state = state_of(Mode::fresh);
  Offset quote = 0;  // that opened the raw string, if it is in one
};

LOCKSTEP_INLINE void advance(const Table& table, Text text, Offset at, Place& place) {
  const int byte = text.bytes[at];
  if (place.state == raw) {
    if (byte == '"' && closes_raw_string(text, place.quote, at)) {
      place.state = state_of(Mode::code);
    }
    return;
  }
  place.state = table.next(place.state, table.classes[byte]);
  if (place.state == raw) {
    place = {opens_raw_string(text, at) ? raw : state_of(Mode::string), at};
  }
}

}  // namespace lockstep::directives::machine
