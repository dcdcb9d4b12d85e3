// What a piece does to the machine, for the few places that it is likely to be entered in. A wrong
// guess costs only time: what was not foreseen is run when it is needed.
#pragma once

#include "gpu/directives/pieces.cuh"

namespace lockstep::directives {

inline constexpr machine::State unknown_state = 0xFF;

// The first guesses are run. The next are the first of those with a token on the line, which need
// no run of their own. The last is made later, from how other pieces end, and may be raw.
inline constexpr unsigned run_guesses = 5;
inline constexpr unsigned stale_guesses = 2;
inline constexpr unsigned late_guess = run_guesses + stale_guesses;
inline constexpr unsigned guess_count = late_guess + 1;

// Over a piece, or a run of them. If a file starts in it, every exit is the same.
struct alignas(16) Crossings {
  static constexpr std::uint64_t any_entry = UINT64_MAX;

  [[nodiscard]] __device__ __forceinline__ machine::Place entry(unsigned guess) const {
    const auto state = static_cast<machine::State>(entries >> (8 * guess));
    return {state, state == machine::raw ? raw_entry : 0};
  }

  [[nodiscard]] __device__ __forceinline__ machine::Place exit(unsigned guess) const {
    const machine::State state = exits[guess];
    return {state, state == machine::raw ? quotes[guess] : 0};
  }

  // Its state is unknown if the place was not foreseen. text() gives the file.
  template <class GetText>
  [[nodiscard]] __device__ __forceinline__ machine::Place exit_for(machine::Place place,
                                                                   const GetText& text) const {
    if (entries == any_entry) {
      return exit(0);
    }
    if (place.state == machine::raw) {
      const machine::Place guessed = entry(late_guess);
      return guessed.state == machine::raw && close_alike(text(), guessed.quote, place.quote)
                 ? exit(late_guess)
                 : machine::Place{unknown_state};
    }
    constexpr std::uint64_t ones = 0x0101010101010101;
    const std::uint64_t differences = entries ^ (place.state * ones);
    const std::uint64_t matches = (differences - ones) & ~differences & (ones << 7);
    return matches == 0 ? machine::Place{unknown_state}
                        : exit(__ffsll(static_cast<long long>(matches)) / 8 - 1);
  }

  __device__ __forceinline__ void set_exit(unsigned guess, machine::Place place) {
    exits[guess] = place.state;
    if (place.state == machine::raw) {
      quotes[guess] = place.quote;
    }
  }

  std::uint64_t entries;  // a state for each guess
  machine::State exits[guess_count];
  Offset quotes[guess_count];
  Offset raw_entry;
};

// Runs of the machine over the same bytes.
template <unsigned Count>
struct Runs {
  __device__ __forceinline__ void take(const machine::Table& table, const Block& bytes) {
    LOCKSTEP_UNROLL_ON_CARD
    for (unsigned index = 0; index < block_bytes; ++index) {
      const unsigned byte_class = table.classes[bytes[index]];
      LOCKSTEP_UNROLL_ON_CARD
      for (unsigned run = 0; run < Count; ++run) {
        states[run] = table.next(states[run], byte_class);
        events[run] |= states[run];
      }
    }
  }

  // A byte for each guess. After an event it no longer matters whether the line had a token.
  [[nodiscard]] __device__ __forceinline__ std::uint64_t by_guess() const {
    std::uint64_t packed = std::uint64_t{unknown_state} << (8 * late_guess);
    LOCKSTEP_UNROLL_ON_CARD
    for (unsigned run = 0; run < Count; ++run) {
      const auto state = static_cast<machine::State>(states[run]);
      packed |= std::uint64_t{state} << (8 * run);
      if (run < stale_guesses) {
        packed |= std::uint64_t{(events[run] & 1) != 0 ? state : machine::stale(state)}
                  << (8 * (run_guesses + run));
      }
    }
    return packed;
  }

  unsigned states[Count];
  unsigned events[Count]{};  // in the lowest bit
};

// After a newline the runs are at the start of a line or in a comment, so only two need go on.
// Returns false if there are more.
__device__ __forceinline__ bool finish_as_two(const machine::Table& table, const Piece& piece,
                                              int block, Runs<run_guesses>& runs) {
  const unsigned first = runs.states[0];
  Runs<2> two{{first, first}};
  bool are_two = true;
  LOCKSTEP_UNROLL_ON_CARD
  for (const unsigned state : runs.states) {
    are_two = are_two && (state == first || state == two.states[1] || two.states[1] == first);
    two.states[1] = state == first ? two.states[1] : state;
  }
  if (!are_two) {
    return block >= piece.blocks;
  }
  for (; block < piece.blocks; ++block) {
    two.take(table, piece.load(block));
  }
  LOCKSTEP_UNROLL_ON_CARD
  for (unsigned run = 0; run < run_guesses; ++run) {
    const bool is_first = runs.states[run] == first;
    runs.states[run] = is_first ? two.states[0] : two.states[1];
    runs.events[run] |= is_first ? two.events[0] : two.events[1];
  }
  return true;
}

// Runs again, with care for delimiters, the guesses that stuck in `raw`.
__device__ inline void follow_raw_strings(const machine::Table& table, const Piece& piece,
                                          Crossings& crossings) {
  machine::State entry = unknown_state;
  machine::Place exit{};
  for (unsigned guess = 0; guess < late_guess; ++guess) {
    if (crossings.exits[guess] == machine::raw) {
      if (crossings.entry(guess).state != entry) {
        entry = crossings.entry(guess).state;
        exit = run_piece(&table, piece, {entry});
      }
      crossings.set_exit(guess, exit);
    }
  }
}

// A hasty call gives up, and returns false, on a long line or a raw string.
template <bool IsHasty>
__device__ __forceinline__ bool cross_piece(const machine::Table& table, const Piece& piece,
                                            Crossings& crossings) {
  using machine::Mode;
  constexpr int hasty_blocks = 3;
  const auto seed = [&](Mode mode) -> unsigned {
    return machine::state_of(piece.is_first ? Mode::fresh : mode);
  };
  Runs<run_guesses> runs{{seed(Mode::fresh), seed(Mode::fresh_block), seed(Mode::line_comment),
                          seed(Mode::string), seed(Mode::character)}};
  // The block before the piece turns the seeds into guesses that fit the text.
  std::uint64_t entries = 0;
  const int end = IsHasty ? min(hasty_blocks, piece.blocks) : piece.blocks;
  for (int block = -1; block < end; ++block) {
    if (block >= 0 || !piece.is_first) {
      runs.take(table, piece.load(block));
    }
    if (block < 0) {
      LOCKSTEP_UNROLL_ON_CARD
      for (unsigned run = 0; run < run_guesses; ++run) {
        runs.states[run] = runs.states[run] == machine::raw ? seed(Mode::code) : runs.states[run];
        runs.events[run] = 0;
      }
      entries = runs.by_guess();
    }
  }
  if (IsHasty && !finish_as_two(table, piece, end, runs)) {
    return false;
  }

  const std::uint64_t exits = runs.by_guess();
  bool met_raw_string = false;
  for (unsigned guess = 0; guess < guess_count; ++guess) {
    crossings.exits[guess] = static_cast<machine::State>(exits >> (8 * guess));
    met_raw_string = met_raw_string || crossings.exits[guess] == machine::raw;
  }
  crossings.entries = entries;
  if (!IsHasty && met_raw_string) {
    follow_raw_strings(table, piece, crossings);
  }
  crossings.entries = piece.is_first ? Crossings::any_entry : entries;
  return !IsHasty || !met_raw_string;
}

}  // namespace lockstep::directives
