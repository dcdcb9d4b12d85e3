#pragma once

#include <array>
#include <cstdint>

#include "gpu/scan/tables.hpp"
#include "workloads/scan/signs.hpp"

namespace lockstep::scan {

// Follows all the ways through a sign at once. Bit i stands for having passed i of its bytes.
class SignTester {
 public:
  explicit SignTester(const Sign& sign);

  [[nodiscard]] LOCKSTEP_INLINE bool starts_at(const Text& text, Offset at) const {
    std::uint32_t passed = 1;
    while (passed - 1 < whole_ - 1) {
      passed |= ((passed & optional_) + optional_) ^ optional_;
      passed = (passed & by_byte_[text[at++]]) << 1;
    }
    return passed != 0;
  }

 private:
  std::array<std::uint32_t, 256> by_byte_{};
  std::uint32_t optional_ = 0, whole_;
};

// Every match has a token with one of these signs, and at most `lead` significant tokens before
// that one. So the host need not lex the lines that are far from any.
struct Clues {
  static constexpr unsigned most_depth = 8, buckets = 8;
  using ByNibble = std::array<std::uint8_t, 16>;

  Signs signs;  // none, if nothing of the sort is known
  unsigned lead = 0;

  // For each of a sign's first `depth` bytes, the buckets that allow its halves. Sign i is in the
  // bucket i % buckets.
  unsigned depth = 0;
  alignas(16) std::array<ByNibble, most_depth> by_low{}, by_high{};
  std::vector<SignTester> testers{};
};

Clues clues_of(const syntax::Node& pattern);

}  // namespace lockstep::scan
