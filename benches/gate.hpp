// Compares a run with its baseline.
#pragma once

#include <string>
#include <vector>

#include "benches/run_file.hpp"

namespace lockstep::benches {

enum class Verdict : std::uint8_t {
  // These fail the gate.
  in_error,
  changed_digest,
  gone,
  more_counts,
  slower,
  // These do not.
  too_noisy,
  other_hardware,
  accepted,
  repinned,
  improved,
  added,
  unchanged,
};

constexpr bool fails(Verdict verdict) { return verdict <= Verdict::slower; }

struct Judgement {
  std::string row;
  Verdict verdict;
  std::string detail{};
};

struct GateRules {
  double threshold = 0.05;
  std::vector<std::string> accepted;  // globs of rows that may be slower or gone
};

// One for each row of either run, ceilings and peers aside.
std::vector<Judgement> judge(const Run& baseline, const Run& run, const GateRules& rules);

}  // namespace lockstep::benches
