#pragma once

#include <string_view>

#include <lockstep/error.hpp>
#include <lockstep/json.hpp>

namespace lockstep::oracles {

// Copying or hashing a value recurses, so its depth is limited.
inline Json parse_json(std::string_view text) {
  constexpr int max_depth = 64;
  return Json::parse(text, [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
    if (depth > max_depth) {
      throw InputError("the JSON is nested more than 64 deep");
    }
    return true;
  });
}

}  // namespace lockstep::oracles
