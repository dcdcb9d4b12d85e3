#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace lockstep {

using Json = nlohmann::json;

// Raw bytes in an input. In a file they are a string of hexadecimal digits.
inline Json bytes_to_json(std::span<const std::uint8_t> bytes) {
  return Json::binary({bytes.begin(), bytes.end()});
}

// Throws InputError for anything but bytes or pairs of hexadecimal digits.
std::vector<std::uint8_t> bytes_from_json(const Json& json);

// Throws InputError, naming `what`, for anything but a whole number up to `most`.
std::uint64_t whole_number(const Json& json, std::uint64_t most, std::string_view what);

}  // namespace lockstep
