// Compares the elements of floating-point stages. docs/floating-point.md has the rules.
#pragma once

#include <cstddef>
#include <string>

#include <lockstep/output.hpp>

namespace lockstep::oracles {

// Two values of a stage whose elements have this many bytes.
struct RealPair {
  double reference, actual;
  std::size_t element_bytes;
};

// The stage must be real.
double real_at(const Stage& stage, std::size_t index);

bool are_within(const RealPair& pair, const Tolerance& tolerance);

// For a pair that is not within it: "off by 5 ULPs, and the tolerance is 4 ULPs".
std::string excess_text(const RealPair& pair, const std::optional<Tolerance>& tolerance);

}  // namespace lockstep::oracles
