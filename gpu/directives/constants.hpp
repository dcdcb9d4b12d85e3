// Integers and character constants.
#pragma once

#include <cstdint>

#include "gpu/directives/token.hpp"

namespace lockstep::directives {

// 16 for what is no digit.
LOCKSTEP_INLINE unsigned digit_value(int byte) {
  if (is_digit(byte)) {
    return byte - '0';
  }
  return lower_case(byte) >= 'a' && lower_case(byte) <= 'f' ? lower_case(byte) - 'a' + 10 : 16;
}

class NumberReader {
 public:
  LOCKSTEP_INLINE explicit NumberReader(Reader& reader) : reader_(&reader) {}

  // Takes the whole number, whatever it is.
  LOCKSTEP_INLINE Token read() {
    advance();
    const bool has_digits = take_digits(take_base());
    bool is_unsigned = take_either_case('u');
    const bool has_size = take_size();
    is_unsigned = is_unsigned || take_either_case('u');
    const bool is_integer = has_digits && has_size && byte_ == 0;
    while (byte_ != 0) {
      advance();
    }
    if (!is_integer) {
      return {TokenKind::unusable};
    }
    if (is_too_large_) {
      return {TokenKind::undecided};
    }
    return {is_unsigned || value_ >> 63 != 0 ? TokenKind::unsigned_value : TokenKind::signed_value,
            value_};
  }

 private:
  // To the number's next byte, or 0 at its end.
  LOCKSTEP_INLINE void advance() {
    const int byte = reader_->peek();
    if (is_identifier_byte(byte) || byte == '.' ||
        ((byte == '+' || byte == '-') && is_exponent(byte_)) ||
        (byte == '\'' && is_plain_word_byte(reader_->peek_second()))) {
      reader_->skip();
      byte_ = byte;
    } else {
      byte_ = 0;
    }
  }

  LOCKSTEP_INLINE bool take(bool is_wanted) {
    if (is_wanted) {
      advance();
    }
    return is_wanted;
  }
  LOCKSTEP_INLINE bool take_either_case(int letter) { return take(lower_case(byte_) == letter); }

  // An octal number's 0 is one of its digits.
  LOCKSTEP_INLINE unsigned take_base() {
    if (byte_ != '0') {
      return 10;
    }
    const int letter = lower_case(reader_->peek());
    if (letter != 'x' && letter != 'b') {
      return 8;
    }
    advance();
    advance();
    return letter == 'x' ? 16 : 2;
  }

  // Returns false if a digit is missing.
  LOCKSTEP_INLINE bool take_digits(unsigned base) {
    do {
      const unsigned digit = digit_value(byte_);
      if (digit >= base) {
        return false;
      }
      const std::uint64_t carry = ((value_ & UINT32_MAX) * base + digit) >> 32;
      is_too_large_ = is_too_large_ || (value_ >> 32) * base + carry > UINT32_MAX;
      value_ = value_ * base + digit;
      advance();
    } while (take(byte_ == '\'') || digit_value(byte_) < base);
    return true;
  }

  // Returns false for half of one.
  LOCKSTEP_INLINE bool take_size() {
    const int first = byte_;
    const int letter = lower_case(first);
    if (!take(letter == 'l' || letter == 'z' || letter == 'w') || letter == 'z') {
      return true;
    }
    return take(byte_ == (letter == 'l' ? first : first - 'w' + 'b')) || letter == 'l';
  }

  Reader* reader_;
  int byte_ = 0;
  std::uint64_t value_ = 0;
  bool is_too_large_ = false;
};

inline constexpr std::uint64_t not_covered = std::uint64_t{1} << 32;  // or more: it fits no type

LOCKSTEP_INLINE std::uint64_t simple_escape(int byte) {
  switch (byte) {
    case 'a':
      return '\a';
    case 'b':
      return '\b';
    case 'e':
      return 0x1B;
    case 'f':
      return '\f';
    case 'n':
      return '\n';
    case 'r':
      return '\r';
    case 't':
      return '\t';
    case 'v':
      return '\v';
    default:
      return byte == '\'' || byte == '"' || byte == '?' || byte == '\\' ? byte : not_covered;
  }
}

// After its backslash.
LOCKSTEP_INLINE std::uint64_t read_escape(Reader& reader) {
  const int first = reader.peek();
  if (ends_line(first)) {
    return not_covered;
  }
  const bool is_hex = reader.take('x');
  const unsigned base = is_hex ? 16 : 8;
  if (!is_hex && digit_value(first) >= base) {
    reader.skip();
    return simple_escape(first);
  }
  std::uint64_t value = 0;
  Offset digits = 0;
  for (; (is_hex || digits < 3) && digit_value(reader.peek()) < base; ++digits, reader.skip()) {
    value = value >= not_covered ? value : value * base + digit_value(reader.peek());
  }
  return digits == 0 ? not_covered : value;
}

// A string or a character constant, from its opening quote. `prefix` is L, u, U, u8 or nothing.
LOCKSTEP_RARE Token read_literal(Reader& reader, Word prefix) {
  const int quote = reader.peek();
  reader.skip();
  std::uint32_t packed = 0;
  std::uint64_t all_bits = 0;
  Offset count = 0;
  for (int byte = reader.peek(); byte != quote && !ends_line(byte); byte = reader.peek(), ++count) {
    reader.skip();
    const std::uint64_t plain = byte < 0x80 ? byte : not_covered;
    const std::uint64_t character = byte == '\\' ? read_escape(reader) : plain;
    packed = packed << 8 | static_cast<std::uint32_t>(character);
    all_bits |= character;
  }
  if (!reader.take(quote) || quote == '"' || count == 0) {
    return {TokenKind::unusable};
  }
  const unsigned prefixed_bits = prefix == 'u' ? 16 : 32;
  if (prefix == spelled<'u', '8'> || count > (prefix == 0 ? 4U : 1U) ||
      all_bits >> (prefix == 0 ? 8 : prefixed_bits) != 0) {
    return {TokenKind::undecided};
  }
  if (prefix == 'u' || prefix == 'U') {
    return {TokenKind::unsigned_value, packed};
  }
  const std::int64_t value = prefix == 0 && count == 1 ? static_cast<std::int8_t>(packed)
                                                       : static_cast<std::int32_t>(packed);
  return {TokenKind::signed_value, static_cast<std::uint64_t>(value)};
}

}  // namespace lockstep::directives
