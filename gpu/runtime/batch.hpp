#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "gpu/runtime/portable.hpp"

namespace lockstep {

// File i is at [offsets[i] - origin, offsets[i + 1] - origin) in `bytes`.
struct Batch {
  std::span<const std::uint8_t> bytes;
  std::span<const std::uint64_t> offsets;
  std::uint64_t origin = 0;

  [[nodiscard]] LOCKSTEP_INLINE std::uint64_t count() const { return offsets.size() - 1; }
  [[nodiscard]] LOCKSTEP_INLINE std::span<const std::uint8_t> file(std::uint64_t index) const {
    return bytes.subspan(offsets[index] - origin, offsets[index + 1] - offsets[index]);
  }
};

// What a device tells the host of offsets that it holds.
struct OffsetSurvey {
  std::uint64_t first, last;
  unsigned is_bad;
};

// The end of the longest run of files from `first` that is within both limits; at least one file.
// The host must be able to read the offsets.
inline std::size_t end_of_run(const Batch& batch, std::size_t first, std::uint64_t max_bytes,
                              std::size_t max_files) {
  const auto ends = batch.offsets.subspan(first + 1, std::min(max_files, batch.count() - first));
  const auto too_far = std::ranges::upper_bound(
      ends, max_bytes, {}, [&](std::uint64_t end) { return end - batch.offsets[first]; });
  return first + std::max<std::size_t>(1, too_far - ends.begin());
}

}  // namespace lockstep
