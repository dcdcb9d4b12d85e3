#pragma once

#include <span>
#include <string_view>

#include <lockstep/trace_types.hpp>

namespace lockstep::trace {

// SHA-256 of many messages of one size, which lie end to end. The last may be shorter.
class Hashes {
 public:
  // As many as it does at once.
  static constexpr std::size_t group = 16;

  explicit Hashes(std::string_view vectors);

  void digest(std::span<const std::uint8_t> bytes, std::size_t size, Digest* digests) const;

 private:
  // Returns how many it did.
  std::size_t (*in_lanes_)(const std::uint8_t* bytes, std::size_t size, std::span<Digest> digests);
};

}  // namespace lockstep::trace
