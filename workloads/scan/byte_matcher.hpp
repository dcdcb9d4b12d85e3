#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <lockstep/scan_syntax.hpp>

#include "gpu/scan/tables.hpp"

namespace lockstep::scan {

// Matches a byte pattern against whole tokens, in linear time. It points into the pattern.
class ByteMatcher {
 public:
  // What one thread reuses between tokens.
  struct Room {
    std::array<std::vector<std::uint32_t>, 5>
        ahead;                        // states, by offset; a step takes up to 4 bytes
    std::vector<std::uint64_t> seen;  // when each state was last taken
    std::uint64_t clock = 0;
  };

  explicit ByteMatcher(const syntax::BytePattern& pattern) : start_(emit(pattern, accept)) {}

  bool matches(const Text& token, Room& room) const;

 private:
  static constexpr std::uint32_t accept = 0;

  // With no test, it goes on to both.
  struct State {
    const syntax::BytePattern* test;
    std::uint32_t next, other;
  };

  std::uint32_t add(State state);
  std::uint32_t emit(const syntax::BytePattern& pattern, std::uint32_t next);
  std::uint32_t emit_repeat(const syntax::BytePattern& part, syntax::Count count,
                            std::uint32_t next);

  std::vector<State> states_{{nullptr, accept, accept}};
  std::uint32_t start_;
};

}  // namespace lockstep::scan
