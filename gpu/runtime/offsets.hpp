// Offsets that cut one buffer into files or strings, as Arrow's do.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>

#include <lockstep/error.hpp>
#include <lockstep/placement.hpp>

#include "gpu/runtime/portable.hpp"

namespace lockstep {

// Offsets may not fall or leave the bytes.
LOCKSTEP_INLINE bool is_bad_offset(std::span<const std::uint64_t> offsets, std::uint64_t index,
                                   std::uint64_t bytes) {
  return offsets[index] > bytes || (index > 0 && offsets[index] < offsets[index - 1]);
}

// For offsets that the host can read. `owner` starts the message.
inline void check_offsets(std::span<const std::uint64_t> offsets, std::uint64_t bytes,
                          const char* owner = "") {
  for (std::size_t index = 0; index < offsets.size(); ++index) {
    if (is_bad_offset(offsets, index, bytes)) {
      throw InputError(
          owner + ("offsets[" + std::to_string(index)) + "] is " + std::to_string(offsets[index]) +
          (offsets[index] > bytes ? ", past the end of " + std::to_string(bytes) + " bytes"
                                  : ", less than the one before it"));
    }
  }
}

struct Items {
  std::size_t first, count;
};

// The files or strings of a part, if each costs `item_bytes` more than its size. Unless the part is
// the whole, the offsets must have been checked.
inline Items items_of(Part part, std::span<const std::uint64_t> offsets, std::uint64_t item_bytes) {
  if (part.is_whole()) {
    return {0, offsets.size() - 1};
  }
  const auto cost_before = [&](const std::uint64_t& offset) {
    return offset - offsets.front() +
           static_cast<std::uint64_t>(&offset - offsets.data()) * item_bytes;
  };
  const auto cut_at = [&](std::uint64_t cost) {
    return static_cast<std::size_t>(std::ranges::lower_bound(offsets, cost, {}, cost_before) -
                                    offsets.begin());
  };
  const std::uint64_t total = cost_before(offsets.back());
  const std::size_t first = cut_at(part.begin(total));
  return {first, cut_at(part.end(total)) - first};
}

}  // namespace lockstep
