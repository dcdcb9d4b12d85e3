// The differential engine: runs a case on the reference and on every route, and compares.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "oracles/cases.hpp"

namespace lockstep::oracles {

// One route on one back end.
struct Cell {
  Backend backend{};
  const Route<Workload::Input>* route = nullptr;
  std::optional<std::string> unavailable;
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::map<std::string, std::size_t> not_run;  // cases, by reason
};

struct Failure {
  std::string case_name;
  const Cell* cell;  // null if the reference itself is not as expected
  std::string what;
};

// The emulator is thousands of times slower than a card. Both limits count emulator_cost.
struct EmulatorBudget {
  std::uint64_t per_case = std::uint64_t{1} << 17;
  std::uint64_t in_all = std::uint64_t{1} << 23;

  static constexpr EmulatorBudget unlimited() { return {UINT64_MAX, UINT64_MAX}; }
};

class Checker {
 public:
  // `seed` sets the emulator's schedules.
  Checker(const Workload& workload, const std::vector<Backend>& backends, std::uint64_t seed,
          EmulatorBudget budget);

  // Throws InputError if a corpus case expects values for a stage that does not exist.
  std::vector<Failure> check(const Case& item);

  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }

 private:
  std::optional<std::string> spend_emulator_budget(const Case& item);
  std::optional<std::string> run(std::size_t cell, const Case& item, const Output& reference);

  const Workload* workload_;
  std::uint64_t seed_;
  EmulatorBudget budget_;
  std::vector<Cell> cells_;
  std::vector<std::optional<Context>> contexts_;
};

}  // namespace lockstep::oracles
