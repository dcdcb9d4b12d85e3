#pragma once

#include "workloads/scan/window.hpp"

namespace lockstep::scan {

// For patterns that have no automaton. The job's tokens have their readings. Only `starts` are
// tried, which are significant tokens, in order.
Found backtrack(const Job& job, std::span<const Offset> starts);

}  // namespace lockstep::scan
