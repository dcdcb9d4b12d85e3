#pragma once

#include <cstdint>
#include <string_view>

namespace lockstep {

// Unlike std::count, it sums each block in one byte, so that a vector has many lanes for it.
inline std::uint64_t count_of(char wanted, std::string_view text) {
  constexpr std::size_t block_bytes = 240;
  std::uint64_t count = 0;
  for (std::size_t first = 0; first < text.size(); first += block_bytes) {
    std::uint8_t own = 0;
    for (const char byte : text.substr(first, block_bytes)) {
      own += byte == wanted ? 1 : 0;
    }
    count += own;
  }
  return count;
}

}  // namespace lockstep
