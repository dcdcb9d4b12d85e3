#pragma once

#include <span>
#include <string_view>

#include "gpu/scan/runs.hpp"

namespace lockstep::scan::on_host {

// A token whose kind is not the plain one of its first byte.
struct Decided {
  Offset start;
  Kind kind;
};

// Lists the tokens that start at the bits of `marks`, from the block `first` on, and returns how
// many there are. `starts` needs room for `listing_slack` more.
using ListTokens = Offset (*)(const Text& text, Offset first, const std::uint32_t* marks,
                              std::span<const Decided> decided, Offset* starts, Kind* kinds);
inline constexpr unsigned listing_slack = 8;

// For Settings::vectors.
ListTokens listing_for(std::string_view vectors);

}  // namespace lockstep::scan::on_host
