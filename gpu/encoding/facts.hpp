// What one pass learns about a file. Facts of its parts merge in any order.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <lockstep/encoding_types.hpp>

#include "gpu/runtime/byte_set.hpp"
#include "gpu/runtime/portable.hpp"

namespace lockstep::encoding {

// Every rule looks at most this far to either side of a byte.
inline constexpr std::uint64_t reach_bytes = 3;

inline constexpr ByteSet nul_byte = byte_values(0x00);
inline constexpr ByteSet control_bytes =
    byte_range(0x01, 0x06) | byte_range(0x0E, 0x19) | byte_range(0x1C, 0x1F) | byte_values(0x7F);
inline constexpr ByteSet gap_bytes = byte_values(0x0A, 0x0D, 0x20);
inline constexpr ByteSet plain_bytes = byte_values(0x09, 0x0A, 0x0D) | byte_range(0x20, 0x7E);

// Part of a file. Its facts are those of bytes[own_begin, own_end). The bytes around these are
// context: at least reach_bytes on each side, unless the file ends there.
struct Piece {
  ByteView bytes;
  std::uint64_t own_begin = 0;
  std::uint64_t own_end = 0;
  std::uint64_t file_offset = 0;  // of bytes[0]

  static LOCKSTEP_INLINE Piece whole(ByteView file) { return {file, 0, file.size(), 0}; }
  [[nodiscard]] LOCKSTEP_INLINE ByteView own() const {
    return bytes.subspan(own_begin, own_end - own_begin);
  }
};

namespace count {
enum Index : std::uint8_t {
  nuls,
  controls,
  high,
  strays,  // high bytes in no UTF-8 sequence
  // A sequence has just the tails that its lead calls for, so only strays can upset the balance.
  stray_tails,
  stray_wants,
  plain_le,
  plain_be,
  gaps_le,
  gaps_be,
  kinds
};
}  // namespace count

// The first four also name the views. Once both views of a width are broken, their other facts
// need not be kept.
namespace flag {
enum Bit : std::uint32_t {  // NOLINT(performance-enum-size): as wide as Facts::flags
  broken16le = 1 << 0,
  broken16be = 1 << 1,
  broken32le = 1 << 2,
  broken32be = 1 << 3,
  has_unassigned = 1 << 8,  // in windows-1252
  has_c1 = 1 << 9,          // 80 to 9F; need not be kept once has_unassigned is set
};
inline constexpr std::uint32_t broken16 = broken16le | broken16be;
inline constexpr std::uint32_t broken32 = broken32le | broken32be;

// The view has a unit that text would not.
LOCKSTEP_INLINE constexpr std::uint32_t dirty(std::uint32_t broken_view) {
  return broken_view << 4;
}
}  // namespace flag

// All zero bytes are the facts of nothing. The types are those that CUDA's atomics take.
struct Facts {
  std::array<unsigned long long, count::kinds> counts;  // summed
  unsigned long long size;                              // summed
  unsigned long long first_stray_inverted;              // the largest
  unsigned flags;                                       // ORed
  unsigned head;                                        // the first four bytes, little-endian; ORed
};

struct PlainMerge {
  template <class T>
  static LOCKSTEP_INLINE void add(T& total, T value) {
    total += value;
  }
  template <class T>
  static LOCKSTEP_INLINE void raise(T& total, T value) {
    total = total < value ? value : total;
  }
  template <class T>
  static LOCKSTEP_INLINE void unite(T& total, T value) {
    total |= value;
  }
};

template <class Merge = PlainMerge>
LOCKSTEP_INLINE void merge(Facts& total, const Facts& part) {
  for (std::size_t kind = 0; kind < count::kinds; ++kind) {
    Merge::add(total.counts[kind], part.counts[kind]);
  }
  Merge::add(total.size, part.size);
  Merge::raise(total.first_stray_inverted, part.first_stray_inverted);
  Merge::unite(total.flags, part.flags);
  Merge::unite(total.head, part.head);
}

// The facts that need no pass over the piece.
LOCKSTEP_INLINE void add_size_and_head(Facts& facts, const Piece& piece) {
  facts.size += piece.own_end - piece.own_begin;
  for (std::uint64_t offset = 0; offset < 4; ++offset) {
    const std::uint64_t index = offset - piece.file_offset;  // wraps if before the piece
    if (index >= piece.own_begin && index < piece.own_end) {
      facts.head |= static_cast<unsigned>(piece.bytes[index]) << (8 * offset);
    }
  }
}

}  // namespace lockstep::encoding
