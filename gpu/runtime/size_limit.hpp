// What a reader may hold. Past the machine's memory an allocation succeeds, and the process is
// then killed, so each reader stops well before.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lockstep {

struct SizeLimit {
  // One of so many equal parts of memory_bytes().
  static SizeLimit of_memory(unsigned parts = 8);

  // Throws InputError, as "WHAT is over the limit of ...".
  void check(std::uint64_t size, std::string_view what) const {
    if (size > bytes) {
      refuse(what);
    }
  }
  [[noreturn]] void refuse(std::string_view what) const;

  std::uint64_t bytes;
  unsigned parts_of_memory = 0;  // 0 if it is the same on every machine
};

// Of a regular file, which may be standard input. Otherwise 0.
std::uint64_t known_size(const std::string& path);

}  // namespace lockstep
