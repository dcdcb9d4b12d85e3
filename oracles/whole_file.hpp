#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace lockstep::oracles {

// Replaces the file with `text`, or throws Unavailable and leaves it as it was. Ctrl-C waits for
// either.
void write_whole_file(const std::filesystem::path& path, std::string_view text);

// Throws InputError if the path is no place for a file, and Unavailable if its folder is read-only:
// better said before a long run than after it.
void check_can_write(const std::optional<std::filesystem::path>& path);

}  // namespace lockstep::oracles
