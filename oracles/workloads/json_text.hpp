// Text in an input's JSON: a string, or {"hex": bytes}.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include <lockstep/json.hpp>

namespace lockstep::adapters {

// A long text is quicker to digest in this form.
inline Json as_hex(std::string_view text) {
  return {
      {"hex", bytes_to_json({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()})}};
}

inline Json as_readable(std::string_view text) {
  const Json string = text;
  // The two dumps differ only in what they do with bytes that are not UTF-8.
  const bool is_utf8 = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; }) ||
                       string.dump(-1, ' ', false, Json::error_handler_t::ignore) ==
                           string.dump(-1, ' ', false, Json::error_handler_t::replace);
  return is_utf8 ? string : as_hex(text);
}

inline std::string text_from(const Json& json) {
  if (json.is_string()) {
    return json;
  }
  const std::vector<std::uint8_t> bytes = bytes_from_json(json.at("hex"));
  return {bytes.begin(), bytes.end()};
}

}  // namespace lockstep::adapters
