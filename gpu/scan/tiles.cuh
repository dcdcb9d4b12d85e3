#pragma once

#include "gpu/runtime/warp.cuh"
#include "gpu/scan/automaton.hpp"

namespace lockstep::scan {

inline constexpr unsigned group_tokens = 64;

// A set for each token of a range, and one more. Tokens count from the range's first. A thread
// takes a tile, so the sets of a warp's tiles, a *sheaf*, are interleaved.
template <unsigned MaxWords>
struct Tiles {
  Tiles(const Automaton& automaton, const TokenRange& range)
      : stepper{automaton},
        count(range.end - range.first),
        tiles(divide_up<Offset>(count, tile_tokens())),
        sheaf_tiles(std::min<Offset>(gpu::warp_lanes, tiles + 1)),
        is_open(range.is_open) {}

  // A tile's table has a row for each position, so wide sets need long tiles.
  [[nodiscard]] LOCKSTEP_INLINE unsigned tile_tokens() const {
    return group_tokens * stepper.words();
  }
  [[nodiscard]] Offset sheaves() const { return count / tile_tokens() / gpu::warp_lanes + 1; }
  [[nodiscard]] Offset set_words() const { return sheaves() * tile_tokens() * token_step(); }
  [[nodiscard]] LOCKSTEP_INLINE unsigned positions() const { return stepper.automaton.positions; }
  // From one token's set to the next, within a tile.
  [[nodiscard]] LOCKSTEP_INLINE unsigned token_step() const {
    return sheaf_tiles * stepper.words();
  }
  [[nodiscard]] __device__ unsigned length(Offset tile) const {
    return min(count - tile * tile_tokens(), Offset{tile_tokens()});
  }
  [[nodiscard]] __device__ std::uint32_t* set(Offset tile, unsigned token) const {
    return sets + (tile / gpu::warp_lanes * tile_tokens() + token) * token_step() +
           tile % gpu::warp_lanes * stepper.words();
  }

  Stepper<MaxWords> stepper;
  Offset count;
  Offset tiles;
  unsigned sheaf_tiles;
  bool is_open;
  std::uint32_t* sets = nullptr;
};

}  // namespace lockstep::scan
