// How the engines restate the recurrence, so that each cell takes as few instructions as it can.
//
// A cell holds H + bias, which keeps it positive: two can then share a register and one addition.
// For the global measures it also holds skew * (i + j), where skew is the smaller gap cost. That
// makes extending a gap free, and with linear gaps opening one too. Where open < extend a gap is
// opened afresh at every step, so only the borders show `extend`.
#pragma once

#include <algorithm>
#include <cstdint>

#include <lockstep/similarity_types.hpp>

#include "gpu/runtime/portable.hpp"

namespace lockstep::similarity {

enum class Mode : std::uint8_t { bits, linear, affine, local };

inline constexpr int bias = 512;  // more than any step can take from a border

// The last column must hold the result, so a string that does not fill its columns is padded.
// Padding after it copies the last cell only with linear gaps; padding before it copies the border.
constexpr bool pads_in_front(Mode mode) { return mode == Mode::affine || mode == Mode::bits; }

struct Recurrence {
  Recurrence() = default;
  Recurrence(const Costs& costs, bool may_use_bits)
      : gap_open(costs.gap_open),
        gap_extend(costs.gap_extend),
        sign(costs.measure == Measure::levenshtein ? -1 : 1) {
    if (costs.measure == Measure::local) {
      mode = Mode::local;
      open = gap_open;
      extend = std::min(gap_open, gap_extend);
      return;
    }
    skew = std::min(gap_open, gap_extend);
    open = gap_open - skew;
    slope = gap_extend - skew;
    const bool has_unit_costs = sign < 0 && gap_open == gap_extend && gap_open == costs.mismatch;
    if (may_use_bits && has_unit_costs) {
      mode = Mode::bits;
    } else {
      mode = open == 0 ? Mode::linear : Mode::affine;
    }
  }

  // What pairing two symbols adds to a cell.
  [[nodiscard]] LOCKSTEP_INLINE int entry(int substitution) const {
    return substitution + 2 * skew;
  }
  [[nodiscard]] LOCKSTEP_INLINE int padding_entry() const {
    return mode == Mode::affine ? -open : 0;
  }

  // The border's cell beside the symbol at this place, less the bias. Negative places are padding.
  [[nodiscard]] LOCKSTEP_INLINE int border(std::int64_t place) const {
    if (mode == Mode::local || place < 0) {
      return 0;
    }
    // A border this low can reach no cell.
    return -open - static_cast<int>(std::min<std::int64_t>(place * slope, bias / 4 * 3));
  }

  // From the last cell, the largest one (`local`), or the number of edits (`bits`).
  template <Mode M>
  [[nodiscard]] LOCKSTEP_INLINE Score score(std::uint32_t result, std::uint32_t columns,
                                            std::uint32_t rows) const {
    if constexpr (M == Mode::bits) {
      return static_cast<Score>(result * gap_open);
    } else if constexpr (M == Mode::local) {
      return static_cast<Score>(result - bias);
    } else {
      const std::uint32_t symbols = columns + rows;
      std::uint32_t alignment = result - bias - skew * symbols;
      if (columns == 0 || rows == 0) {
        alignment = symbols == 0 ? 0 : gap_extend - gap_open - gap_extend * symbols;
      }
      return static_cast<Score>(sign * alignment);
    }
  }

  // The longest that the shorter string of a pair may be for cells of 16 bits.
  [[nodiscard]] std::uint32_t longest_packed(int largest_substitution) const {
    const int gain = entry(largest_substitution);
    return gain <= 0 ? UINT32_MAX : static_cast<std::uint32_t>((UINT16_MAX - bias) / gain);
  }

  Mode mode{};
  int gap_open = 0, gap_extend = 0, sign = 0;
  int skew = 0;
  int open = 0, extend = 0;  // what is left of the gap costs inside the table
  int slope = 0;             // and of gap_extend on the borders
};

// Orders hits as unsigned numbers, best first.
LOCKSTEP_INLINE std::uint64_t rank_of(Hit hit, int sign) {
  const auto score = static_cast<std::uint32_t>(hit.score);
  return std::uint64_t{sign < 0 ? score : INT32_MAX - score} << 32 | hit.candidate;
}

LOCKSTEP_INLINE Hit hit_of(std::uint64_t rank, int sign) {
  const auto high = static_cast<std::uint32_t>(rank >> 32);
  return {static_cast<std::uint32_t>(rank), static_cast<Score>(sign < 0 ? high : INT32_MAX - high)};
}

inline constexpr std::uint64_t worst_rank = UINT64_MAX;

}  // namespace lockstep::similarity
