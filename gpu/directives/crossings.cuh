// Finds the machine's place at the start of every piece.
//
// Each piece is run from the few states that it is likely to be entered in. Those crossings are
// composed up a tree, and the true places are handed back down. A crossing that was not foreseen,
// as from inside a raw string, is run when it is needed: guesses change only the time.
#pragma once

#include "gpu/directives/pieces.cuh"
#include "gpu/runtime/for_each.cuh"

namespace lockstep::directives {

__device__ const machine::Table machine_table = machine::make_table();

inline constexpr unsigned guess_count = 8;
inline constexpr machine::State unknown_state = 0xFF;

// Over a piece, or a run of them. If a file starts in it, every exit is the same.
struct alignas(16) Crossings {
  static constexpr std::uint64_t any_entry = UINT64_MAX;

  // Its state is unknown if the entry was not foreseen.
  [[nodiscard]] __device__ __forceinline__ machine::Place exit_for(machine::State entry) const {
    constexpr std::uint64_t ones = 0x0101010101010101;
    const std::uint64_t differences = entries == any_entry ? 0 : entries ^ (entry * ones);
    const std::uint64_t matches = (differences - ones) & ~differences & (ones << 7);
    if (matches == 0 || (entry == machine::raw && entries != any_entry)) {
      return {unknown_state};
    }
    const int guess = __ffsll(static_cast<long long>(matches)) / 8 - 1;
    const machine::State exit = exits[guess];
    return {exit, exit == machine::raw ? quotes[guess] : 0};
  }

  __device__ __forceinline__ void set_exit(unsigned guess, machine::Place place) {
    exits[guess] = place.state;
    if (place.state == machine::raw) {
      quotes[guess] = place.quote;
    }
  }

  std::uint64_t entries;  // a byte for each guess
  machine::State exits[guess_count];
  Offset quotes[guess_count];
};

template <unsigned Count>
__device__ __forceinline__ void run_together(const machine::Table& table, const Block& bytes,
                                             unsigned (&states)[Count]) {
  LOCKSTEP_UNROLL_ON_CARD
  for (unsigned index = 0; index < block_bytes; ++index) {
    const unsigned byte_class = table.classes[bytes[index]];
    LOCKSTEP_UNROLL_ON_CARD
    for (unsigned& state : states) {
      state = table.next(state, byte_class);
    }
  }
}

// After a newline the machine is at the start of a line or in a comment, fresh or not.
inline constexpr unsigned survivor_count = 3;

// Returns whether the states have no more values than that.
__device__ __forceinline__ bool find_survivors(const unsigned (&states)[guess_count],
                                               unsigned (&survivors)[survivor_count]) {
  bool all_found = true;
  survivors[0] = survivors[1] = survivors[2] = states[0];
  LOCKSTEP_UNROLL_ON_CARD
  for (const unsigned state : states) {
    if (state != survivors[0] && state != survivors[1] && state != survivors[2]) {
      all_found = all_found && survivors[2] == survivors[0];
      survivors[2] = survivors[1];
      survivors[1] = state;
    }
  }
  return all_found;
}

__device__ __forceinline__ void cross_piece(const machine::Table& table, const Piece& piece,
                                            Crossings& crossings) {
  using machine::Mode;
  using machine::state_of;
  unsigned states[guess_count]{state_of(Mode::fresh),        state_of(Mode::code),
                               state_of(Mode::fresh_block),  state_of(Mode::block),
                               state_of(Mode::line_comment), state_of(Mode::string),
                               state_of(Mode::character),    state_of(Mode::number)};
  if (piece.is_first) {
    LOCKSTEP_UNROLL_ON_CARD
    for (unsigned& state : states) {
      state = state_of(Mode::fresh);
    }
  }
  // The block before the piece turns those into guesses that fit the text.
  std::uint64_t entries = state_of(Mode::fresh) * 0x0101010101010101;
  unsigned survivors[survivor_count];
  int block = piece.is_first ? 0 : -1;
  for (; block < piece.blocks && !find_survivors(states, survivors); ++block) {
    run_together(table, piece.load(block), states);
    if (block < 0) {
      LOCKSTEP_UNROLL_ON_CARD
      for (const unsigned state : states) {
        entries = entries >> 8 | std::uint64_t{state} << 56;
      }
    }
  }
  if (block < piece.blocks) {
    unsigned ends[survivor_count]{survivors[0], survivors[1], survivors[2]};
    for (; block < piece.blocks; ++block) {
      run_together(table, piece.load(block), ends);
    }
    LOCKSTEP_UNROLL_ON_CARD
    for (unsigned& state : states) {
      const unsigned later = state == survivors[1] ? ends[1] : ends[2];
      state = state == survivors[0] ? ends[0] : later;
    }
  }

  crossings.entries = piece.is_first ? Crossings::any_entry : entries;
  machine::State rerun_entry = unknown_state;
  machine::Place rerun{};
  LOCKSTEP_UNROLL_ON_CARD
  for (unsigned guess = 0; guess < guess_count; ++guess) {
    const auto entry = static_cast<machine::State>(entries >> (8 * guess));
    const bool met_raw_string = states[guess] == machine::raw && entry != machine::raw;
    if (met_raw_string && entry != rerun_entry) {
      rerun = run_piece(&table, piece, {rerun_entry = entry});
    }
    crossings.set_exit(
        guess, met_raw_string ? rerun : machine::Place{static_cast<machine::State>(states[guess])});
  }
}

struct CrossingTree {
  static constexpr unsigned fan_bits = 4;
  static constexpr unsigned fan_out = 1U << fan_bits;
  static constexpr unsigned max_levels = 32 / fan_bits;

  [[nodiscard]] LOCKSTEP_INLINE std::uint32_t nodes(unsigned level) const {
    return static_cast<std::uint32_t>(
        divide_up<std::uint64_t>(pieces.count, std::uint64_t{1} << (fan_bits * level)));
  }

  // The place after a node. It is unknown if that needs more pieces run than `budget`.
  [[nodiscard]] __device__ __forceinline__ machine::Place cross(unsigned top, std::uint32_t node,
                                                                machine::Place place,
                                                                std::uint32_t budget) const {
    const std::uint32_t end = min(pieces.count, (node + 1) << (fan_bits * top));
    unsigned level = top;
    for (std::uint32_t piece = node << (fan_bits * top); piece < end;) {
      const machine::Place exit = levels[level][piece >> (fan_bits * level)].exit_for(place.state);
      if (exit.state != unknown_state || (level == 0 && budget > 0)) {
        budget -= exit.state == unknown_state ? 1 : 0;
        place = exit.state == unknown_state
                    ? run_piece(&machine_table, pieces.at(piece, files[piece]), place)
                    : exit;
        piece += 1U << (fan_bits * level);
        level = (__ffs(static_cast<int>(piece)) - 1) / fan_bits;
      } else if (level == 0 || place.state == unknown_state) {
        return exit;
      } else {
        --level;
      }
    }
    return place;
  }

  Pieces pieces;
  std::uint32_t* files;  // of each piece
  Crossings* levels[max_levels];
};

// A thread for each guess at each node of a level.
struct Compose {
  // A wrong guess may open a raw string that never closes.
  static constexpr std::uint32_t budget = 4;

  __device__ void operator()(std::uint64_t index) const {
    const auto node = static_cast<std::uint32_t>(index / guess_count);
    const unsigned guess = index % guess_count;
    const std::uint32_t first = node * CrossingTree::fan_out;
    const std::uint32_t end = min(tree.nodes(level - 1), first + CrossingTree::fan_out);
    const Crossings* children = tree.levels[level - 1];
    std::uint32_t start = first;
    for (std::uint32_t child = first; child < end; ++child) {
      start = children[child].entries == Crossings::any_entry ? child : start;
    }
    const std::uint64_t entries = children[start].entries;
    const auto entry = static_cast<machine::State>(entries >> (8 * guess));
    machine::Place place{entry == machine::raw ? unknown_state : entry};
    for (std::uint32_t child = start; child < end; ++child) {
      const bool is_lost = place.state == unknown_state;
      place = tree.cross(level - 1, child, place, is_lost ? 0 : budget);
    }
    tree.levels[level][node].set_exit(guess, place);
    if (guess == 0) {
      tree.levels[level][node].entries = entries;
    }
  }

  CrossingTree tree;
  unsigned level;
};

// A thread for each node of the level above.
struct HandDown {
  __device__ void operator()(std::uint64_t parent) const {
    const auto first = static_cast<std::uint32_t>(parent) * CrossingTree::fan_out;
    const std::uint32_t end = min(tree.nodes(level), first + CrossingTree::fan_out);
    machine::Place place = above == nullptr ? machine::Place() : above[parent];
    for (std::uint32_t node = first; node < end; ++node) {
      places[node] = place;
      if (node + 1 < end) {
        place = tree.cross(level, node, place, UINT32_MAX);
      }
    }
  }

  CrossingTree tree;
  unsigned level;
  const machine::Place* above;
  machine::Place* places;
};

// From the lowest level's crossings. A file's first piece gets the last file's final place.
inline const machine::Place* find_places(const Device& device, CrossingTree tree) {
  unsigned level = 0;
  while (tree.nodes(level) > CrossingTree::fan_out) {
    ++level;
    tree.levels[level] = device.scratch.take<Crossings>(tree.nodes(level)).data();
    gpu::for_each(device.stream, std::uint64_t{tree.nodes(level)} * guess_count,
                  Compose{tree, level});
  }
  const machine::Place* above = nullptr;
  do {
    machine::Place* places = device.scratch.take<machine::Place>(tree.nodes(level)).data();
    gpu::for_each(device.stream, tree.nodes(level + 1), HandDown{tree, level, above, places});
    above = places;
  } while (level-- > 0);
  return above;
}

}  // namespace lockstep::directives
