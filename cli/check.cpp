#include <fmt/core.h>

#include <algorithm>

#include <lockstep/input_file.hpp>

#include "cli/check_report.hpp"
#include "cli/file_walk.hpp"
#include "cli/terminal.hpp"
#include "gpu/runtime/json_file.hpp"
#include "gpu/runtime/machine.hpp"
#include "oracles/whole_file.hpp"
#include "reports/writers/junit.hpp"
#include "reports/writers/shards.hpp"

namespace lockstep::cli {
namespace {

class Check {
 public:
  explicit Check(const CheckOptions& options)
      : options_(&options),
        backends_(options.run, options.required),
        report_(backends_, !options.inputs.empty()) {}

  void run(const Workload& workload) {
    oracles::CheckerSettings settings = checker_settings(options_->run, backends_);
    settings.seed = options_->seed;
    if (std::ranges::count(options_->run.backends, Backend::emulator) > 0) {
      settings.budget = oracles::EmulatorBudget::unlimited();
    }
    settings.is_thorough = !options_->run.backends.empty();
    Failures failures(workload, options_->run);
    oracles::Checker checker(workload, settings,
                             [&](const oracles::Failure& failure) { failures.add(failure); });
    cases_ = 0;
    std::optional<std::vector<std::string>> pin_differences;
    if (options_->inputs.empty()) {
      pin_differences = check_own_cases(workload, checker);
    } else {
      check_files(workload, checker);
    }
    progress_.clear();
    failures.shrink_and_print();
    report_.add_workload(workload, checker, failures);
    report_.set_cases(cases_);
    if (pin_differences) {
      report_.add_pins(*pin_differences);
    }
    note_what_never_ran(workload, checker.cells());
  }

  Status finish() {
    report_.print_summary();
    std::ranges::for_each(gaps_, complain);
    const Status status = verdict();
    if (status == Status::mismatch) {
      fmt::print("check failed\n");
    } else if (status == Status::passed) {
      fmt::print("check passed{}\n", report_.ran(Backend::cuda) || report_.ran(Backend::split) ||
                                             report_.ran(Backend::emulator)
                                         ? ""
                                         : ", but no kernel ran");
    }
    Json run = report_.run_file();
    run.update({{"seed", options_->seed},
                {"build", Machine::with_card("").build},
                {"shard", {options_->shard.number, options_->shard.count}},
                {"gaps", gaps_},
                {"status", status}});
    if (options_->out) {
      oracles::write_whole_file(*options_->out, file_text(run));
    }
    if (options_->junit) {
      oracles::write_whole_file(*options_->junit, reports::junit_xml(run));
    }
    return status;
  }

 private:
  [[nodiscard]] Status verdict() const {
    if (report_.failed()) {
      return Status::mismatch;
    }
    if (unreadable_input_) {
      return Status::bad_input;
    }
    return gaps_.empty() ? Status::passed : Status::could_not_run;
  }

  // Counts the case, and says whether it is this shard's.
  bool is_next_ours(const Workload& workload) {
    progress_.show(fmt::format("{}: case {}", workload.name, cases_ + 1));
    return cases_++ % options_->shard.count + 1 == options_->shard.number;
  }

  // The first shard checks the pins.
  std::optional<std::vector<std::string>> check_own_cases(const Workload& workload,
                                                          oracles::Checker& checker) {
    const Selection& selection = options_->selection;
    const auto corpus = oracles::corpus_cases(workload, selection.corpus());
    const auto stored = oracles::read_pins(oracles::pins_path(workload, selection.corpus()));
    fmt::print("{}: {} corpus cases and {} generated ones\n", workload.name, corpus.size(),
               options_->cases);
    for (const oracles::Case& item : corpus) {
      if (is_next_ours(workload)) {
        checker.submit(item, true);
      }
    }
    for (std::uint64_t index = 0; index < options_->cases; ++index) {
      if (is_next_ours(workload)) {
        checker.submit(
            oracles::generated_case(workload, options_->seed, index),
            options_->seed == oracles::default_seed && index < oracles::pinned_generated_cases);
      }
    }
    checker.finish();
    if (options_->shard.number > 1) {
      return std::nullopt;
    }
    const auto large =
        selection.given_corpus ? oracles::LargeShapes::keep : oracles::LargeShapes::demand;
    return oracles::pin_differences(
        stored, oracles::current_pins(workload, corpus, stored, large, checker.pins()));
  }

  void check_files(const Workload& workload, oracles::Checker& checker) {
    FileWalk walk(options_->inputs);
    const Workload::Input previous = oracles::fixed_previous(workload);
    while (const auto entry = walk.next()) {
      if (!is_next_ours(workload)) {
        continue;
      }
      oracles::Case item{entry->path, {}, previous};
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
      checker.submit(std::move(item));
    }
    checker.finish();
  }

  // A pass must not stand for code that no case reached.
  void note_what_never_ran(const Workload& workload, const std::vector<oracles::Cell>& cells) {
    std::set<Backend> ran;
    for (const auto& cell : cells) {
      if (cell.passed + cell.failed > 0) {
        ran.insert(cell.target.backend);
      } else if (!cell.unavailable && options_->inputs.empty() && options_->shard.count == 1) {
        gaps_.push_back(reports::unreached_route(workload.name, name(cell.target.backend),
                                                 cell.target.route->name));
      }
    }
    for (const auto* demanded : {&options_->required, &options_->run.backends}) {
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
  Backends backends_;
  CheckReport report_;
  Progress progress_;
  std::uint64_t cases_ = 0;
  std::vector<std::string> gaps_;
  bool unreadable_input_ = false;
};

}  // namespace

Status check(const Registry& registry, const CheckOptions& options) {
  const std::vector<const Workload*> workloads = registry.select(options.selection.workloads);
  if (!options.inputs.empty() && (workloads.size() != 1 || !workloads.front()->from_file)) {
    throw InputError("--input needs the name of one workload that reads files");
  }
  oracles::check_can_write(options.out);
  oracles::check_can_write(options.junit);
  Check run(options);
  for (const Workload* workload : workloads) {
    run.run(*workload);
  }
  return run.finish();
}

}  // namespace lockstep::cli
