// Finds the machine's place at the start of every piece: the pieces' crossings are composed up a
// tree, and the true places are handed back down.
#pragma once

#include "gpu/directives/crossings.cuh"
#include "gpu/runtime/for_each.cuh"
#include "gpu/runtime/prefix_sum.cuh"

namespace lockstep::directives {

struct CrossingTree {
  static constexpr unsigned fan_bits = 4;
  static constexpr unsigned fan_out = 1U << fan_bits;
  static constexpr unsigned max_levels = 32 / fan_bits;

  [[nodiscard]] LOCKSTEP_INLINE std::uint32_t nodes(unsigned level) const {
    return static_cast<std::uint32_t>(
        divide_up<std::uint64_t>(pieces.count, std::uint64_t{1} << (fan_bits * level)));
  }

  // For the node that starts with this piece.
  [[nodiscard]] __device__ __forceinline__ machine::Place exit_for(unsigned level,
                                                                   std::uint32_t piece,
                                                                   machine::Place place) const {
    return levels[level][piece >> (fan_bits * level)].exit_for(
        place, [&] { return Text::of(pieces.batch.file(files[piece])); });
  }

  // The place after a node. It is unknown if that needs more pieces run than `budget`.
  [[nodiscard]] __device__ __forceinline__ machine::Place cross(unsigned top, std::uint32_t node,
                                                                machine::Place place,
                                                                std::uint32_t budget) const {
    const std::uint32_t end = min(pieces.count, (node + 1) << (fan_bits * top));
    unsigned level = top;
    for (std::uint32_t piece = node << (fan_bits * top); piece < end;) {
      const machine::Place exit = exit_for(level, piece, place);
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

inline constexpr unsigned piece_threads = 256;

inline gpu::LaunchShape thread_a_piece(const Pieces& pieces) {
  const unsigned threads =
      std::min(piece_threads, divide_up(pieces.count, gpu::warp_lanes) * gpu::warp_lanes);
  return {divide_up(pieces.count, threads), threads};
}

// The pieces that would have held up their warps.
struct HardPieces {
  unsigned* count;
  std::uint32_t* pieces;
};

static __global__ void __launch_bounds__(piece_threads)
    cross_kernel(const __grid_constant__ CrossingTree tree, HardPieces hard) {
  const machine::Table& table = share_table();
  if (const auto piece = static_cast<std::uint32_t>(gpu::grid_thread_index());
      piece < tree.pieces.count) {
    const std::uint32_t file = tree.files[piece] = tree.pieces.find_file(piece);
    if (!cross_piece<true>(table, tree.pieces.at(piece, file), tree.levels[0][piece])) {
      hard.pieces[atomicAdd(hard.count, 1U)] = piece;
    }
  }
}

static __global__ void __launch_bounds__(piece_threads)
    cross_hard_kernel(const __grid_constant__ CrossingTree tree, HardPieces hard) {
  if (blockIdx.x * blockDim.x >= *hard.count) {
    return;
  }
  const machine::Table& table = share_table();
  if (const auto index = gpu::grid_thread_index(); index < *hard.count) {
    const std::uint32_t piece = hard.pieces[index];
    cross_piece<false>(table, tree.pieces.at(piece, tree.files[piece]), tree.levels[0][piece]);
  }
}

// Lists the raw strings that pieces may end in.
struct ListOpenings {
  struct Opening {
    std::uint32_t file;
    Offset quote;
  };

  [[nodiscard]] __device__ machine::Place raw_exit(std::uint64_t piece) const {
    machine::Place exit{};
    for (unsigned guess = 0; guess < late_guess && exit.state != machine::raw; ++guess) {
      exit = tree.levels[0][piece].exit(guess);
    }
    return exit;
  }
  [[nodiscard]] __device__ unsigned long long value(std::uint64_t piece) const {
    return raw_exit(piece).state == machine::raw ? 1 : 0;
  }
  __device__ void store(std::uint64_t piece, unsigned long long sum) const {
    before[piece] = static_cast<std::uint32_t>(sum);
    if (piece < tree.pieces.count && value(piece) != 0) {
      openings[sum] = {tree.files[piece], raw_exit(piece).quote};
    }
  }

  CrossingTree tree;
  std::uint32_t* before;
  Opening* openings;
};

// Guesses that a piece starts as the one before it most likely ends, or else in the last raw string
// that was opened, or in one with the same delimiter.
struct GuessAgain {
  __device__ void operator()(std::uint64_t thread) const {
    const auto index = static_cast<std::uint32_t>(thread);
    const CrossingTree& tree = list.tree;
    Crossings& crossings = tree.levels[0][index];
    if (crossings.entries == Crossings::any_entry) {
      return;
    }
    const std::uint32_t file = tree.files[index];
    machine::Place entry = tree.levels[0][index - 1].exit(0);
    if (tree.exit_for(0, index, entry).state != unknown_state) {
      if (list.before[index] == 0 || list.openings[list.before[index] - 1].file != file) {
        return;
      }
      entry = {machine::raw, list.openings[list.before[index] - 1].quote};
    }
    crossings.entries ^= static_cast<std::uint64_t>(unknown_state ^ entry.state)
                         << (8 * late_guess);
    crossings.raw_entry = entry.quote;
    crossings.set_exit(late_guess, run_piece(&machine_table, tree.pieces.at(index, file), entry));
  }
  ListOpenings list;
};

inline void cross_pieces(const Device& device, const CrossingTree& tree) {
  const gpu::Phase phase(device.stream, "cross");
  gpu::Scratch scratch(device.workspace);
  const std::uint32_t count = tree.pieces.count;
  const HardPieces hard{scratch.take<unsigned>(1).data(),
                        scratch.take<std::uint32_t>(count).data()};
  device.stream.fill_bytes(std::span(hard.count, 1), 0);
  gpu::launch<cross_kernel>(device.stream, thread_a_piece(tree.pieces), tree, hard);
  gpu::launch<cross_hard_kernel>(device.stream, thread_a_piece(tree.pieces), tree, hard);
  const ListOpenings list{tree, scratch.take<std::uint32_t>(count + 1).data(),
                          scratch.take<ListOpenings::Opening>(count).data()};
  gpu::prefix_sum(device.stream, device.workspace, count, list);
  gpu::for_each(device.stream, count, GuessAgain{list});
}

// A thread for each guess at each node of a level.
struct Compose {
  // A wrong guess may open a raw string that never closes.
  static constexpr std::uint32_t budget = 16;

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
    const machine::Place entry = children[start].entry(guess);
    machine::Place place = entry;
    for (std::uint32_t child = start; child < end; ++child) {
      const bool is_lost = place.state == unknown_state;
      place = tree.cross(level - 1, child, place, is_lost ? 0 : budget);
    }
    tree.levels[level][node].set_exit(guess, place);
    if (guess == late_guess) {
      tree.levels[level][node].entries = children[start].entries;
      tree.levels[level][node].raw_entry = entry.quote;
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

// A file's first piece gets the last file's final place.
inline const machine::Place* find_places(const Device& device, CrossingTree tree) {
  cross_pieces(device, tree);
  const gpu::Phase phase(device.stream, "compose");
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
