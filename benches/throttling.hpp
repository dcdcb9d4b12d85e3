#pragma once

#include <set>
#include <string>

#include <lockstep/device.hpp>

namespace lockstep::benches {

// What is holding the card's clocks down now, or "unknown" if its driver will not say.
std::set<std::string> throttling(const gpu::DeviceInfo& card);

}  // namespace lockstep::benches
