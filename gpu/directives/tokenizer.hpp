// The tokens of a condition or of a macro's body.
#pragma once

#include "gpu/directives/constants.hpp"
#include "gpu/directives/name.hpp"

namespace lockstep::directives {

// Whether a punctuator, or the start of one, can go on with this byte.
LOCKSTEP_INLINE bool punctuator_goes_on(Word spelling, int byte) {
  switch (spelling) {
    case '+':
    case '&':
    case '|':
    case '>':
      return byte == '=' || byte == static_cast<int>(spelling);
    case '*':
    case '/':
    case '^':
    case '!':
    case '=':
    case spelled<'<', '<'>:
    case spelled<'>', '>'>:
      return byte == '=';
    case '-':
      return byte == '=' || byte == '-' || byte == '>';
    case '<':
      return byte == '=' || byte == '<' || byte == ':' || byte == '%';
    case '%':
      return byte == '=' || byte == ':' || byte == '>';
    case ':':
      return byte == ':' || byte == '>';
    case '#':
      return byte == '#';
    case '.':
      return byte == '.' || byte == '*';
    case spelled<'.', '.'>:
      return byte == '.';
    case spelled<'-', '>'>:
      return byte == '*';
    case spelled<'<', '='>:
      return byte == '>';
    case spelled<'%', ':'>:
      return byte == '%';
    case spelled<'%', ':', '%'>:
      return byte == ':';
    default:
      return false;
  }
}

// The longest one, or else any one byte.
LOCKSTEP_INLINE Token read_punctuator(Reader& reader) {
  Token token{TokenKind::punctuator};
  Reader ahead = reader;
  Word spelling = 0;
  for (unsigned shift = 0; shift == 0 || punctuator_goes_on(spelling, ahead.peek()); shift += 8) {
    spelling |= static_cast<Word>(ahead.peek()) << shift;
    ahead.skip();
    if (spelling != spelled<'.', '.'> && spelling != spelled<'%', ':', '%'>) {
      token.bits = spelling;
      reader = ahead;
    }
  }
  return token.is(',') ? Token{TokenKind::undecided} : token;
}

LOCKSTEP_INLINE bool is_literal_prefix(Word word) {
  return word == 'L' || word == 'u' || word == 'U' || word == spelled<'u', '8'>;
}

LOCKSTEP_INLINE bool is_raw_prefix(Word word) {
  return word == 'R' || word == spelled<'L', 'R'> || word == spelled<'u', 'R'> ||
         word == spelled<'U', 'R'> || word == spelled<'u', '8', 'R'>;
}

LOCKSTEP_RARE Offset past_raw_string(Text text, Offset quote) {
  for (Offset at = quote + 1; at < text.size; ++at) {
    if (text.bytes[at] == '"' && closes_raw_string(text, quote, at)) {
      return at + 1;
    }
  }
  return text.size;
}

// The token that starts here. An identifier is put in `name`.
LOCKSTEP_INLINE Token read_token(Reader& reader, Name& name) {
  int byte = reader.peek();
  if (is_digit(byte) || (byte == '.' && is_digit(reader.peek_second()))) {
    return NumberReader(reader).read();
  }
  Word prefix = 0;
  if (is_identifier_byte(byte)) {
    name = Name::read(reader);
    prefix = name.head;
    byte = reader.peek();
    if (byte == '"' && is_raw_prefix(prefix) && opens_raw_string(reader.text(), reader.at())) {
      reader = {reader.text(), past_raw_string(reader.text(), reader.at())};
      return {TokenKind::unusable};
    }
  }
  if ((byte == '"' || byte == '\'') && (prefix == 0 || is_literal_prefix(prefix))) {
    Reader copy = reader;  // which lets the original stay in registers
    const Token literal = read_literal(copy, prefix);
    reader = copy;
    return literal;
  }
  return prefix != 0 ? Token{TokenKind::identifier} : read_punctuator(reader);
}

}  // namespace lockstep::directives
