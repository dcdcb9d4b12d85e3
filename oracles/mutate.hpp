#pragma once

#include <optional>

#include "oracles/cases.hpp"

namespace lockstep::oracles {

// The input with a few edits to its JSON, or nothing if the adapter's from_json refuses the result.
std::optional<Workload::Input> mutated(const Workload& workload, const Workload::Input& input,
                                       Random& random);

}  // namespace lockstep::oracles
