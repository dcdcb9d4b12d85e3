#pragma once

#include <optional>
#include <string>
#include <vector>

#include "workloads/scan/byte_matcher.hpp"
#include "workloads/scan/clues.hpp"
#include "workloads/scan/packed_automaton.hpp"
#include "workloads/scan/test_builder.hpp"

namespace lockstep::scan {

// All that is worked out from a pattern once. Its parts point into each other.
struct Compiled {
  explicit Compiled(std::string_view pattern);
  Compiled(const Compiled&) = delete;
  Compiled& operator=(const Compiled&) = delete;
  ~Compiled() = default;

  syntax::Pattern tree;
  Program program;
  Wanted wanted;
  unsigned history = 0;        // how many significant tokens before a start its attempt may read
  bool is_sequential = false;  // a scan cannot start in the middle of the input
  bool has_brackets = false, has_fields = false;
  std::vector<std::string> guards;
  Clues clues;

  std::optional<PackedAutomaton> automaton;
  std::string why_no_automaton;

  // For the backtracker, if there is no automaton.
  std::optional<PackedAutomaton> sketch;
  TestBuilder tests;
  std::vector<std::uint32_t> operands;  // by step: an atom's first test, or which guard it is
  std::vector<ByteMatcher> byte_matchers;

 private:
  void note_needs();
  void prepare_backtracking();
};

}  // namespace lockstep::scan
