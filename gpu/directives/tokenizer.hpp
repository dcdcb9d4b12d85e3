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

// Whether a word that has just been read is the start of a literal, and so no identifier.
LOCKSTEP_INLINE bool starts_literal(const Name& name, Reader& reader) {
  const int byte = reader.peek();
  return ((byte == '"' || byte == '\'') && is_literal_prefix(name.head)) ||
         (byte == '"' && is_raw_prefix(name.head) && opens_raw_string(reader.text(), reader.at()));
}

// Returns whether the next token is an identifier, and puts that in `name`.
LOCKSTEP_INLINE bool read_identifier(Reader& reader, Name& name) {
  if (!starts_identifier(reader.skip_blanks())) {
    return false;
  }
  name = Name::read(reader);
  return !starts_literal(name, reader);
}

// The token that starts here. An identifier is put in `name`.
LOCKSTEP_INLINE Token read_token(Reader& reader, Name& name) {
  const int byte = reader.peek();
  if (is_digit(byte) || (byte == '.' && is_digit(reader.peek_second()))) {
    return NumberReader(reader).read();
  }
  name.head = 0;
  if (read_identifier(reader, name)) {
    return {TokenKind::identifier};
  }
  if (is_raw_prefix(name.head)) {
    reader = {reader.text(), past_raw_string(reader.text(), reader.at())};
    return {TokenKind::unusable};
  }
  if (name.head == 0 && byte != '"' && byte != '\'') {
    return read_punctuator(reader);
  }
  Reader copy = reader;  // which lets the original stay in registers
  const Token literal = read_literal(copy, name.head);
  reader = copy;
  return literal;
}

}  // namespace lockstep::directives
