#pragma once

#include <lockstep/workload.hpp>

namespace lockstep::benches {

// Adds the peers that this build has to the shipped workloads, which must be registered.
void add_peers(Registry& registry);

}  // namespace lockstep::benches
