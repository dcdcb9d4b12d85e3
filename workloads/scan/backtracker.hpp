#pragma once

#include "workloads/scan/window.hpp"

namespace lockstep::scan {

// For patterns that have no automaton. The job's tokens have their readings.
Found backtrack(const Job& job);

}  // namespace lockstep::scan
