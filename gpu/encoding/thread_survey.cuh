// One thread's pass over some of a piece's windows. A window is 32 bytes, of which it owns 24.
#pragma once

#include <array>
#include <cstdint>

#include "gpu/encoding/facts.hpp"
#include "gpu/runtime/planes.cuh"
#include "gpu/runtime/warp.cuh"

namespace lockstep::encoding::device {

using gpu::is;
using gpu::Planes;
using gpu::select;
LOCKSTEP_INLINE bool any(unsigned word) { return word != 0; }
__device__ __forceinline__ unsigned count_bits(unsigned word) { return __popc(word); }

#include "gpu/encoding/window_rules-inl.hpp"

inline constexpr int window_bytes = 32;
inline constexpr int owned_bytes = 24;
inline constexpr int context_bytes = 4;  // on each side
inline constexpr unsigned owned_places = 0x0FFFFFF0;

// Four bytes a word, in the order of memory.
using WindowWords = std::array<unsigned, 8>;

__device__ __forceinline__ WindowWords load_window(const std::uint8_t* first) {
  WindowWords words;
  for (int pair = 0; pair < 4; ++pair) {
    const uint2 loaded = __ldg(reinterpret_cast<const uint2*>(first) + pair);
    words[2 * pair] = loaded.x;
    words[2 * pair + 1] = loaded.y;
  }
  return words;
}

// For a window at the very end of the caller's memory.
__device__ __forceinline__ WindowWords load_places(const std::uint8_t* first, unsigned places) {
  WindowWords words{};
  for (int place = 0; place < window_bytes; ++place) {
    if ((places >> place & 1) != 0) {
      words[place / 4] |= static_cast<unsigned>(first[place]) << (place % 4 * 8);
    }
  }
  return words;
}

// The places of a window that starts at 0 which lie in [begin, end).
__device__ __forceinline__ unsigned places_between(int begin, int end) {
  const auto below = [](int place) {
    return __funnelshift_lc(~0U, 0, static_cast<unsigned>(max(place, 0)));
  };
  return below(end) & ~below(begin);
}

// A thread's or a warp's counts. Places are from the piece's first own byte.
struct Findings {
  std::array<unsigned, count::kinds> counts{};
  unsigned flags = 0;
  unsigned first_stray = UINT32_MAX;

  // All 32 lanes must call, and all get the total.
  [[nodiscard]] __device__ Findings of_warp() const {
    Findings total{{}, gpu::warp_or(flags), gpu::warp_min(first_stray)};
    for (std::size_t kind = 0; kind < count::kinds; ++kind) {
      total.counts[kind] = gpu::warp_sum(counts[kind]);
    }
    return total;
  }

  [[nodiscard]] __device__ Facts as_facts(const Piece& piece) const {
    Facts facts{};
    for (std::size_t kind = 0; kind < count::kinds; ++kind) {
      facts.counts[kind] = counts[kind];
    }
    facts.flags = flags;
    if (first_stray != UINT32_MAX) {
      facts.first_stray_inverted = ~(piece.file_offset + piece.own_begin + first_stray);
    }
    return facts;
  }
};

// Surveys windows `rank`, `rank + Team` and so on of a piece that owns at most 1 GiB.
// Nothing outside `readable`, which holds the piece, is touched.
template <int Team>
__device__ __forceinline__ Findings survey_windows(const Piece& piece, ByteView readable,
                                                   unsigned rank) {
  // Everything is measured from the first own byte, in 32 bits.
  const std::uint8_t* origin = piece.bytes.data() + piece.own_begin;
  const auto own_end = static_cast<int>(piece.own_end - piece.own_begin);
  if (own_end == 0) {  // An empty file may have no address to measure from.
    return {{}, 0, UINT32_MAX};
  }
  const auto near = [](std::uint64_t distance) {
    return static_cast<int>(min(distance, std::uint64_t{64}));
  };
  const int file_begin = -near(piece.own_begin);
  const int file_end = own_end + near(piece.bytes.size() - piece.own_end);
  const int readable_begin = -near(origin - readable.data());
  const int readable_end = own_end + near(readable.data() + readable.size() - origin - own_end);

  const auto skew =
      static_cast<int>((reinterpret_cast<std::uintptr_t>(origin) - context_bytes) % 8);
  int start = static_cast<int>(rank) * owned_bytes - context_bytes - skew;
  const auto phase = static_cast<unsigned>(-(piece.file_offset + piece.own_begin + start) % 4);

  const auto load = [&](int place) {
    return place >= readable_begin && place + window_bytes <= readable_end
               ? load_window(origin + place)
               : load_places(origin + place, places_between(file_begin - place, file_end - place));
  };

  Tally<unsigned> tally{};
  unsigned first_stray = UINT32_MAX;
  const auto on_strays = [&](unsigned strays) {
    first_stray =
        min(first_stray, static_cast<unsigned>(start + __ffs(static_cast<int>(strays)) - 1));
  };
  WindowWords words{};
  if (start + context_bytes < own_end) {
    words = load(start);
  }
  for (; start + context_bytes < own_end; start += Team * owned_bytes) {
    Window<unsigned> window{gpu::planes_of(words.data()), ~0U, owned_places, phase};
    if (const int next = start + Team * owned_bytes; next + context_bytes < own_end) {
      words = load(next);
    }
    if (start < 0 || start + window_bytes > own_end) {
      window.inside = places_between(file_begin - start, file_end - start);
      window.own &= places_between(-start, own_end - start);
      for (unsigned& plane : window.planes) {
        plane &= window.inside;
      }
    }
    survey_window(window, tally, on_strays);
  }
  return {tally.counts, tally.flags, first_stray};
}

}  // namespace lockstep::encoding::device
