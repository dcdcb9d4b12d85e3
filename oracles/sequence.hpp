#pragma once

#include <optional>

#include <lockstep/json.hpp>

namespace lockstep::oracles {

// An array, some bytes or a text as a list of its elements, so that one edit serves all three.
// A text's elements are its characters, each a string; bytes are numbers.
inline std::optional<Json::array_t> elements_of(const Json& value) {
  if (value.is_array()) {
    return value.get<Json::array_t>();
  }
  if (value.is_binary()) {
    return Json::array_t(value.get_binary().begin(), value.get_binary().end());
  }
  if (!value.is_string()) {
    return std::nullopt;
  }
  Json::array_t characters;
  for (const char byte : value.get_ref<const std::string&>()) {
    if (characters.empty() || (byte & 0xC0) != 0x80) {
      characters.emplace_back("");
    }
    characters.back().get_ref<std::string&>() += byte;
  }
  return characters;
}

// A value of the same type as `like`.
inline Json from_elements(const Json& like, const Json::array_t& elements) {
  if (like.is_binary()) {
    return Json::binary(Json(elements).get<std::vector<std::uint8_t>>());
  }
  if (!like.is_string()) {
    return elements;
  }
  std::string text;
  for (const Json& character : elements) {
    text += character.get_ref<const std::string&>();
  }
  return text;
}

}  // namespace lockstep::oracles
