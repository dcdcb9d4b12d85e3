// One kernel shape serves every tier. The strings of one set are *held*: laid end to end over the
// lanes of a warp, a strip of columns to a lane. The strings of the other are *streamed* back to
// back through those lanes, a word of four rows at a step, each lane a step behind the one before.
// 32 lanes' worth of held strings is a *panel*. A block writes a panel's profile (what each class
// of symbol adds in each column) to shared memory, and each of its warps streams a different part.
#pragma once

#include <cstdint>

#include "gpu/similarity/recurrence.hpp"
#include "gpu/similarity/symbols.hpp"

namespace lockstep::similarity {

inline constexpr unsigned panel_lanes = 32;
inline constexpr unsigned max_sweep_warps = 8;
inline constexpr unsigned relay_steps = 32;
inline constexpr unsigned table_stride = Matrix::max_classes + 1;

// What the planner must know of a kernel.
struct LaneLayout {
  Mode mode;
  unsigned columns;  // of a lane
  unsigned strings;  // that share its registers
  unsigned digits;
  bool takes_slope = false;  // of the borders

  [[nodiscard]] constexpr unsigned row_bytes() const {
    return panel_lanes * (mode == Mode::bits ? columns / 8 : columns * 2);
  }
  // What a lane hands to the next at each step.
  [[nodiscard]] constexpr unsigned edge_words() const {
    if (mode == Mode::bits) {
      return 2;
    }
    return (mode == Mode::linear ? 1 : 2) * word_symbols + (mode == Mode::local ? 1 : 0);
  }
  [[nodiscard]] constexpr unsigned edge_bytes() const {
    return edge_words() <= 2 ? 8 : divide_up(edge_words(), 4U) * 16;
  }
  // Where the top border differs from column to column, it is one more row of the profile.
  [[nodiscard]] constexpr bool has_top_row() const { return mode == Mode::affine || takes_slope; }
  [[nodiscard]] constexpr unsigned profile_bytes(unsigned rows) const {
    return (rows + (has_top_row() ? 1 : 0)) * row_bytes();
  }
  [[nodiscard]] constexpr unsigned shared_bytes(unsigned rows, unsigned warps) const {
    return profile_bytes(rows) + (1 + 2 * relay_steps * warps) * edge_bytes();
  }
  // Of the largest size, on one multiprocessor, as far as registers go.
  [[nodiscard]] constexpr unsigned blocks() const { return mode == Mode::bits ? 3 : 2; }
  [[nodiscard]] constexpr std::uint32_t lanes_for(std::uint32_t length) const {
    return length == 0 ? 1 : divide_up(length, columns);
  }

  bool operator==(const LaneLayout&) const = default;
};

constexpr LaneLayout bits_layout(bool is_narrow, unsigned digits) {
  return {Mode::bits, is_narrow ? 32U : 128U, 1, digits};
}
constexpr LaneLayout packed_layout(Mode mode) {
  return {mode, mode == Mode::linear ? 32U : 16U, 2, 1};
}
constexpr LaneLayout wide_layout(Mode mode, bool takes_slope) {
  return {mode, 16, 1, 1, takes_slope && mode == Mode::linear};
}
constexpr LaneLayout digits_layout(Mode mode) { return {mode, 8, 1, 4, mode == Mode::linear}; }

// The entries that a packed profile can hold.
inline constexpr int max_packed_entry = 63;

// The held strings that share some lanes. The first is the longer; without a second it stands
// twice.
struct Slot {
  std::uint32_t first, second;
};

// Up to 32 slots that a block takes panel by panel, so that a string may cross from one to the
// next. A *chained* run is one panel of one slot. It works at the same time as the run of the panel
// before it, and waits for that one's edges. Blocks draw runs in order, so that one has always
// started.
struct Run {
  std::uint32_t first_slot, slots;
  std::uint32_t first_panel, end_panel;
  std::uint32_t first_streamed;  // strings before this one are skipped
  std::uint32_t is_chained;
  std::uint64_t first_edge;  // of a chained run's slot
};

// A cost, negated, for one or two cells in a register. As a kernel's argument it takes no register.
struct RegisterCost {
  static constexpr RegisterCost of(int cost, LaneLayout layout) {
    const auto negated = static_cast<unsigned>(-cost);
    return layout.strings == 1 ? RegisterCost{negated, negated}
                               : RegisterCost{negated * 0x10001, (negated & 0xFFFF) * 0x10001};
  }

  unsigned as_one_number, as_halves;
};

struct Sweep {
  const Word* words;
  const std::uint64_t* first_words;
  const std::uint32_t* lengths;
  Alphabet alphabet;
  Recurrence recurrence;
  RegisterCost open, extend;
  const std::int16_t* entries;      // one digit: by streamed class, then held class
  int match_entry, mismatch_entry;  // more digits

  std::uint32_t first_held, end_held;
  std::uint32_t first_streamed, end_streamed;
  bool is_uniform;  // the streamed strings all have as many words
  // Each held string meets only the streamed one in the same place.
  bool is_pairs;
  // The sets are one. A score is computed once and stored on both sides of the diagonal.
  bool is_mirrored;

  // The runs. Pairs that are not chained need no list: then `runs` is null, a run is `run_pairs`
  // pairs in a row, and those of more than `max_lanes` are left out.
  const Slot* slots;
  const Run* runs;
  std::uint32_t run_count, run_pairs, max_lanes;
  std::uint32_t chunks;           // of the streamed strings; a task is one run and one chunk
  unsigned long long* next_task;  // starts as zero

  // Edges between panels, each word with the number of the panel that it is for in its top half.
  // First come `warp_edges` for each warp of the grid, then those of chained runs, as zeros.
  unsigned long long* edges;
  std::uint64_t warp_edges;

  // Set if a local alignment in 16 bits passes `largest_safe`, and so may have overflowed.
  unsigned* overflowed;
  unsigned largest_safe;

  Score* scores;
  std::uint64_t held_stride, streamed_stride;
};

using LaunchSweep = void (*)(gpu::Stream&, const Sweep&, LaneLayout, unsigned blocks,
                             unsigned warps);

// One table for each mode, so that they compile side by side.
template <Mode M>
struct SweepKernels {
  static constexpr const char* library = SymbolKernels::library;

  LaunchSweep sweep;
};

}  // namespace lockstep::similarity
