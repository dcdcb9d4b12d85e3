// The first step of `if` and `elif`: macros, `defined`, queries and constants.
#pragma once

#include "reference/directives/scope.hpp"
#include "reference/directives/terms.hpp"

namespace lockstep::directives::reference {

inline constexpr std::size_t max_taken_tokens = 4096;

struct Expansion {
  std::vector<Term> terms;    // which point into the condition and the scope
  std::optional<Value> stop;  // the condition's value, if this step has settled it
};

Expansion expand(std::span<const Token> condition, const Scope& scope);

}  // namespace lockstep::directives::reference
