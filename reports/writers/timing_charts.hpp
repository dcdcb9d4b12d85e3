#pragma once

#include <vector>

#include "benches/run_file.hpp"
#include "reports/writers/document.hpp"

namespace lockstep::reports {

// Whether the row is one of `tune`'s.
inline bool is_rung(const benches::Row& row) { return !row.ladder.empty(); }

// Both take the rows of one workload.

// Rate against size, for each job at several sizes. A shape's name up to its first hyphen says
// which others it goes with.
std::vector<Chart> size_charts(const std::vector<const benches::Row*>& rows);
// Time against the host's share, at the largest sizes of each ladder.
std::vector<Chart> share_charts(const std::vector<const benches::Row*>& rows);

}  // namespace lockstep::reports
