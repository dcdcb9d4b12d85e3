#include "oracles/json_text.hpp"

#include <fmt/format.h>

namespace lockstep::oracles {

Json parse_json(std::string_view text) {
  constexpr int max_depth = 64;
  return Json::parse(text, [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
    if (depth > max_depth) {
      throw InputError("the JSON is nested more than 64 deep");
    }
    return true;
  });
}

std::string json_text(Json value) {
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

void FileFormat::check(const Json& object) const {
  if (!object.is_object() || object.value("format", Json()) != name) {
    throw InputError(fmt::format("this is not {}", description));
  }
  if (const Json found = object.value("version", Json()); found != version) {
    throw InputError(fmt::format("its format is version {}, and this Lockstep reads version {}",
                                 found.dump(), version));
  }
}

}  // namespace lockstep::oracles
