#pragma once

#include <string>

#include <lockstep/json.hpp>

namespace lockstep::oracles {

// On one line, with bytes as hexadecimal digits, and NaNs and infinities tagged.
std::string json_text(Json value);

}  // namespace lockstep::oracles
