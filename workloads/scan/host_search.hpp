#pragma once

#include <string_view>

#include "gpu/scan/tables.hpp"
#include "workloads/scan/clues.hpp"

namespace lockstep::scan::on_host {

// Where the first of the clues' signs starts in [at, end), or else `end`.
using FindClue = Offset (*)(const Clues& clues, const Text& text, Offset at, Offset end);

// For Settings::vectors.
FindClue search_for(std::string_view vectors);

}  // namespace lockstep::scan::on_host
