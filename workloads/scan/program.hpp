// A pattern as a graph of steps, with its counts written out. Both fast matchers start from this.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <lockstep/scan_syntax.hpp>

namespace lockstep::scan {

// Unless it says otherwise, a step goes on with the next.
struct Step {
  enum class Type : std::uint8_t {
    atom,
    condition,   // a guard, a field or an anchor
    jump,        // to its target
    choice,      // between its targets, in order
    longest,     // likewise
    commit,      // likewise; each ends at an `end`
    atomic,      // its part comes next, and ends at its target
    end,         // of the pattern, or of a part that the step `value` tries alone
    begin_bind,  // notes the token in `slot`
    end_bind,    // stores the tokens since in the register `value`
    open,        // notes the Close in `slot`, and the registers in `targets` in the slots after it
    close,
    skip_pair,
    keep,
  };
  static constexpr std::uint32_t none = UINT32_MAX;

  Type type;
  const syntax::Node* node = nullptr;
  std::vector<std::uint32_t> targets{};
  std::uint32_t slot = none, value = none;
  std::uint32_t limit = none;  // the slot of the brackets that it is inside
  bool is_in_cycle = false;    // a path may come back to it without consuming a token
};

// It points into the pattern.
struct Program {
  explicit Program(const syntax::Node& root);

  // Those that some reference reads. Each has two slots, from the first: a token, and an end.
  [[nodiscard]] std::uint32_t register_slot(const std::string& name) const;

  std::vector<Step> steps;
  std::vector<std::string> registers;
  std::uint32_t slots = 0;
};

}  // namespace lockstep::scan
