// Turns both sets of strings into words of four symbols, which is what the sweeps read.
// Strings are numbered through both sets, queries first.
#pragma once

#include <array>
#include <cstdint>

#include <lockstep/buffer.hpp>
#include <lockstep/similarity_types.hpp>

#include "gpu/runtime/portable.hpp"

namespace lockstep::similarity {

inline constexpr unsigned word_symbols = 4;

// Every string has a word, and starts on one. Class 0 fills up its last.
struct alignas(16) Word {
  // The top bits of the first symbol are 0, or in a string's last word 1 more than its symbols.
  static constexpr unsigned ending_shift = 29;

  std::array<std::uint32_t, word_symbols> symbols;
};

LOCKSTEP_INLINE std::uint32_t words_for(std::uint32_t length) {
  return length == 0 ? 1 : divide_up(length, word_symbols);
}

// A profile has a row for each class. For many classes it has a row for each value of each digit
// instead, and two symbols are equal if all their digits are. A symbol holds its rows, a byte each.
struct Alphabet {
  [[nodiscard]] LOCKSTEP_INLINE unsigned rows() const {
    return digits == 1 ? classes : digits << digit_bits;
  }

  [[nodiscard]] LOCKSTEP_INLINE std::uint32_t symbol(std::uint32_t symbol_class) const {
    if (digits == 1) {
      return symbol_class;
    }
    // The highest digit takes the lowest rows, which leaves its byte room for Word's ending.
    std::uint32_t bytes = 0;
    for (unsigned digit = 0; digit < digits; ++digit) {
      const unsigned value = (symbol_class >> (digit * digit_bits)) & ((1U << digit_bits) - 1);
      bytes |= ((digits - 1 - digit) << digit_bits | value) << (8 * digit);
    }
    return bytes;
  }

  unsigned classes;  // with class 0
  unsigned digits;
  unsigned digit_bits;
};

// What the host needs to know before it can plan.
struct Summary {
  std::array<std::uint64_t, 2> words;    // of the queries, and of both sets
  std::array<std::uint32_t, 2> longest;  // of each set
  std::uint32_t classes;                 // claimed so far
  std::uint32_t is_faulty;               // bad offsets or UTF-8; the host then looks for the cause
};

struct Census {
  std::array<Strings, 2> sets;
  bool utf8;
  bool needs_classes;  // or else each byte is its own class

  Summary* summary;            // starts as zeros, and so does the next
  std::uint32_t* class_of;     // by byte or code point; 0 for those that do not occur
  std::uint32_t* lengths;      // by string
  std::uint64_t* first_words;  // by string, and one more

  // For UTF-8, by block of 32 bytes: where code points start, and how many started before.
  std::uint32_t* starts;
  std::uint64_t* earlier;

  [[nodiscard]] LOCKSTEP_INLINE std::uint64_t strings() const {
    return sets[0].count() + sets[1].count();
  }
  [[nodiscard]] LOCKSTEP_INLINE std::uint64_t query_blocks() const {
    return sets[0].bytes.size() / 32 + 1;
  }
  [[nodiscard]] LOCKSTEP_INLINE std::uint64_t blocks() const {
    return query_blocks() + sets[1].bytes.size() / 32 + 1;
  }
};

struct SymbolKernels {
  static constexpr const char* library = "lockstep_similarity_kernels";

  // Fills in all the census's arrays.
  void (*take_census)(gpu::Stream&, gpu::Workspace&, const Census&);
  void (*write_words)(gpu::Stream&, const Census&, Alphabet, std::span<Word> words);
};

}  // namespace lockstep::similarity
