#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace lockstep::cli {

// All of a file, which may be larger than memory. What cannot be mapped, such as standard input, is
// first copied to a nameless file in the temporary directory, unless it is short.
class MappedFile {
 public:
  // Throws InputError for a longer file, and reads none of one whose size can be told.
  explicit MappedFile(const std::string& path, std::uint64_t most_bytes = UINT64_MAX);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  [[nodiscard]] std::span<const std::uint8_t> bytes() const {
    return mapped_.empty() ? std::span<const std::uint8_t>(short_) : mapped_;
  }

 private:
  std::span<std::uint8_t> mapped_;
  std::vector<std::uint8_t> short_;
};

// Calls visit() on each part of a regular file in turn. Only one part is in memory at a time.
void for_each_mapped_part(const std::string& path,
                          const std::function<void(std::span<const std::uint8_t>)>& visit);

}  // namespace lockstep::cli
