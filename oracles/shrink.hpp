#pragma once

#include "oracles/checker.hpp"

namespace lockstep::oracles {

// A smaller input that fails in the same way in a fresh process, found within the time given; or
// nothing if the failure does not recur. A generated case's choices are edited first, and then the
// input's JSON, of which only what the adapter's from_json accepts is tried.
std::optional<Failure> shrink(const Workload& workload, const Failure& failure,
                              RunnerSettings settings, std::chrono::seconds time);

}  // namespace lockstep::oracles
