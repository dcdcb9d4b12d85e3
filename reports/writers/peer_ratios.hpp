#pragma once

#include <vector>

#include "benches/run_file.hpp"
#include "reports/writers/document.hpp"

namespace lockstep::reports {

// Each row that has peers, over the fastest of them. They are compared only within one run.
Ratios peer_ratios(const benches::Run& run);

}  // namespace lockstep::reports
