// Most tokens are plain: a run of word bytes, a run of blanks, or one mark. Vectors find those 64
// bytes at a time, and the few bytes that may mean something else, which the full rules then take.
#pragma once

#include <cstdint>
#include <string_view>

namespace lockstep::scan::on_host {

// Bit i is of the byte i after a token's start.
struct Glance {
  static constexpr unsigned bytes = 64;
  static constexpr unsigned trusted_bytes = 56;  // the rest lack the bytes after them

  std::uint64_t starts;  // of plain tokens
  // Every other token holds a sign, with only `joined` bytes before it, or starts with a digit.
  std::uint64_t signs, joined;
};

struct Glancer {
  // Each reads 64 bytes.
  Glance (*glance)(const std::uint8_t* bytes);
  std::uint64_t (*blanks)(const std::uint8_t* bytes);
};

Glancer glancer_for(std::string_view vectors);

}  // namespace lockstep::scan::on_host
