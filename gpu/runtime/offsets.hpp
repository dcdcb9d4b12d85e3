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
                          const char* owner = "", const char* unit = "bytes") {
  for (std::size_t index = 0; index < offsets.size(); ++index) {
    if (is_bad_offset(offsets, index, bytes)) {
      throw InputError(
          owner + ("offsets[" + std::to_string(index)) + "] is " + std::to_string(offsets[index]) +
          (offsets[index] > bytes ? ", past the end of " + std::to_string(bytes) + " " + unit
                                  : ", less than the one before it"));
    }
  }
}

// From the first offset to the last, whether or not they have been checked.
inline std::uint64_t covered_bytes(std::span<const std::uint64_t> offsets, std::uint64_t bytes) {
  return std::min(offsets.back() - offsets.front(), bytes);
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

// What a file costs besides its bytes.
inline constexpr std::uint64_t file_cost_bytes = 256;

// Of a batch that is cut between files.
inline Work work_of_files(const std::array<std::string_view, 5>& kind, std::uint64_t bytes,
                          std::uint64_t files, double core_rate) {
  return {kind, static_cast<double>(bytes + files * file_cost_bytes), core_rate, files};
}

}  // namespace lockstep
