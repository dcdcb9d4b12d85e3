#pragma once

#include <string_view>

#include "gpu/scan/token_tests.hpp"

namespace lockstep::scan::on_host {

struct Readers {
  // `magnitudes` needs room for every token.
  void (*magnitudes)(const TokenView& tokens, Ranks* ranks, std::int64_t* magnitudes);
  // Fills the arrays that were allocated.
  void (*spectrum)(const Spectrum& spectrum);
};

// For Settings::vectors.
Readers readers_for(std::string_view vectors);

}  // namespace lockstep::scan::on_host
