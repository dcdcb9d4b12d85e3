#pragma once

#include <optional>

#include "workloads/scan/packed_automaton.hpp"

namespace lockstep::scan {

// An automaton of one word that can match wherever the pattern can, if there is one. The
// backtracker need try no other starts.
std::optional<PackedAutomaton> sketch_of(const syntax::Node& pattern);

}  // namespace lockstep::scan
