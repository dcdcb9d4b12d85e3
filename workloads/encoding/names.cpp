#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <lockstep/encoding_types.hpp>
#include <lockstep/error.hpp>

namespace lockstep::encoding {
namespace {

using Named = std::pair<Encoding, std::string_view>;

constexpr std::array<Named, 10> names{{
    {Encoding::ascii, "ascii"},
    {Encoding::utf8, "utf-8"},
    {Encoding::utf16le, "utf-16le"},
    {Encoding::utf16be, "utf-16be"},
    {Encoding::iso8859_1, "iso-8859-1"},
    {Encoding::utf32le, "utf-32le"},
    {Encoding::utf32be, "utf-32be"},
    {Encoding::windows1252, "windows-1252"},
    {Encoding::unknown8bit, "unknown-8bit"},
    {Encoding::binary, "binary"},
}};

}  // namespace

std::string_view name(Encoding encoding) {
  const auto* found = std::ranges::find(names, encoding, &Named::first);
  return found == names.end() ? "(no encoding)" : found->second;
}

Encoding encoding_named(std::string_view name) {
  const auto* found = std::ranges::find(names, name, &Named::second);
  if (found == names.end()) {
    throw InputError(fmt::format("\"{}\" is not the name of an encoding", name));
  }
  return found->first;
}

}  // namespace lockstep::encoding
