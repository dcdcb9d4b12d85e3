#pragma once

#include <string_view>

#include "gpu/scan/sieve.hpp"

namespace lockstep::scan::on_host {

// Screens the blocks from `first` to the text's end. The arrays are by block, and need room for
// `screen_slack_blocks` more.
using ScreenBlocks = void (*)(const Text& text, Offset first, Sieve* sieves, std::uint32_t* blanks);
inline constexpr unsigned screen_slack_blocks = 8;

// For Settings::vectors.
ScreenBlocks screen_for(std::string_view vectors);

}  // namespace lockstep::scan::on_host
