#pragma once

#include <filesystem>
#include <string_view>

namespace lockstep::oracles {

// Replaces the file with `text`, or throws Unavailable and leaves it as it was.
void write_whole_file(const std::filesystem::path& path, std::string_view text);

}  // namespace lockstep::oracles
