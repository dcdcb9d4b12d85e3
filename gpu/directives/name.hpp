#pragma once

#include <cstdint>

#include "gpu/directives/reader.hpp"

namespace lockstep::directives {

// An identifier of any length, where it stands.
struct Name {
  LOCKSTEP_INLINE static Name read(Reader& reader) {
    Name name{reader, reader.take_word(), 0};
    Word mixed = 0;
    for (Word word = name.head; word != 0; word = is_full(word) ? reader.take_word() : 0) {
      mixed = (mixed ^ mixed >> 32 ^ word) * 0x9E3779B97F4A7C15;
    }
    name.hash = static_cast<std::uint32_t>((mixed ^ mixed >> 32) * 0xBF58476D1CE4E5B9 >> 32);
    return name;
  }

  [[nodiscard]] LOCKSTEP_INLINE bool is_at(Reader other) const {
    for (Reader own = start;;) {
      const Word word = own.take_word();
      if (word != other.take_word()) {
        return false;
      }
      if (!is_full(word)) {
        return true;
      }
    }
  }

  // Where to start in a hash table, and where to go on.
  [[nodiscard]] LOCKSTEP_INLINE std::uint32_t first_slot(std::uint32_t slots) const {
    return static_cast<std::uint32_t>(std::uint64_t{hash} * slots >> 32);
  }
  LOCKSTEP_INLINE static std::uint32_t next_slot(std::uint32_t slot, std::uint32_t slots) {
    return slot + 1 == slots ? 0 : slot + 1;
  }

  Reader start;
  Word head;
  std::uint32_t hash;
};

}  // namespace lockstep::directives
