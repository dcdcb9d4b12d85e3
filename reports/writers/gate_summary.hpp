#pragma once

#include <vector>

#include "benches/gate.hpp"
#include "reports/writers/document.hpp"

namespace lockstep::reports {

// Short enough for a pull request comment, however many rows there are.
Document gate_summary(const std::vector<benches::Judgement>& judgements, const Machine& baseline,
                      const Machine& run);

}  // namespace lockstep::reports
