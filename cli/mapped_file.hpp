#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cli/mapping.hpp"

namespace lockstep::cli {

// All of a file, which may be larger than memory. What cannot be mapped, such as standard input, is
// first copied to a nameless file in the temporary directory, unless it is short.
class MappedFile {
 public:
  // Throws InputError for a longer file, and reads none of one whose size can be told.
  explicit MappedFile(const std::string& path, std::uint64_t most_bytes = UINT64_MAX);

  [[nodiscard]] std::span<const std::uint8_t> bytes() const {
    return mapping_ ? mapping_->bytes() : short_;
  }
  // Call before printing what was found. Throws InputError if the file has shrunk or failed.
  void check_intact() const;

 private:
  std::string path_;
  std::unique_ptr<Mapping> mapping_;
  std::vector<std::uint8_t> short_;
};

// Calls visit() on each part of a regular file in turn. Only one part is in memory at a time.
void for_each_mapped_part(const std::string& path,
                          const std::function<void(std::span<const std::uint8_t>)>& visit);

}  // namespace lockstep::cli
