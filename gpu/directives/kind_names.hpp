#pragma once

#include <array>
#include <string_view>

namespace lockstep::directives {

// By code. Those from `define` to `import` are what the source says.
inline constexpr std::array<std::string_view, 24> kind_names{
    "none",   "null", "define",  "undef",    "include", "include_next", "if",         "ifdef",
    "ifndef", "elif", "else",    "endif",    "pragma",  "line",         "error",      "warning",
    "ident",  "sccs", "elifdef", "elifndef", "embed",   "import",       "linemarker", "unknown"};

}  // namespace lockstep::directives
