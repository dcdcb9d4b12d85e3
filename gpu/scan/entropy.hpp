// The entropy of the 64 bytes that end at each byte, and the blobs that it finds.
#pragma once

#include <algorithm>

#include "gpu/scan/runs.hpp"

namespace lockstep::scan {

class EntropyWindow {
 public:
  static constexpr unsigned width = 64;

  // The window before `next`, which is the byte that it will take first.
  LOCKSTEP_INLINE EntropyWindow(const Text& text, Offset next) : text_(text), next_(next) {
    for (Offset at = next - size(); at < next; ++at) {
      add(text.bytes[at], 1);
    }
  }

  LOCKSTEP_INLINE void advance() {
    if (next_ >= width) {
      add(text_.bytes[next_ - width], -1);
    }
    add(text_.bytes[next_++], 1);
  }

  [[nodiscard]] LOCKSTEP_INLINE unsigned size() const { return next_ < width ? next_ : width; }
  // Of the whole window, times 2^32.
  [[nodiscard]] LOCKSTEP_INLINE std::int64_t bits() const {
    return text_.tables->count_bits[size()] - sum_;
  }
  // From 0 to 2^30.
  [[nodiscard]] LOCKSTEP_INLINE std::int64_t entropy() const {
    return next_ >= width ? bits() / (24 * width) : bits() / (24 * size());
  }

 private:
  LOCKSTEP_INLINE void add(std::uint8_t byte, int change) {
    const unsigned count = counts_[byte];
    counts_[byte] = count + change;
    sum_ += text_.tables->count_bits[count + change] - text_.tables->count_bits[count];
  }

  Text text_;
  Offset next_;
  std::int64_t sum_ = 0;
  std::array<std::uint8_t, 256> counts_{};
};

inline constexpr unsigned blob_bytes = 48;

LOCKSTEP_INLINE int wide_bytes_at(const Text& text, Offset at) {
  return text[at] >= 0x80 && text.wide_around(at).bytes > 0 ? 1 : 0;
}

LOCKSTEP_RARE bool has_hot_row(Text text, Offset first, Offset end) {
  EntropyWindow window(text, first);
  std::int64_t wide = 0;
  for (Offset at = first - window.size(); at < first; ++at) {
    wide += wide_bytes_at(text, at);
  }
  unsigned in_a_row = 0;
  for (Offset at = first; in_a_row < blob_bytes && end - at >= blob_bytes - in_a_row; ++at) {
    window.advance();
    wide += wide_bytes_at(text, at) - wide_bytes_at(text, at - EntropyWindow::width);
    in_a_row = 10 * window.bits() >= (51 * window.size() + 9 * wide) << 32 ? in_a_row + 1 : 0;
  }
  return in_a_row == blob_bytes;
}

// A hot window has 5.1 bits a byte, and so at least 35 different values.
template <class Bytes>
LOCKSTEP_INLINE bool may_be_hot(const Bytes& window) {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  unsigned others = 0;
  LOCKSTEP_UNROLL_ON_CARD
  for (unsigned index = 0; index < EntropyWindow::width; ++index) {
    const unsigned byte = window[index];
    const std::uint64_t bit = std::uint64_t{1} << byte % 64;
    low |= byte < 64 ? bit : 0;
    high |= byte >= 64 ? bit : 0;
    others += byte / 128;
  }
  return bit_count(low) + bit_count(high) + others >= 35;
}

// Any 48 bytes in a row hold the first byte of a block, so only those need be asked. `window` is
// the bytes that end with it.
template <class Bytes>
LOCKSTEP_INLINE bool starts_hot(const Text& text, Offset block, const Bytes& window) {
  if (!may_be_hot(window)) {
    return false;
  }
  const Offset probe = block * block_bytes;
  Offset first = probe;
  Offset end = probe;
  while (end < std::min<Offset>(text.size, probe + blob_bytes) && text.is(set::solid, end)) {
    ++end;
  }
  while (end > probe && first > 0 && probe - first < blob_bytes - 1 &&
         text.is(set::solid, first - 1)) {
    --first;
  }
  return end - first >= blob_bytes && has_hot_row(text, first, end);
}

}  // namespace lockstep::scan
