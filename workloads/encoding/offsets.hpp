// For batches whose offsets the host can read.
#pragma once

#include <algorithm>
#include <cstdint>

#include "gpu/encoding/kernels.hpp"
#include "gpu/runtime/offsets.hpp"

namespace lockstep::encoding {

// The end of the longest run of files from `first` that is within both limits; at least one file.
inline std::size_t end_of_run(const Batch& batch, std::size_t first, std::uint64_t max_bytes,
                              std::size_t max_files) {
  const auto ends = batch.offsets.subspan(first + 1, std::min(max_files, batch.count() - first));
  const auto too_far = std::ranges::upper_bound(
      ends, max_bytes, {}, [&](std::uint64_t end) { return end - batch.offsets[first]; });
  return first + std::max<std::size_t>(1, too_far - ends.begin());
}

}  // namespace lockstep::encoding
