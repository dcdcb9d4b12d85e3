// Run files with made-up times.
#pragma once

#include <random>

#include "benches/run_file.hpp"

namespace lockstep::tests {

// Its processes' times have this mean and relative deviation. A third is `upload`.
inline benches::Row timed_row(const std::string& shape, double seconds, double deviation = 0.002,
                              unsigned processes = 6) {
  static std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): tests must repeat
  benches::Row row{"w", shape, "cuda", "r", benches::State::timed, "", 1000, "bytes", "out"};
  row.input = "input";
  row.digest = "digest";
  for (unsigned process = 0; process < processes; ++process) {
    const double time = seconds * std::lognormal_distribution(0.0, deviation)(random);
    row.repetitions.push_back(
        {process, 1, time, time, {{"upload", 1e-3 / 3}, {"kernel", time - 1e-3 / 3}}});
  }
  return row;
}

inline benches::Run run_of(std::vector<benches::Row> rows, const std::string& card = "Card") {
  return {{"CPU", card, "build"}, "2030-01-01T00:00:00Z", {}, Json::object(), std::move(rows)};
}

}  // namespace lockstep::tests
