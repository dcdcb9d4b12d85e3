// A RapidCheck property for every route of every workload on every back end. RapidCheck supplies
// and shrinks the choices; RC_PARAMS="seed=N max_success=N" changes its defaults here.
#include <fmt/core.h>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "cli/commands.hpp"
#include "oracles/attempt.hpp"
#include "oracles/backends.hpp"
#include "oracles/checker.hpp"
#include "properties/support/on_backend.hpp"

namespace lockstep::tests {
namespace {

struct Subject {
  const Workload* workload;
  oracles::Target target;
};

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name
void PrintTo(const Subject& subject, std::ostream* out) {
  std::string text = fmt::format("{}_{}_{}", subject.workload->name, name(subject.target.backend),
                                 subject.target.route->name);
  std::ranges::replace(text, '-', '_');
  *out << text;
}

std::vector<Subject> subjects() {
  std::vector<Subject> all;
  for (const Workload* workload : cli::shipped_workloads().select({})) {
    for (const auto& route : workload->routes) {
      for (const Backend backend :
           {Backend::host, Backend::emulator, Backend::cuda, Backend::split}) {
        if (oracles::runs_on(route, backend)) {
          all.push_back({workload, {backend, &route}});
        }
      }
    }
  }
  return all;
}

class Parity : public testing::TestWithParam<Subject> {};

TEST_P(Parity, GivesTheReferencesBytes) {
  const auto& [workload, target] = GetParam();
  if (const auto reason = oracles::why_unavailable(*target.route, target.backend)) {
    if (uses_card(target.backend)) {
      skip_without(Unavailable(*reason));
      return;
    }
    GTEST_SKIP() << *reason;
  }
  const std::uint64_t budget = oracles::EmulatorBudget().per_case;
  const std::uint64_t least_cost = workload->emulator_cost(
      oracles::case_from(*workload, Choices(std::vector<std::uint64_t>()), "").input);
  const std::uint64_t max_cost =
      target.backend == Backend::emulator ? std::max(budget / 4, 2 * least_cost) : budget;
  const auto property = [&] {
    const auto number =
        rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::uint64_t>(0, UINT32_MAX));
    const auto choices = *rc::gen::container<std::vector<std::uint64_t>>(200, number);
    const oracles::Case item = oracles::case_from(*workload, Choices(choices), "");
    RC_PRE(workload->emulator_cost(item.input) <= max_cost &&
           !(target.route->declines && target.route->declines(item.input)));
    if (const auto finding = oracles::run_attempt(
            {workload, target.route, target.backend, &item.input,
             &oracles::reference_output(*workload, item), choices.back(), &item.previous})) {
      RC_FAIL(finding->what);
    }
  };
  rc::detail::TestParams parameters = rc::detail::configuration().testParams;
  if (std::getenv("RC_PARAMS") == nullptr) {
    parameters = {.seed = std::hash<std::string>()(testing::PrintToString(GetParam())),
                  .maxSuccess = 8,
                  .maxDiscardRatio = 100};
  }
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters);
  std::ostringstream message;
  printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

INSTANTIATE_TEST_SUITE_P(, Parity, testing::ValuesIn(subjects()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace lockstep::tests
