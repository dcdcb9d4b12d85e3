// Each way in which a workload, a corpus or a pin can be wrong must be noticed and named.
#include <lockstep/input_file.hpp>
#include <lockstep/placed.hpp>

#include "oracles/pins.hpp"
#include "properties/oracles/toy_workload.hpp"

namespace lockstep::tests {
namespace {

using cli::Status;
using Check = ToyHarness;
using Corpus = ToyHarness;
using Pins = ToyHarness;

Output wrong_at_seven(const Numbers& input) { return squares_and_sum(input, 1); }

TEST_F(Check, PassesASoundRoute) { expect(check(), Status::passed, "host: 4 passed, 0 failed"); }

TEST_F(Check, NamesTheFirstStageTheIndexAndBothValues) {
  use_route(wrong_at_seven);
  expect(check(), Status::mismatch,
         "toy corpus/seven on host, route fast\n  squares[0]: reference 49, host 50");
}

TEST_F(Check, NoticesStagesOfTheWrongShape) {
  const std::vector<std::pair<Output, std::string>> outputs{
      {Output(), "squares: host lacks this stage"},
      {Output().add("squares", std::array{1}), "squares[1]: reference 49, host has ended"},
      {Output().add("squares", std::array{1, 49, 0}), "squares[2]: reference has ended, host 0"},
      {Output().add("squares", std::array{1L, 49L}), "4-byte elements, host has 8-byte ones"},
      {squares_and_sum({{1, 7}}).add("more", std::array{0}),
       "more: host has this stage, and should not"}};
  for (const auto& [output, message] : outputs) {
    use_route([&](const Numbers& input) {
      return input.values == std::vector{1, 7} ? output : squares_and_sum(input);
    });
    expect(check(), Status::mismatch, message);
  }
}

TEST_F(Check, ARouteMayDeclareFewerStagesButOnlyRealOnes) {
  Route<Numbers>& route = use_route([](const Numbers& input) {
    return Output().add("sum",
                        std::array{std::inner_product(input.values.begin(), input.values.end(),
                                                      input.values.begin(), 0)});
  });
  route.stages = {"sum"};
  expect(check(), Status::passed, "check passed");
  route.stages = {"total"};
  expect(check(), Status::bad_input, "the stage total, which the reference lacks");
}

TEST_F(Check, RefusalsMustAgree) {
  write_cases(R"({"name":"negative","values":[-1],"refusal":"a value is negative"})");
  expect(pin(true), Status::passed, "updated");
  expect(check(), Status::passed, "check passed");
  use_route([](const Numbers&) { return squares_and_sum({}); });
  expect(check(), Status::mismatch,
         R"(reference refuses it ("a value is negative"), host accepts the input)");
  use_route([](const Numbers&) -> Output { throw InputError("no"); });
  expect(check(), Status::mismatch, R"(reference accepts the input, host refuses it ("no"))");
}

TEST_F(Check, ADeviceFaultFailsItsCaseAndTheRunGoesOn) {
  use_route(
      [](const Numbers& input) {
        return std::ranges::count(input.values, 7) > 0 ? throw gpu::Error("a stray write")
                                                       : squares_and_sum(input);
      },
      Side::device);
  const Printed printed = check({Backend::emulator});
  expect(printed, Status::mismatch, "on emulator, route fast\n  a stray write");
  expect(printed, Status::mismatch, "emulator: 3 passed, 1 failed");
}

TEST_F(Check, ACrashOrAnExceptionFailsItsCaseAndTheRunGoesOn) {
  use_route([](const Numbers& input) {
    return std::ranges::count(input.values, 7) > 0 ? (std::abort(), Output())
                                                   : squares_and_sum(input);
  });
  expect(check(), Status::mismatch, "a crash: signal 6");
  expect(check(), Status::mismatch, "host: 3 passed, 1 failed");
  use_route([](const Numbers& input) { return squares_and_sum({{input.values.at(2)}}); });
  expect(check(), Status::mismatch, "the route threw an exception");
}

TEST_F(Check, AFailureThatDoesNotRecurStillFails) {
  use_route([&](const Numbers& input) {
    return squares_and_sum(input, std::ranges::count(input.values, 7) > 0 &&
                                          !std::filesystem::exists(corpus.path() / "failures")
                                      ? 1
                                      : 0);
  });
  expect(check(), Status::mismatch, "It did not recur, so it is saved as it was found.");
  const Json saved =
      Json::parse(read_file(*std::filesystem::directory_iterator(corpus.path() / "failures")));
  EXPECT_EQ(saved["values"], (Json{1, 7}));
}

TEST_F(Check, AHostRouteIsGuardedToo) {
  use_route([](const Numbers& input) {
    const Output output = squares_and_sum(input);
    const_cast<Numbers&>(input).values.clear();
    return output;
  });
  expect(check(), Status::mismatch, "an input was changed");
  Toy::route_list.front().prepare = in_one_step([](Context& context, const Numbers& input) {
    auto results = Placed<int>::poisoned(context, gpu::Memory::pageable, 1);
    *std::to_address(results.span().end()) = 0;
    return squares_and_sum(input);
  });
  expect(check(), Status::mismatch, "a guard band was written");
}

TEST_F(Check, ARouteThatNoCaseReachesIsNoPass) {
  Toy::route_list.front().declines = [](const Numbers&) { return "too hard"; };
  const Printed printed = check();
  expect(printed, Status::could_not_run, "no case of toy reached the host route fast");
  expect(printed, Status::could_not_run, "4 not run: too hard");
}

TEST_F(Check, ABackEndThatWasAskedForMustRunACase) {
  expect(check({Backend::host, Backend::emulator}), Status::could_not_run,
         "no case of toy ran on emulator");
}

TEST_F(Check, ACaseOverTheEmulatorsBudgetIsShownAsNotRun) {
  use_route([](const Numbers& input) { return squares_and_sum(input); }, Side::device);
  write_cases(Json{{"name", "long"}, {"values", std::vector<int>(200'000)}}.dump());
  expect(pin(true), Status::passed, "updated");
  expect(check(), Status::passed, "emulator: 3 passed, 0 failed, 1 not run");
  expect(check({Backend::emulator}), Status::passed, "emulator: 4 passed, 0 failed, 0 not run");
}

TEST_F(Corpus, ExpectedValuesHoldTheReference) {
  write_cases(R"({"name":"seven","values":[1,7],"squares":[1,48]})");
  expect(check(), Status::mismatch, "squares[1]: expected 48, reference 49");
  expect(pin(true), Status::mismatch, "cannot be pinned: squares[1]");
  write_cases(R"({"name":"seven","values":[1,7],"squares":[1,49],"sum":50})");
  expect(check(), Status::passed, "check passed");
}

TEST_F(Corpus, SpacingOrderAndLineEndsDoNotChangeAPin) {
  write_cases("\xEF\xBB\xBF{ \"values\": [1, 7], \"name\": \"seven\" }\r\n\r\n");
  expect(check(), Status::passed, "matches its pins");
}

TEST_F(Corpus, ABadLineIsNamed) {
  const std::vector<std::pair<std::string, std::string>> lines{
      {"\n{", "cases.jsonl:2: "},
      {"[1]", "cases.jsonl:1: a case is a JSON object with a \"name\""},
      {R"({"name":"a"})", "'values' not found"},
      {R"({"name":"a","values":[],"sqares":[]})",
       "\"sqares\" is neither a field of the input nor a stage"},
      {"{\"name\":\"a\",\"values\":[]}\n{\"name\":\"a\",\"values\":[]}",
       ":2: an earlier case has the same name"},
      {std::string(100'000, '[') + std::string(100'000, ']'), "nested more than 64 deep"}};
  for (const auto& [line, message] : lines) {
    write_cases(line);
    expect(check(), Status::bad_input, message);
  }
}

TEST_F(Pins, CatchTheReferenceAndTheRouteChangingTogether) {
  Toy::reference_error = 1;
  use_route(wrong_at_seven);
  const Printed printed = check();
  expect(printed, Status::mismatch,
         "pin of corpus/seven: the reference no longer gives the pinned squares, sum");
  expect(printed, Status::mismatch, "host: 4 passed, 0 failed");
}

TEST_F(Pins, MissingChangedAndOrphanedOnesFail) {
  write_cases(R"({"name":"seven","values":[7]})");
  expect(check(), Status::mismatch, "corpus/seven: the input is not the one that was pinned");
  write_cases(R"({"name":"other","values":[]})");
  expect(check(), Status::mismatch, "corpus/other: it has no pin");
  expect(check(), Status::mismatch, "corpus/seven: it is pinned, but there is no such case");
}

TEST(LargePins, AreKeptDemandedOrComputed) {
  using enum oracles::LargeShapes;
  Registry registry;
  registry.add<Toy>();
  Workload workload = *registry.select({}).front();
  workload.shapes.front().is_large = true;
  const oracles::Pins without = oracles::current_pins(workload, {}, {}, keep);
  EXPECT_FALSE(without.contains("bench/three"));
  EXPECT_THAT(
      oracles::pin_differences(without, oracles::current_pins(workload, {}, without, demand)),
      testing::ElementsAre("bench/three: it has no pin"));
  oracles::Pins stale = oracles::current_pins(workload, {}, without, compute_missing);
  stale.at("bench/three").stages.at("sum") = "stale";
  EXPECT_EQ(oracles::current_pins(workload, {}, stale, compute_missing), stale);
  EXPECT_NE(oracles::current_pins(workload, {}, stale, compute_all), stale);
}

TEST_F(Pins, AreWrittenOnlyByUpdate) {
  const std::string before = corpus.read("toy/pins.json");
  Toy::reference_error = 1;
  expect(pin(false), Status::mismatch, "2 pins would change");
  expect(check(), Status::mismatch, "2 pins differ");
  EXPECT_EQ(corpus.read("toy/pins.json"), before);
  expect(pin(true), Status::passed, "2 pins updated");
  expect(pin(false), Status::passed, "up to date");
}

TEST_F(Pins, ADamagedOrLaterFileIsRefusedAndKept) {
  const std::vector<std::pair<std::string, std::string>> files{
      {corpus.read("toy/pins.json").substr(0, 100), "pins.json: "},
      {"{}", "this is not a file of pins"},
      {R"({"format":"lockstep-pins","version":2,"cases":{}})", "its format is version 2"}};
  for (const auto& [text, message] : files) {
    corpus.write("toy/pins.json", text);
    expect(pin(true), Status::bad_input, message);
    EXPECT_EQ(corpus.read("toy/pins.json"), text);
  }
}

}  // namespace
}  // namespace lockstep::tests
