#include <lockstep/json.hpp>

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

}  // namespace lockstep
