// The JSON files that Lockstep keeps.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include <lockstep/error.hpp>
#include <lockstep/json.hpp>

namespace lockstep {

// Copying or hashing a value recurses, so its depth is limited.
Json parse_json(std::string_view text);

// Whatever goes wrong, in `use` too, is an InputError that names the file.
void read_json_file(const std::filesystem::path& path, const std::function<void(const Json&)>& use);

// Sorted, with a line for each value.
std::string file_text(const Json& value);

// A message for a run file, which names no folder of this machine.
std::string without_folders(const std::string& message);

struct FileFormat {
  [[nodiscard]] bool is_of(const Json& object) const;
  // Throws InputError unless the object says that it has this format and version.
  void check(const Json& object) const;

  const char* name;
  int version;
  const char* description;
};

inline constexpr FileFormat pins_format{"lockstep-pins", 1, "a file of pins"};
inline constexpr FileFormat failure_format{"lockstep-failure", 1, "a saved failure"};
inline constexpr FileFormat check_format{"lockstep-check", 1, "a run file of check"};
inline constexpr FileFormat bench_format{"lockstep-bench", 1, "a run file of bench or tune"};
inline constexpr FileFormat splits_format{"lockstep-splits", 1, "a file of split profiles"};

}  // namespace lockstep
