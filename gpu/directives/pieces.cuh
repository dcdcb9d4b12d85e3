// A batch cut into pieces, each of which one thread puts through the machine.
#pragma once

#include <algorithm>

#include <lockstep/gpu.hpp>

#include "gpu/directives/kernels.hpp"
#include "gpu/directives/machine.hpp"
#include "gpu/runtime/bits.hpp"
#include "gpu/runtime/search.cuh"

namespace lockstep::directives {

inline constexpr unsigned block_bytes = least_piece_bytes;

__device__ const machine::Table machine_table = machine::make_table();

// The whole block must call.
__device__ inline const machine::Table& share_table() {
  __shared__ machine::Table table;
  for (unsigned index = threadIdx.x; index < sizeof table / sizeof(uint4); index += blockDim.x) {
    reinterpret_cast<uint4*>(&table)[index] = reinterpret_cast<const uint4*>(&machine_table)[index];
  }
  __syncthreads();
  return table;
}

// Aligned bytes of a file. Spaces, which change nothing there, stand for those outside it.
struct Block {
  [[nodiscard]] __device__ __forceinline__ unsigned operator[](unsigned index) const {
    return __byte_perm(words[index / 4], 0, 0x4440 + index % 4);
  }

  // A bit for each byte.
  [[nodiscard]] __device__ __forceinline__ unsigned quotes() const {
    unsigned found = 0;
    LOCKSTEP_UNROLL_ON_CARD
    for (const unsigned word : words) {
      const unsigned difference = word ^ ('"' * 0x01010101U);
      const unsigned zeros = ~(((difference & 0x7F7F7F7F) + 0x7F7F7F7F) | difference) & 0x80808080;
      found = found >> 4 | (zeros * 0x00204081 & 0xF0000000);
    }
    return found;
  }

  unsigned words[block_bytes / 4];
};

struct Piece {
  [[nodiscard]] __device__ __forceinline__ std::int64_t offset_of(int block) const {
    return origin + block * static_cast<int>(block_bytes);
  }

  [[nodiscard]] __device__ __forceinline__ Block load(int block) const {
    const std::int64_t at = offset_of(block);
    if (at >= start && at + block_bytes <= text.size) {
      const auto* halves = reinterpret_cast<const uint4*>(text.bytes + at);
      const uint4 low = halves[0];
      const uint4 high = halves[1];
      return {{low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w}};
    }
    const Range inside = range_of(block);
    Block bytes{};
    LOCKSTEP_UNROLL_ON_CARD
    for (int index = 0; index < static_cast<int>(block_bytes); ++index) {
      const unsigned byte =
          index >= inside.first && index < inside.end ? text.bytes[at + index] : unsigned{' '};
      bytes.words[index / 4] |= byte << (index % 4 * 8);
    }
    return bytes;
  }

  // Which bytes of a block are the file's.
  struct Range {
    int first, end;
  };
  [[nodiscard]] __device__ __forceinline__ Range range_of(int block) const {
    const auto within = [&](std::int64_t offset) {
      const std::int64_t index = offset - offset_of(block);
      return static_cast<int>(std::clamp<std::int64_t>(index, 0, std::int64_t{block_bytes}));
    };
    return {within(start), within(text.size)};
  }

  Text text;
  Offset start;         // the text's
  std::int64_t origin;  // the offset of its first block, which may start before the file
  int blocks;
  bool is_first, is_last;  // of its file
};

// One grid lies over the whole batch, and a file has a piece for each cell from the one that it
// starts in to the one that it ends in. So a file's first piece is known without counting.
struct Pieces {
  Pieces(const Batch& whole, unsigned piece_bytes)
      : batch(whole),
        skew(reinterpret_cast<std::uintptr_t>(whole.bytes.data()) % block_bytes),
        shift(lowest_bit(piece_bytes)),
        count(static_cast<std::uint32_t>(whole.count() + ((whole.bytes.size() + skew) >> shift))) {}

  [[nodiscard]] LOCKSTEP_INLINE unsigned most_blocks() const { return (1U << shift) / block_bytes; }

  [[nodiscard]] __device__ std::uint64_t on_grid(std::uint32_t file) const {
    return batch.offsets[file] - batch.origin + skew;
  }
  [[nodiscard]] __device__ std::uint32_t first_of(std::uint32_t file) const {
    return file + static_cast<std::uint32_t>(on_grid(file) >> shift);
  }
  [[nodiscard]] __device__ std::uint32_t find_file(std::uint32_t piece) const {
    return gpu::first_not_before(0U, static_cast<std::uint32_t>(batch.count() - 1),
                                 [&](std::uint32_t file) { return first_of(file + 1) <= piece; });
  }

  [[nodiscard]] __device__ __forceinline__ Piece at(std::uint32_t piece, std::uint32_t file) const {
    const std::uint64_t cell = piece - file;
    const std::uint64_t first = on_grid(file);
    const std::uint64_t last = on_grid(file + 1);
    const std::uint64_t begin = max(cell << shift, first / block_bytes * block_bytes);
    const std::uint64_t end = min((cell + 1) << shift, last);
    const Text text = Text::of(batch.file(file));
    const auto origin = static_cast<std::int64_t>(begin - first);
    return {text,
            origin < 2 * block_bytes ? text.start() : 0,
            origin,
            static_cast<int>((end - begin + block_bytes - 1) / block_bytes),
            cell == first >> shift,
            cell == last >> shift};
  }

  Batch batch;
  unsigned skew, shift;
  std::uint32_t count;
};

// A bit for each byte of a block.
struct BlockBits {
  unsigned events, line_feeds, carriage_returns;
};

struct RawBlock {
  machine::Place place;
  unsigned events;
};

__device__ __attribute__((noinline)) inline RawBlock run_raw_block(const machine::Table* table,
                                                                   Text text, std::int64_t offset,
                                                                   Piece::Range inside,
                                                                   machine::Place place) {
  unsigned events = 0;
  for (int index = inside.first; index < inside.end; ++index) {
    machine::advance(*table, text, static_cast<Offset>(offset + index), place);
    events |= (place.state & 1U) << index;
  }
  return {place, events};
}

// Whether one raw string covers the whole block.
__device__ __forceinline__ bool stays_raw(const Piece& piece, int block, const Block& bytes,
                                          machine::Place place) {
  if (place.state != machine::raw) {
    return false;
  }
  for (unsigned quotes = bytes.quotes(); quotes != 0; quotes &= quotes - 1) {
    const auto at = piece.offset_of(block) + __ffs(static_cast<int>(quotes)) - 1;
    if (closes_raw_string(piece.text, place.quote, static_cast<Offset>(at))) {
      return false;
    }
  }
  return true;
}

// Takes the place past a block, raw strings and all.
__device__ __forceinline__ BlockBits run_block(const machine::Table& table, const Piece& piece,
                                               int block, const Block& bytes,
                                               machine::Place& place) {
  BlockBits bits{};
  unsigned state = place.state;
  LOCKSTEP_UNROLL_ON_CARD
  for (unsigned index = 0; index < block_bytes; ++index) {
    const unsigned byte_class = table.classes[bytes[index]];
    state = table.next(state, byte_class);
    bits.events = __funnelshift_r(bits.events, state, 1);
    bits.line_feeds = __funnelshift_r(bits.line_feeds, byte_class / machine::line_feed_bit, 1);
    bits.carriage_returns =
        __funnelshift_r(bits.carriage_returns, byte_class / machine::carriage_return_bit, 1);
  }
  if (state == machine::raw && !stays_raw(piece, block, bytes, place)) {
    const RawBlock again =
        run_raw_block(&table, piece.text, piece.offset_of(block), piece.range_of(block), place);
    bits.events = again.events;
    place = again.place;
  } else {
    place.state = static_cast<machine::State>(state);
  }
  return bits;
}

__device__ __attribute__((noinline)) inline machine::Place run_piece(const machine::Table* table,
                                                                     Piece piece,
                                                                     machine::Place place) {
  for (int block = 0; block < piece.blocks; ++block) {
    const Block bytes = piece.load(block);
    if (!stays_raw(piece, block, bytes, place)) {
      run_block(*table, piece, block, bytes, place);
    }
  }
  return place;
}

}  // namespace lockstep::directives
