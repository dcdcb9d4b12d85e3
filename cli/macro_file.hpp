#pragma once

#include <string>
#include <vector>

#include <lockstep/directives_types.hpp>

namespace lockstep::cli {

// The #define and #undef lines of a file such as `cc -dM -E` prints. "-" is standard input.
// Throws InputError, naming the file and the line, for anything else.
std::vector<directives::Macro> read_macros(const std::string& path);

}  // namespace lockstep::cli
