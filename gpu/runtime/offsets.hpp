// Offsets that cut one buffer into files or strings, as Arrow's do.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include <lockstep/error.hpp>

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

}  // namespace lockstep
