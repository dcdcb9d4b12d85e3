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
  changed_tolerance,
  gone,
  more_counts,
  slower,
  // These leave a doubt.
  too_noisy,
  other_hardware,
  other_input,
  // These pass.
  accepted,
  repinned,
  improved,
  added,
  unchanged,
};

constexpr bool fails(Verdict verdict) { return verdict <= Verdict::slower; }
constexpr bool is_doubt(Verdict verdict) {
  return !fails(verdict) && verdict <= Verdict::other_input;
}

struct Judgement {
  std::string row;
  Verdict verdict;
  std::string detail{};
  std::string tolerance{};  // within which the run's row was verified, after its workload's name
};

struct GateRules {
  double threshold = 0.05;
  std::vector<std::string> accepted;  // globs of rows that may cost more or be gone
};

// One for each row of either run, ceilings and peers aside.
std::vector<Judgement> judge(const Run& baseline, const Run& run, const GateRules& rules);

}  // namespace lockstep::benches
