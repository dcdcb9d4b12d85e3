#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "gpu/emulator/ordering.hpp"

namespace lockstep::emulator {

// The accesses to one piece of memory that a later one could race with.
struct History {
  Access write;                  // the last plain write
  std::array<Access, 2> others;  // since then
};

// Histories for a region, made as it is touched. They are kept for each word until a page sees a
// narrower access, and then for each byte.
class Shadow {
 public:
  static constexpr std::size_t page_bytes = 1024;

  // The range must not cross a multiple of page_bytes.
  std::span<History> at(std::size_t offset, std::size_t bytes) {
    const std::size_t index = offset / page_bytes;
    if (index >= pages_.size()) {
      pages_.resize(index + 1);
    }
    std::vector<History>& page = pages_[index];
    if (page.size() != page_bytes && (offset | bytes) % word_bytes == 0) {
      page.resize(page_bytes / word_bytes);
      return {&page[offset % page_bytes / word_bytes], bytes / word_bytes};
    }
    if (page.size() != page_bytes) {
      page.resize(page_bytes);
      for (std::size_t byte = page_bytes - 1; byte > 0; --byte) {
        page[byte] = page[byte / word_bytes];
      }
    }
    return {&page[offset % page_bytes], bytes};
  }

 private:
  static constexpr std::size_t word_bytes = 4;

  std::vector<std::vector<History>> pages_;
};

}  // namespace lockstep::emulator
