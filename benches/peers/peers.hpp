#pragma once

#include <lockstep/workload.hpp>

namespace lockstep::benches {

// Each adds the peers that this build has to a workload, which must be registered.
void add_directives_peers(Registry& registry);
void add_encoding_peers(Registry& registry);
void add_scan_peers(Registry& registry);
void add_similarity_peers(Registry& registry);

}  // namespace lockstep::benches
