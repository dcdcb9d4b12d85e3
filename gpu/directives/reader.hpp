#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "gpu/directives/text.hpp"

namespace lockstep::directives {

// Up to eight bytes of an identifier, the first in the lowest place.
using Word = std::uint64_t;

constexpr Word word_of(std::string_view text) {
  Word word = 0;
  for (std::size_t index = 0; index < text.size() && index < sizeof(Word); ++index) {
    word |= Word{static_cast<std::uint8_t>(text[index])} << (8 * index);
  }
  return word;
}

LOCKSTEP_INLINE constexpr bool is_full(Word word) { return word >> 56 != 0; }

// Reads on from a place between tokens, and sees no splices. Copy one to look ahead.
class Reader {
 public:
  LOCKSTEP_INLINE Reader(Text text, Offset at) : text_(text), at_(at) {}

  [[nodiscard]] LOCKSTEP_INLINE Text text() const { return text_; }
  [[nodiscard]] LOCKSTEP_INLINE Offset at() const { return at_; }

  // The next byte, or end_of_text.
  LOCKSTEP_INLINE int peek() {
    if (const int byte = byte_here(); byte != '\\') {
      return byte;
    }
    at_ = past_splices(text_, at_);
    return byte_here();
  }

  // The byte that peek() gave.
  LOCKSTEP_INLINE void skip() { ++at_; }

  LOCKSTEP_INLINE bool take(int byte) {
    const bool is_next = peek() == byte;
    at_ += is_next ? 1 : 0;
    return is_next;
  }

  // The byte after the one that peek() gave.
  [[nodiscard]] LOCKSTEP_INLINE int peek_second() const { return Reader(text_, at_ + 1).peek(); }

  // And comments. Returns peek().
  LOCKSTEP_INLINE int skip_blanks() {
    for (;;) {
      const int byte = peek();
      const Offset before = at_;
      if (is_space(byte) || byte == 0) {
        skip();
      } else if (byte == '/') {
        at_ = past_comment(text_, at_);
      }
      if (at_ == before) {
        return byte;
      }
    }
  }

  // As many of the next eight bytes as can be in an identifier.
  LOCKSTEP_INLINE Word take_word() {
    if (Word eight = 0; load_eight(eight)) {
      const Word others = ~identifier_bytes(eight) & every_byte(0x80);
      const Word kept = ((others & (0 - others)) >> 7) - 1;
      if (const Word first_other = kept + 1;
          others == 0 || (eight & (first_other * 0xFF)) != first_other * '\\') {
        at_ += static_cast<Offset>((kept & every_byte(1)) * every_byte(1) >> 56);
        return eight & kept;
      }
    }
    const Taken taken = word_by_bytes(text_, at_);
    at_ = taken.end;
    return taken.word;
  }

 private:
  struct Taken {
    Word word;
    Offset end;
  };

  [[nodiscard]] LOCKSTEP_INLINE int byte_here() const {
    return at_ < text_.size ? text_.bytes[at_] : end_of_text;
  }

  LOCKSTEP_INLINE static constexpr Word every_byte(unsigned byte) {
    return 0x0101010101010101 * Word{byte};
  }

  // The top bit of each byte is is_identifier_byte().
  LOCKSTEP_INLINE static Word identifier_bytes(Word eight) {
    const auto within = [](Word low_bits, unsigned first, unsigned last) {
      return (low_bits + every_byte(0x80 - first)) & ~(low_bits + every_byte(0x7F - last));
    };
    const Word low_bits = eight & every_byte(0x7F);
    return eight | within(low_bits | every_byte(0x20), 'a', 'z') | within(low_bits, '0', '9') |
           within(low_bits, '_', '_') | within(low_bits, '$', '$');
  }

  // Returns false too near an end of the text.
  LOCKSTEP_INLINE bool load_eight(Word& eight) const {
    const std::uint8_t* first = text_.bytes + at_;
#ifdef __CUDA_ARCH__
    const unsigned skew = reinterpret_cast<std::uintptr_t>(first) % sizeof(Word);
    if (at_ < skew || text_.size - at_ < 2 * sizeof(Word)) {
      return false;
    }
    const auto* words = reinterpret_cast<const Word*>(first - skew);
    eight = words[0] >> (8 * skew) | words[1] << 1 << (63 - 8 * skew);
#else
    if (text_.size - at_ < sizeof(Word)) {
      return false;
    }
    eight = 0;
    for (unsigned index = 0; index < sizeof(Word); ++index) {
      eight |= Word{first[index]} << (8 * index);
    }
#endif
    return true;
  }

  LOCKSTEP_RARE static Taken word_by_bytes(Text text, Offset at) {
    Reader reader(text, at);
    Word word = 0;
    for (unsigned shift = 0; shift < 64 && is_identifier_byte(reader.peek()); shift += 8) {
      word |= Word{text.bytes[reader.at_++]} << shift;
    }
    return {word, reader.at_};
  }

  // The slash's own offset if it starts none.
  LOCKSTEP_RARE static Offset past_comment(Text text, Offset slash) {
    Reader reader(text, slash + 1);
    if (reader.take('/')) {
      while (!ends_line(reader.peek())) {
        reader.skip();
      }
      return reader.at_;
    }
    if (!reader.take('*')) {
      return slash;
    }
    for (int byte = reader.peek(); byte != end_of_text; byte = reader.peek()) {
      reader.skip();
      if (byte == '*' && reader.take('/')) {
        break;
      }
    }
    return reader.at_;
  }

  Text text_;
  Offset at_;
};

}  // namespace lockstep::directives
