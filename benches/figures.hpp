// Measurements as people read them.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "benches/run_file.hpp"

namespace lockstep::benches {

std::string duration(double seconds);
// "1.25 G". Three digits, or more up to the point; no prefix is above G.
std::string amount(double value);
std::string rate_text(const Row& row);
std::string percent(double fraction);
std::string ratio_text(double ratio);

std::vector<std::pair<std::string, double>> phases_in_order(const Row& row);

// These are empty if the row has nothing to say.
std::string ceiling_text(const Row& row);
std::string phases_text(const Row& row);
std::string counts_text(const Row& row);
// Its share, throttling, and whether only a sample was verified.
std::string remarks_text(const Row& row);

}  // namespace lockstep::benches
