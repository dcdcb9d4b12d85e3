// What the token rules look up. The host builds it once, and a device gets a copy.
#pragma once

#include <array>
#include <cstdint>

#include <lockstep/scan_types.hpp>

#include "gpu/runtime/bits.hpp"
#include "gpu/runtime/utf8.hpp"
#include "gpu/scan/byte_sets.hpp"
#include "reference/scan/unicode.hpp"

namespace lockstep::scan {

using Offset = std::uint64_t;

template <class Pairs>
LOCKSTEP_INLINE const unicode::Pair& last_from(const Pairs& pairs, char32_t character) {
  unsigned first = 0;
  for (unsigned count = pairs.size(); count > 1; count -= count / 2) {
    first += pairs[first + count / 2].first <= character ? count / 2 : 0;
  }
  return pairs[first];
}

template <class Pairs>
LOCKSTEP_INLINE bool is_among(const Pairs& ranges, char32_t character) {
  const unicode::Pair& range = last_from(ranges, character);
  return range.first <= character && character <= range.second;
}

struct Tables {
  static constexpr char32_t letters_end = unicode::alphabetic.back().second + 1;
  static constexpr unsigned longest_symbol = 6;

  // What a short text can be, in the top byte of its entry.
  static constexpr unsigned attached_unit = 1, free_unit = 2, month = 4, short_country_code = 8;

  // `text` holds its first byte lowest.
  [[nodiscard]] LOCKSTEP_INLINE unsigned slot_of(std::uint64_t text) const {
    auto slot = static_cast<unsigned>(text * 0x9E3779B97F4A7C15 >> 54);
    while (symbols[slot] != 0 && symbols[slot] << 8 != text << 8) {
      slot = (slot + 1) % symbols.size();
    }
    return slot;
  }
  [[nodiscard]] LOCKSTEP_INLINE bool is_symbol(std::uint64_t text, unsigned sorts) const {
    return (symbols[slot_of(text)] >> 56 & sorts) != 0;
  }
  [[nodiscard]] LOCKSTEP_INLINE bool is_letter(char32_t character) const {
    return character < letters_end && (letters[character / 32] >> character % 32 & 1) != 0;
  }
  [[nodiscard]] LOCKSTEP_INLINE char32_t lowercase(char32_t character) const {
    if (character < 0x80) {
      return (sets[character] & set::upper) != 0 ? character + 32 : character;
    }
    const unicode::Pair& pair = last_from(to_lower, character);
    return pair.first == character ? pair.second : character;
  }

  std::array<ByteSets, 256> sets;
  std::array<Kind, 256> plain_kinds;  // by first byte
  std::array<std::uint64_t, 1024> symbols;
  std::array<std::int64_t, 65> count_bits;  // count * lg(count)
  std::array<std::uint32_t, 256> length_magnitudes;
  std::array<std::uint32_t, divide_up<char32_t>(letters_end, 32)> letters;
  std::array<unicode::Pair, unicode::numeric.size()> numeric;
  std::array<unicode::Pair, unicode::white_space.size()> white_space;
  std::array<unicode::Pair, unicode::to_lower.size()> to_lower;
};

const Tables& host_tables();

// For each eight of a texture's 512 bytes, oldest first: the weight of any choice among them.
using TextureWeights = std::array<std::array<std::uint32_t, 256>, 64>;
const TextureWeights& host_texture_weights();

// Bytes that the rules read. Beyond either end they read as 0.
struct Text {
  LOCKSTEP_INLINE unsigned operator[](Offset at) const { return at < size ? bytes[at] : 0; }
  [[nodiscard]] LOCKSTEP_INLINE ByteSets sets_at(Offset at) const {
    return tables->sets[(*this)[at]];
  }
  [[nodiscard]] LOCKSTEP_INLINE bool is(ByteSets sets, Offset at) const {
    return (sets_at(at) & sets) != 0;
  }

  // The wide character that starts there. It has no bytes if there is none.
  [[nodiscard]] LOCKSTEP_INLINE Decoded wide_at(Offset at) const {
    return (*this)[at] < 0x80 ? Decoded{} : decode_utf8(bytes + at, size - at);
  }
  // Likewise, the one that holds this byte.
  [[nodiscard]] LOCKSTEP_INLINE Decoded wide_around(Offset at) const {
    Offset start = at;
    while (at - start < 3 && is_tail((*this)[start])) {
      --start;
    }
    const Decoded wide = wide_at(start);
    return wide.bytes > at - start ? wide : Decoded{};
  }
  [[nodiscard]] LOCKSTEP_INLINE bool is_letter(Decoded wide) const {
    return wide.bytes > 0 && tables->is_letter(wide.code_point);
  }

  const std::uint8_t* bytes;
  Offset size;
  const Tables* tables;
};

}  // namespace lockstep::scan
