#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string>

namespace lockstep::cli {

// Part of a file in memory. If the file shrinks or its disk fails, all of it reads as zeros from
// then on, where a plain mapping would kill the program.
class Mapping {
 public:
  // Empty, with the cause in errno, if it cannot be mapped.
  explicit Mapping(int descriptor, std::uint64_t offset = 0, std::uint64_t most_bytes = UINT64_MAX);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  [[nodiscard]] std::span<const std::uint8_t> bytes() const { return bytes_; }
  // Throws InputError if any byte read so far may not have been the file's.
  void check_intact(const std::string& path) const;

 private:
  static void catch_lost_pages();

  std::span<std::uint8_t> bytes_;
  std::atomic<bool> is_lost_ = false;
};

}  // namespace lockstep::cli
