#include <fmt/core.h>

#include <random>

#include "cli/check_report.hpp"
#include "cli/terminal.hpp"
#include "oracles/mutate.hpp"

namespace lockstep::cli {
namespace {

using Clock = std::chrono::steady_clock;

// In the emulator's budgets for a case. A larger one would leave time for few others.
constexpr std::uint64_t max_corpus_cost = 8;
constexpr std::uint64_t max_cost = 64;

// Case `index` of a seed is the same however long the run.
class CaseSource {
 public:
  CaseSource(const Workload& workload, const std::filesystem::path& corpus, std::uint64_t seed)
      : workload_(&workload), corpus_(oracles::corpus_cases(workload, corpus)), seed_(seed) {
    std::erase_if(corpus_, [&](const oracles::Case& item) {
      return costs_more(item.input, max_corpus_cost);
    });
  }

  [[nodiscard]] std::optional<oracles::Case> at(std::uint64_t index) const {
    oracles::Case item = oracles::generated_case(*workload_, seed_, index);
    if (index % 2 == 0) {
      return item;
    }
    Random random(~seed_, index);
    const Workload::Input& original = index % 4 == 1 && !corpus_.empty()
                                          ? corpus_[random.below(corpus_.size())].input
                                          : item.input;
    auto input = costs_more(original, max_corpus_cost)
                     ? std::nullopt
                     : oracles::mutated(*workload_, original, random);
    if (!input || costs_more(*input, max_cost)) {
      return std::nullopt;
    }
    return oracles::Case{fmt::format("mutated/{}/{}", seed_, index), std::move(*input), original};
  }

 private:
  [[nodiscard]] bool costs_more(const Workload::Input& input, std::uint64_t budgets) const {
    return workload_->emulator_cost(input) > budgets * oracles::EmulatorBudget().per_case;
  }

  const Workload* workload_;
  std::vector<oracles::Case> corpus_;
  std::uint64_t seed_;
};

}  // namespace

Status fuzz(const Registry& registry, const FuzzOptions& options) {
  const std::vector<const Workload*> workloads = registry.select(options.selection.workloads);
  const std::filesystem::path corpus = options.selection.corpus();
  const Backends backends(options.run);
  oracles::CheckerSettings settings = checker_settings(options.run, backends);
  settings.seed = options.seed ? *options.seed : std::random_device()();
  settings.budget.in_all = UINT64_MAX;
  settings.is_thorough = true;
  fmt::print("seed {}\n", settings.seed);

  CheckReport report(backends, false);
  const auto end = Clock::now() + std::chrono::seconds(options.seconds);
  for (std::size_t left = workloads.size(); const Workload* workload : workloads) {
    const CaseSource source(*workload, corpus, settings.seed);
    Failures failures(*workload, options.run);
    oracles::Checker checker(*workload, settings,
                             [&](const oracles::Failure& failure) { failures.add(failure); });
    const auto own_end = Clock::now() + (end - Clock::now()) / static_cast<std::int64_t>(left--);
    Progress progress;
    for (std::uint64_t index = 0; index == 0 || (failures.count() == 0 && Clock::now() < own_end);
         ++index) {
      progress.show(fmt::format("{}: case {}", workload->name, index + 1));
      if (auto item = source.at(index)) {
        checker.submit(std::move(*item));
      }
    }
    checker.finish();
    progress.clear();
    failures.shrink_and_print();
    report.add_workload(*workload, checker, failures);
  }
  report.print_summary();
  if (report.failed()) {
    fmt::print("fuzz failed, with seed {}\n", settings.seed);
    return Status::mismatch;
  }
  const auto ran = [&](Backend backend) { return report.ran(backend); };
  if (std::ranges::none_of(backends.all, ran) || !std::ranges::all_of(options.run.backends, ran)) {
    throw Unavailable("no case ran on a back end that was wanted");
  }
  fmt::print("fuzz found nothing\n");
  return Status::passed;
}

}  // namespace lockstep::cli
