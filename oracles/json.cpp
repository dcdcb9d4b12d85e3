#include <lockstep/json.hpp>

#include <fmt/core.h>
#include <boost/algorithm/hex.hpp>

#include <iterator>

#include <lockstep/error.hpp>

namespace lockstep {

std::vector<std::uint8_t> bytes_from_json(const Json& json) {
  if (json.is_binary()) {
    return json.get_binary();
  }
  std::vector<std::uint8_t> bytes;
  try {
    boost::algorithm::unhex(json.get_ref<const std::string&>(), std::back_inserter(bytes));
  } catch (const std::exception&) {
    throw InputError("bytes must be a string of pairs of hexadecimal digits");
  }
  return bytes;
}

std::uint64_t whole_number(const Json& json, std::uint64_t most, std::string_view what) {
  if (!json.is_number_integer() || (!json.is_number_unsigned() && json < 0) ||
      json.get<std::uint64_t>() > most) {
    throw InputError(fmt::format("{} must be a whole number from 0 to {}", what, most));
  }
  return json.get<std::uint64_t>();
}

}  // namespace lockstep
