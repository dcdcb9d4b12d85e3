#include "oracles/json_text.hpp"

#include <fmt/format.h>

#include "oracles/json_reals.hpp"

namespace lockstep::oracles {

std::string json_text(Json value) {
  value = tagged(std::move(value));
  for (std::vector<Json*> pending{&value}; !pending.empty();) {
    Json& next = *pending.back();
    pending.pop_back();
    if (next.is_binary()) {
      next = fmt::format("{:02x}", fmt::join(next.get_binary(), ""));
    } else if (next.is_structured()) {
      for (Json& element : next) {
        pending.push_back(&element);
      }
    }
  }
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace lockstep::oracles
