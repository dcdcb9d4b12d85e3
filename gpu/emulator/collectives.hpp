#pragma once

#include "gpu/emulator/block.hpp"

namespace lockstep::emulator {

// Gives each of `lanes` its result from the values of all their calls.
void compute_results(Collective operation, Warp& warp, unsigned lanes);

const char* name(Collective operation);

}  // namespace lockstep::emulator
