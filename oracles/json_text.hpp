// JSON as it is in files.
#pragma once

#include <string>
#include <string_view>

#include <lockstep/error.hpp>
#include <lockstep/json.hpp>

namespace lockstep::oracles {

// Copying or hashing a value recurses, so its depth is limited.
Json parse_json(std::string_view text);

// On one line, with bytes as hexadecimal digits.
std::string json_text(Json value);

struct FileFormat {
  // Throws InputError unless the object says that it has this format and version.
  void check(const Json& object) const;

  const char* name;
  int version;
  const char* description;
};

inline constexpr FileFormat pins_format{"lockstep-pins", 1, "a file of pins"};
inline constexpr FileFormat failure_format{"lockstep-failure", 1, "a saved failure"};
inline constexpr FileFormat check_format{"lockstep-check", 1, "a run file of check"};

}  // namespace lockstep::oracles
