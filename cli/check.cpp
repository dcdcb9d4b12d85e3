#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cli/check_report.hpp"
#include "cli/commands.hpp"
#include "cli/file_walk.hpp"
#include "cli/terminal.hpp"
#include "oracles/backends.hpp"
#include "oracles/pins.hpp"

namespace lockstep::cli {
namespace {

std::vector<Backend> backends_to_run(const CheckOptions& options) {
  std::set<Backend> backends(options.required.begin(), options.required.end());
  backends.insert(options.backends.begin(), options.backends.end());
  if (backends.contains(Backend::reference) || backends.contains(Backend::automatic)) {
    throw InputError(
        "check compares host, cuda and emulator with the reference; name one of those");
  }
  std::ranges::for_each(backends, oracles::require);
  if (options.backends.empty()) {
    backends.insert({Backend::host, Backend::cuda, Backend::emulator});
  }
  return {backends.begin(), backends.end()};
}

class Check {
 public:
  explicit Check(const CheckOptions& options)
      : options_(&options), backends_(backends_to_run(options)) {}

  void run(const Workload& workload) {
    const bool asked_for_emulator = std::ranges::count(options_->backends, Backend::emulator) > 0;
    oracles::Checker checker(
        workload, backends_, options_->seed,
        asked_for_emulator ? oracles::EmulatorBudget::unlimited() : oracles::EmulatorBudget());
    std::size_t cases = 0;
    const auto check = [&](const oracles::Case& item) {
      progress_.show(fmt::format("{}: case {}", workload.name, ++cases));
      for (const oracles::Failure& failure : checker.check(item)) {
        progress_.clear();
        report_.fail(workload, failure);
      }
    };
    if (options_->inputs.empty()) {
      check_own_cases(workload, check);
    } else {
      check_files(workload, check);
    }
    progress_.clear();
    report_.add_cells(workload, checker.cells());
    note_what_never_ran(workload, checker.cells());
  }

  Status finish() {
    report_.print_summary();
    std::ranges::for_each(gaps_, complain);
    if (report_.failed()) {
      fmt::print("check failed\n");
      return Status::mismatch;
    }
    if (unreadable_input_) {
      return Status::bad_input;
    }
    if (!gaps_.empty()) {
      return Status::could_not_run;
    }
    fmt::print("check passed{}\n", ran_a_kernel_ ? "" : ", but no kernel ran");
    return Status::passed;
  }

 private:
  using CheckCase = std::function<void(const oracles::Case&)>;

  void check_own_cases(const Workload& workload, const CheckCase& check) {
    const auto corpus = oracles::corpus_cases(workload, options_->selection.corpus());
    const auto stored =
        oracles::read_pins(oracles::pins_path(workload, options_->selection.corpus()));
    report_.add_pins(workload,
                     oracles::pin_differences(
                         stored, oracles::current_pins(workload, corpus, stored,
                                                       options_->selection.given_corpus
                                                           ? oracles::LargeShapes::keep
                                                           : oracles::LargeShapes::demand)));
    fmt::print("{}: {} corpus cases and {} generated ones\n", workload.name, corpus.size(),
               options_->cases);
    std::ranges::for_each(corpus, check);
    for (std::uint64_t index = 0; index < options_->cases; ++index) {
      check(oracles::generated_case(workload, options_->seed, index));
    }
  }

  void check_files(const Workload& workload, const CheckCase& check) {
    FileWalk walk(options_->inputs);
    while (const auto entry = walk.next()) {
      oracles::Case item{entry->path, {}};
      try {
        if (!entry->error.empty()) {
          throw InputError(entry->error);
        }
        item.input = workload.from_file(entry->path);
      } catch (const InputError& error) {
        progress_.clear();
        complain(error.what());
        unreadable_input_ = true;
        continue;
      }
      check(item);
    }
  }

  // A pass must not stand for code that no case reached.
  void note_what_never_ran(const Workload& workload, const std::vector<oracles::Cell>& cells) {
    std::set<Backend> ran;
    for (const oracles::Cell& cell : cells) {
      if (cell.passed + cell.failed > 0) {
        ran.insert(cell.backend);
        ran_a_kernel_ = ran_a_kernel_ || runs_kernels(cell.backend);
      } else if (!cell.unavailable && options_->inputs.empty()) {
        gaps_.push_back(fmt::format("no case of {} reached the {} route {}", workload.name,
                                    name(cell.backend), cell.route->name));
      }
    }
    for (const auto* demanded : {&options_->required, &options_->backends}) {
      for (const Backend backend : *demanded) {
        if (!ran.contains(backend)) {
          gaps_.push_back(fmt::format("no case of {} ran on {}", workload.name, name(backend)));
        }
      }
    }
    if (ran.empty()) {
      gaps_.push_back(fmt::format("no case of {} ran", workload.name));
    }
  }

  const CheckOptions* options_;
  std::vector<Backend> backends_;
  CheckReport report_;
  Progress progress_;
  std::vector<std::string> gaps_;
  bool unreadable_input_ = false;
  bool ran_a_kernel_ = false;
};

}  // namespace

CheckOptions default_check_options() {
  CheckOptions options;
  options.seed = oracles::default_seed;
  options.cases = 100;
  return options;
}

Status check(const Registry& registry, const CheckOptions& options) {
  const std::vector<const Workload*> workloads = registry.select(options.selection.workloads);
  if (!options.inputs.empty() && (workloads.size() != 1 || !workloads.front()->from_file)) {
    throw InputError("--input needs the name of one workload that reads files");
  }
  Check run(options);
  for (const Workload* workload : workloads) {
    run.run(*workload);
  }
  return run.finish();
}

}  // namespace lockstep::cli
