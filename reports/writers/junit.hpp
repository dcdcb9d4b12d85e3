#pragma once

#include <string>

#include <lockstep/json.hpp>

namespace lockstep::reports {

// From a run file of `check`: a suite for each workload, and a test for each route and for the
// pins.
std::string junit_xml(const Json& run);

}  // namespace lockstep::reports
