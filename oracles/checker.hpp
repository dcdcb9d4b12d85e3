// The differential engine: runs cases on the reference and on every route, in several workers.
#pragma once

#include <functional>

#include "oracles/case_runner.hpp"
#include "oracles/pins.hpp"
#include "oracles/tolerances.hpp"

namespace lockstep::oracles {

struct Cell {
  Target target;
  std::optional<std::string> unavailable;
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::map<std::string, std::size_t> not_run{};  // cases, by reason
  std::optional<std::string> given_up{};         // why it takes no more cases
};

struct Failure {
  std::shared_ptr<const Case> item;
  Step step;
  std::string what;
};

// The emulator is thousands of times slower than a card. Both limits count Workload::emulator_cost.
struct EmulatorBudget {
  std::uint64_t per_case = std::uint64_t{1} << 17;
  std::uint64_t in_all = std::uint64_t{3} << 20;

  static constexpr EmulatorBudget unlimited() { return {UINT64_MAX, UINT64_MAX}; }
};

struct CheckerSettings {
  std::vector<Backend> backends;
  std::uint64_t seed = default_seed;  // of the emulator's schedules
  EmulatorBudget budget{};
  // Every route is thorough with every case. Otherwise many routes take turns at that.
  bool is_thorough = false;
  std::size_t workers = 1;
  RunnerSettings runner{};
};

class Checker {
 public:
  Checker(const Workload& workload, const CheckerSettings& settings,
          std::function<void(const Failure&)> on_failure);

  // Waits only for a worker to be free. Failures, of this case or earlier ones, go to `on_failure`.
  // Throws InputError if a corpus case expects values for a stage that does not exist.
  void submit(Case item, bool is_pinned = false);
  void finish();

  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }
  // Of the pinned cases so far. A case that lost the reference has a pin with no stages.
  [[nodiscard]] const Pins& pins() const { return pins_; }
  [[nodiscard]] const Tolerances& tolerances() const { return tolerances_; }

 private:
  std::vector<Step> steps_for(const Case& item);
  std::optional<std::string> spend_emulator_budget(const Case& item);
  void collect_one();
  void count(const Outcome& outcome);

  const Workload* workload_;
  CheckerSettings settings_;
  std::function<void(const Failure&)> on_failure_;
  std::vector<Cell> cells_;
  std::deque<CaseRunner> runners_;  // the last is the card's
  std::size_t cases_ = 0;
  Pins pins_;
  Tolerances tolerances_;
};

}  // namespace lockstep::oracles
