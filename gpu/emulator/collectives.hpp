#pragma once

#include "gpu/emulator/block.hpp"

namespace lockstep::emulator {

// Gives each of `lanes` its result from the values of all their calls.
void compute_results(Collective operation, Warp& warp, unsigned lanes);

// Those of `lanes` whose call has this value.
unsigned lanes_holding(const Warp& warp, unsigned lanes, std::uint64_t value);

const char* name(Collective operation);

}  // namespace lockstep::emulator
