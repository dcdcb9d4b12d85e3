#pragma once

#include <cstdint>

namespace lockstep {

// A set of byte values, for use as a template argument.
struct ByteSet {
  [[nodiscard]] constexpr bool has(unsigned value) const {
    return (words[value / 64] >> (value % 64) & 1) != 0;
  }

  // How many of [first, first + length) are in the set.
  [[nodiscard]] constexpr unsigned count(unsigned first, unsigned length) const {
    unsigned members = 0;
    for (unsigned value = first; value < first + length; ++value) {
      members += has(value) ? 1 : 0;
    }
    return members;
  }

  // Whether the set looks the same in the `length` values from `first` as in the next `length`.
  [[nodiscard]] constexpr bool repeats(unsigned first, unsigned length) const {
    for (unsigned value = first; value < first + length; ++value) {
      if (has(value) != has(value + length)) {
        return false;
      }
    }
    return true;
  }

  constexpr ByteSet operator|(ByteSet other) const {
    for (unsigned word = 0; word < 4; ++word) {
      other.words[word] |= words[word];
    }
    return other;
  }

  std::uint64_t words[4];
};

constexpr ByteSet byte_range(unsigned first, unsigned last) {
  ByteSet set{};
  for (unsigned value = first; value <= last; ++value) {
    set.words[value / 64] |= std::uint64_t{1} << (value % 64);
  }
  return set;
}

template <class... Values>
constexpr ByteSet byte_values(Values... values) {
  return (byte_range(static_cast<unsigned>(values), static_cast<unsigned>(values)) | ...);
}

}  // namespace lockstep
