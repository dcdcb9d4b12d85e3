// Whether a group is live.
#pragma once

#include <lockstep/directives_types.hpp>

#include "gpu/runtime/portable.hpp"

namespace lockstep::directives {

// If no branch came before it.
LOCKSTEP_INLINE State state_alone(Kind kind, Value value) {
  if (kind == Kind::else_ || value == Value::true_) {
    return State::live;
  }
  return value == Value::false_ ? State::dead : State::undecided;
}

// Of a group that needs both to be live.
LOCKSTEP_INLINE State both(State a, State b) {
  if (a == State::dead || b == State::dead) {
    return State::dead;
  }
  return a == State::live ? b : a;
}

// Whether all the branches before one are passed over.
LOCKSTEP_INLINE State reach(bool is_any_true, bool are_all_false) {
  if (is_any_true) {
    return State::dead;
  }
  return are_all_false ? State::live : State::undecided;
}

LOCKSTEP_INLINE std::uint32_t bit_of(Fault fault) { return static_cast<std::uint32_t>(fault); }

}  // namespace lockstep::directives
