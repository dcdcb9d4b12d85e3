#pragma once

#include <vector>

#include "benches/run_file.hpp"
#include "reports/writers/document.hpp"

namespace lockstep::reports {

// A section for each machine, with the newest figure of each row and the trend of the rest.
void add_timings(Document& document, const std::vector<benches::Run>& runs);

}  // namespace lockstep::reports
