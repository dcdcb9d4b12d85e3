#pragma once

#include <cstdint>
#include <vector>

#include "workloads/scan/program.hpp"

namespace lockstep::scan {

// A distance is how many significant tokens back the one token that a register holds lies.
inline constexpr std::int32_t never_bound = -1, varying_distance = -2;

// At each step, for a program that has only atoms, anchors, choices and binds.
std::vector<std::int32_t> distances_to(std::uint32_t register_slot, const Program& program);

}  // namespace lockstep::scan
