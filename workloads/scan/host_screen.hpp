#pragma once

#include <string_view>

#include "gpu/scan/sieve.hpp"

namespace lockstep::scan::on_host {

// Arrays by block, with room for `screen_slack_blocks` more.
struct Screened {
  Sieve* sieves;
  std::uint32_t* blanks;
  std::uint8_t* blobs;  // as a Lexer takes them
};
inline constexpr unsigned screen_slack_blocks = 8;

// Screens the blocks from `first` to the text's end.
using ScreenBlocks = void (*)(const Text& text, Offset first, Screened to);

// For Settings::vectors.
ScreenBlocks screen_for(std::string_view vectors);

}  // namespace lockstep::scan::on_host
