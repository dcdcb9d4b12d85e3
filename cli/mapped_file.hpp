#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace lockstep::cli {

// All of a file, which may be larger than memory. What cannot be mapped, such as standard input, is
// first copied to a nameless file in the temporary directory.
class MappedFile {
 public:
  explicit MappedFile(const std::string& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  [[nodiscard]] std::span<const std::uint8_t> bytes() const { return bytes_; }

 private:
  std::span<std::uint8_t> bytes_;
};

}  // namespace lockstep::cli
