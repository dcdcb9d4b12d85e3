#include <fmt/core.h>

#include <algorithm>

#include "benches/gate.hpp"
#include "cli/commands.hpp"
#include "cli/standard_input.hpp"
#include "reports/writers/gate_summary.hpp"

namespace lockstep::cli {

Status gate(const GateOptions& options) {
  using benches::Verdict;
  check_standard_input(std::array{options.baseline, options.run});
  const benches::Run baseline = benches::read_run(options.baseline);
  const benches::Run run = benches::read_run(options.run);
  const auto judgements =
      benches::judge(baseline, run, {options.threshold_percent / 100, options.accepted});
  const auto any = [&](const auto& predicate) {
    return std::ranges::any_of(judgements, predicate, &benches::Judgement::verdict);
  };
  if (!any([](Verdict verdict) { return verdict != Verdict::added; })) {
    throw Unavailable("the baseline has no row to compare with");
  }
  fmt::print("{}", markdown(reports::gate_summary(judgements, baseline.machine, run.machine)));
  if (any(benches::fails)) {
    return Status::mismatch;
  }

  return options.strict && any(benches::is_doubt) ? Status::could_not_run : Status::passed;
}

}  // namespace lockstep::cli
