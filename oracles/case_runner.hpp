// Runs a case in a worker: the reference, and then any number of routes.
#pragma once

#include <memory>
#include <optional>

#include "oracles/pins.hpp"
#include "oracles/worker.hpp"

namespace lockstep::oracles {

// One route on one back end. With no route, the reference.
struct Target {
  Backend backend = Backend::reference;
  const Route<Workload::Input>* route = nullptr;
};

struct Step {
  Target target;
  std::uint64_t schedule_seed = 0;
  bool is_thorough = false;
};

struct Outcome {
  Step step;
  std::optional<std::string> what;  // is wrong
  Pin pin{};                        // of the reference's stages, without the input
  bool was_lost = false;            // to a crash or a hang
};

struct RunnerSettings {
  bool is_separate = true;
  std::optional<double>
      timeout_seconds{};  // for each step; by default a minute, and more for large cases
};

class CaseRunner {
 public:
  CaseRunner(const Workload& workload, RunnerSettings settings);

  // The first outcome is the reference's. If that is lost, there are no more.
  void begin(std::shared_ptr<const Case> item, const std::vector<Step>& steps);
  [[nodiscard]] bool is_busy() const { return !steps_.empty(); }
  // Throws InputError if the adapter is at fault, and Unavailable if memory ran out. While a new
  // process computes the reference again, there is no outcome.
  std::optional<Outcome> next();

  // Begins, and returns what is wrong with the step or, failing that, with the reference.
  std::optional<std::string> run(const Case& item, const Step& step);
  void start_afresh() { worker_.stop(); }

  [[nodiscard]] const std::shared_ptr<const Case>& item() const { return item_; }
  Worker& worker() { return worker_; }

 private:
  void send();

  const Workload* workload_;
  RunnerSettings settings_;
  Worker worker_;
  std::shared_ptr<const Case> item_;
  std::deque<Step> steps_;
  bool has_reported_reference_ = false;
};

// Why each cannot run here, if it cannot; with no route, why its back end cannot. A worker finds
// out.
std::vector<std::optional<std::string>> why_unavailable(const std::vector<Target>& targets,
                                                        RunnerSettings settings);

}  // namespace lockstep::oracles
