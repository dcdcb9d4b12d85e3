#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace lockstep {

// One file, or a batch in which file i is bytes[offsets[i], offsets[i + 1]), as in Arrow's large
// binary arrays. Files may be empty or unaligned.
struct Files {
  std::span<const std::uint8_t> bytes;
  std::optional<std::span<const std::uint64_t>> offsets{};

  [[nodiscard]] std::span<const std::uint64_t> offset_array() const {
    return offsets.value_or(std::span<const std::uint64_t>());
  }
  [[nodiscard]] std::size_t count() const {
    return offsets ? std::max<std::size_t>(offsets->size(), 1) - 1 : 1;
  }
};

}  // namespace lockstep
