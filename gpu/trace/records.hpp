// The binary records of the cell stages, and how a stage is cut into leaves.
#pragma once

#include "gpu/trace/cells.hpp"

namespace lockstep::trace {

inline constexpr unsigned leaf_bytes = 16384, leaf_events = leaf_bytes / sizeof(Event);
inline constexpr unsigned fold_bytes = 256, folded_bytes = leaf_bytes / fold_bytes;
inline constexpr unsigned max_record_bytes = 264;

LOCKSTEP_INLINE unsigned record_bytes(const Contract& contract, Stage stage) {
  if (stage != Stage::detector) {
    return stage == Stage::window
               ? 24
               : 16 + (stage == Stage::sign ? 4 : 0) + (stage == Stage::consensus ? 16 : 0);
  }
  switch (contract.profile) {
    case Profile::d16:
      return 12;
    case Profile::d64:
      return contract.trim_detector ? 16 : 18;
    case Profile::d128:
      return contract.trim_detector ? 24 : max_record_bytes;
    default:
      return contract.trim_detector ? 40 : max_record_bytes;
  }
}

// Byte by byte, since not every size of it is a multiple of four.
LOCKSTEP_INLINE void write_detector_record(const Cells& cells, const Place& at, unsigned variants,
                                           unsigned size, std::uint8_t* out) {
  const auto put = [&](std::uint64_t value, unsigned bytes) {
    for (unsigned byte = 0; byte < bytes; ++byte) {
      *out++ = static_cast<std::uint8_t>(value >> 8 * byte);
    }
  };
  std::uint8_t* const end = out + size;
  if (size == 18) {
    put(at.entity, 2);
    put(at.window, 4);
    put(64 | 32 << 16, 4);
  } else {
    put(at.window | std::uint64_t{at.entity} << 32, 8);
  }
  std::array<std::uint64_t, 4> wide{};
  std::uint64_t clean = 0;  // apart, since whether a cell is clean cannot be foreseen
  unsigned all = 0;
  for (unsigned variant = 0; variant < variants; ++variant) {
    const unsigned motifs = cells.motifs[variant * cells.count + at.cell];
    clean |= std::uint64_t{motifs / clean_motif % 2} << variant;
    all |= motifs;
  }
  for (unsigned variant = 0; (all & ~clean_motif) != 0 && variant < variants; ++variant) {
    for (unsigned left = cells.motifs[variant * cells.count + at.cell] & ~clean_motif; left != 0;
         left &= left - 1) {
      const unsigned bit = lowest_bit(left) * variants + variant;
      for (unsigned word = 0; word < wide.size(); ++word) {
        wide[word] |= std::uint64_t{bit / 64 == word} << bit % 64;
      }
    }
  }
  for (unsigned word = 0; word < wide.size() && out < end; ++word) {
    const unsigned shift = 14 * variants - 64 * word;
    const std::uint64_t carried = 0 - shift < 64 ? clean >> (0 - shift) : 0;
    const std::uint64_t bits = wide[word] | (shift < 64 ? clean << shift : carried);
    size == 12 ? put(bits, 4) : put(bits, 8);
  }
  while (out < end) {
    put(0, 8);
  }
}

// Writes the cell's record as number `index` of an array of them.
LOCKSTEP_INLINE void write_record(const Terms& terms, const Cells& cells, Stage stage,
                                  const Place& at, std::uint32_t* records, unsigned index) {
  const auto put = [&](auto... fields) {
    std::uint32_t* out = records + index * (2 + sizeof...(fields));
    *out++ = at.window;
    *out++ = at.entity;
    ((*out++ = static_cast<std::uint32_t>(fields)), ...);
  };
  const Past past = cells.past(at);
  if (stage == Stage::window) {
    const Window window = *cells.window_of(at);
    put(window.count, window.errors, window.sum_us, window.sum_us >> 32);
  } else if (stage == Stage::residual) {
    put(cells.residuals[at.cell].latency, cells.residuals[at.cell].errors);
  } else if (stage == Stage::sign) {
    put(past.norm(), past.drift(), past.slew());
  } else if (stage == Stage::consensus) {
    const unsigned hits = cells.hits[at.cell];
    put(hits, past.norm(), past.drift(), past.jump(), cells.recent(at), hits * hit_share);
  } else {
    const unsigned size = record_bytes(terms.contract, stage);
    write_detector_record(cells, at, terms.variant_count(), size,
                          reinterpret_cast<std::uint8_t*>(records) + std::size_t{index} * size);
  }
}

// Feeds put(byte) what comes before the leaves in a root.
template <class Put>
LOCKSTEP_INLINE void put_root_header(DigestMode mode, Stage stage, std::uint64_t leaves,
                                     const Put& put) {
  const bool is_tree = mode == DigestMode::tree;
  for (const char* tag = is_tree ? "DSFB_STAGE_TREE_V1" : "DSFB_STAGE_COMPACT_DENSOR_V1"; *tag != 0;
       ++tag) {
    put(static_cast<std::uint8_t>(*tag));
  }
  const unsigned id = (static_cast<unsigned>(stage) + 4) % 6;
  const std::array<std::uint64_t, 4> numbers{fold_bytes, id, leaf_bytes, leaves};
  for (unsigned byte = is_tree ? 4 : 0; byte < 16; ++byte) {
    put(static_cast<std::uint8_t>(numbers[byte / 4] >> byte % 4 * 8));
  }
}

// One byte of a compact leaf, from the `size` bytes that its group has.
LOCKSTEP_INLINE std::uint8_t fold(const std::uint8_t* group, std::uint64_t size) {
  std::uint8_t all = 0;
  for (unsigned index = 0; index < std::min<std::uint64_t>(size, +fold_bytes); ++index) {
    all ^= group[index];
  }
  return all;
}

}  // namespace lockstep::trace
