// A floating-point workload through every command.
#include <bit>

#include <lockstep/input_file.hpp>

#include "benches/tuner.hpp"
#include "oracles/mutate.hpp"
#include "properties/oracles/toy_workload.hpp"

namespace lockstep::tests {
namespace {

using cli::Status;
using testing::HasSubstr;
using testing::Not;

struct Terms {
  std::vector<float> values;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Terms, values)

std::vector<float> shifted(const Terms& input, float error) {
  std::vector<float> values = input.values;
  for (float& value : values) {
    value = error == 0 ? value : value + error;
  }
  return values;
}

// It copies its input. Errors are in eighths and the like, so that every figure is exact.
struct Copy {
  using Input = Terms;
  static constexpr const char* name = "copy";

  static Input generate(Choices& choices) { return {{static_cast<float>(choices.below(5)), last}}; }
  static Output reference(const Input& input) {
    const auto values = shifted(input, reference_error);
    return tolerance_of ? Output().add("out", values, tolerance_of(input))
                        : Output().add("out", values);
  }
  static std::vector<Route<Input>> routes() {
    return {{"fast", side, in_one_step([](Context& context, const Input& input) {
               return Output().add("out", shifted(input, route_error(context, input)));
             })}};
  }
  static std::vector<Shape<Input>> shapes() {
    return {{"two", [] { return Input{{1, 2}}; }, {"fast"}}};
  }
  static std::vector<Ladder<Input>> ladders() {
    return {{"one", [](std::uint64_t) { return Input{{1}}; }, "fast", 0, 0}};
  }

  static inline float last, reference_error;
  static inline Side side;
  static inline std::function<Tolerance(const Input&)> tolerance_of;
  static inline std::function<float(Context&, const Input&)> route_error;
};

class Tolerant : public ToyHarness {
 protected:
  void SetUp() override {
    enrol = &Registry::add<Copy>;
    Copy::last = 6;
    Copy::reference_error = 0;
    Copy::side = Side::host;
    allow(0.5);
    err_by({0});
    repin(R"({"name":"a","values":[1,7]})");
  }

  void repin(std::string_view cases) const {
    corpus.write("copy/cases.jsonl", cases);
    const Printed printed = pin(true);
    ASSERT_EQ(printed.status, Status::passed) << printed.text;
  }

  static void allow(double absolute) {
    Copy::tolerance_of = [=](const Terms&) { return Tolerance::within(absolute, 0); };
  }

  // Each call in a process takes the next.
  static void err_by(const std::vector<float>& errors) {
    Copy::route_error = [errors, calls = 0U](Context&, const Terms&) mutable {
      return errors[calls++ % errors.size()];
    };
  }

  [[nodiscard]] std::string path(const char* name) const { return corpus.path() / name; }

  [[nodiscard]] Printed bench_to(const char* name) const {
    cli::BenchOptions options{{{}, corpus.path()}, {Backend::host}, "", true, 2, 20};
    options.out = path(name);
    return run(cli::bench, options);
  }

  [[nodiscard]] Printed gate(const char* baseline, const char* next) const {
    cli::GateOptions options;
    options.baseline = path(baseline);
    options.run = path(next);
    options.accepted = {"*"};
    return run(
        +[](const Registry&, const cli::GateOptions& given) { return cli::gate(given); }, options);
  }

  [[nodiscard]] std::filesystem::path saved_failure() const {
    return std::filesystem::directory_iterator(corpus.path() / "failures")->path();
  }

  [[nodiscard]] Printed replay() const {
    cli::ReplayOptions options;
    options.file = saved_failure();
    return run(cli::replay, options);
  }
};

TEST_F(Tolerant, RunsMayDifferWithinIt) {
  err_by({0.5, -0.5, 0.25});
  expect(check(), Status::passed, "tolerance: out within absolute 0.5 + relative 0\n");
  err_by({0.75});
  expect(check(), Status::mismatch,
         "out[0]: reference 0, host 0.75; off by 0.75, and the tolerance is absolute 0.5");
  expect(replay(), Status::mismatch, "off by 0.75");
  err_by({0.5, -0.5});
  expect(replay(), Status::passed, "0 of 1 runs failed");
}

TEST_F(Tolerant, NoiseIsNotBlamedOnMemory) {
  err_by({8, 8.25, 8.5});
  const Printed wrong = check();
  expect(wrong, Status::mismatch, "off by 8");
  EXPECT_THAT(wrong.text, Not(HasSubstr("what memory held")));
  err_by({0.5, 0.5, 0.5, 0.625, 0.5});
  expect(check(), Status::mismatch, "within the tolerance, which may be too tight");
}

TEST_F(Tolerant, EveryReportShowsItAtItsLoosest) {
  Copy::tolerance_of = [](const Terms& input) { return Tolerance::ulps(input.values.back()); };
  repin(R"({"name":"a","values":[1,7]})");
  cli::CheckOptions options;
  options.selection.given_corpus = corpus.path();
  options.cases = 3;
  options.out = path("check.json");
  options.junit = path("junit.xml");
  expect(run(cli::check, options), Status::passed, "tolerance: out within at most 7 ULPs");
  EXPECT_EQ(Json::parse(corpus.read("check.json"))["workloads"][0]["tolerances"],
            Json::parse(R"([{"stage":"out","ulps":7,"precision":"stage","varies":true}])"));
  EXPECT_THAT(corpus.read("junit.xml"),
              HasSubstr(R"(<property name="tolerance" value="out within at most 7 ULPs")"));
  expect(bench_to("bench.json"), Status::passed, "[out within 2 ULPs]");
  for (const char* name : {"r.md", "r.html"}) {
    EXPECT_EQ(cli::report({{path("check.json"), path("bench.json")}, path(name)}), Status::passed);
    EXPECT_THAT(corpus.read(name), HasSubstr("Tolerance: out within at most 7 ULPs."));
    EXPECT_THAT(corpus.read(name), HasSubstr("out within 2 ULPs"));
  }
}

TEST_F(Tolerant, APinHoldsWithinItAndDoesNotCreep) {
  const std::string before = corpus.read("copy/pins.json");
  EXPECT_THAT(before, HasSubstr(R"("values": "1 7")"));
  Copy::reference_error = 0.5;
  expect(check(), Status::passed, "matches its pins");
  repin("{\"name\":\"a\",\"values\":[1,7]}\n{\"name\":\"b\",\"values\":[]}");
  EXPECT_THAT(corpus.read("copy/pins.json"), HasSubstr(R"("values": "1 7")"));
  Copy::reference_error = 0.75;
  err_by({0.75});
  expect(check(), Status::mismatch,
         "pin of corpus/a: the reference no longer gives the pinned out (out[0]: pinned 1, "
         "reference 1.75; off by 0.75");
  expect(bench(), Status::mismatch, "agrees with the reference, but not with the pin");
}

TEST_F(Tolerant, AChangedOneFailsUntilItIsPinnedAndIsInTheBaseline) {
  expect(bench_to("before.json"), Status::passed, "absolute 0.5");
  allow(1);
  const std::string change =
      "the tolerance of out was absolute 0.5 + relative 0, and is absolute 1 + relative 0";
  expect(check(), Status::mismatch, change);
  expect(bench(), Status::mismatch, change);
  expect(pin(true), Status::passed, "34 pins updated");
  expect(check(), Status::passed, "matches its pins");
  expect(bench_to("after.json"), Status::passed, "absolute 1");
  expect(gate("before.json", "after.json"), Status::mismatch, "changed tolerance");
  Copy::tolerance_of = {};
  expect(check(), Status::mismatch, "was absolute 1 + relative 0, and is none");
}

TEST_F(Tolerant, ADamagedSampleIsRefused) {
  const Json pins = Json::parse(corpus.read("copy/pins.json"));
  for (const auto& [values, message] :
       {std::pair("1", "should have 2 values"), {"1 x", "\"x\", which is not a number"}}) {
    Json damaged = pins;
    damaged["cases"]["corpus/a"]["samples"]["out"]["values"] = values;
    corpus.write("copy/pins.json", damaged.dump());
    expect(check(), Status::bad_input, message);
  }
}

TEST_F(Tolerant, BenchAndTheGateTakeOtherBytesWithinIt) {
  err_by({0.25, -0.25, 0.5});
  expect(bench_to("a.json"), Status::passed, "cases/s");
  err_by({0.125});
  Copy::reference_error = 0.125;
  expect(bench_to("b.json"), Status::passed, "cases/s");
  const Printed judged = gate("a.json", "b.json");
  expect(judged, Status::passed, "| 1 | copy: out within absolute 0.5 + relative 0 |");
  EXPECT_THAT(judged.text, Not(HasSubstr("pin")));
  Copy::route_error = [calls = 0](Context&, const Terms&) mutable {
    return ++calls > 3 ? 1.0F : 0.0F;
  };
  expect(bench(), Status::mismatch, "FAILED: out[0]: reference 1.125, host 2; off by 0.875");
}

TEST_F(Tolerant, TuneTakesSidesThatDifferWithinIt) {
  Copy::side = Side::both;
  const auto reason_at = [](float error) {
    Copy::route_error = [=](Context& context, const Terms&) {
      return context.settings().backend == Backend::host ? 0 : error;
    };
    Registry registry;
    registry.add<Copy>();
    benches::TuningPlan plan{};
    plan.workloads = registry.select({});
    plan.device = Backend::emulator;
    plan.filter = std::regex("");
    std::string reason = "no rung";
    plan.on_rung = [&](const benches::Rung& rung) { reason = rung.rows.front().reason; };
    placement::Learner learner(placement::Learner::Manner::eager);
    benches::climb_ladders(plan, learner);
    return reason;
  };
  EXPECT_EQ(reason_at(0.5), "");
  EXPECT_THAT(reason_at(1), HasSubstr("off by 1"));
  Copy::tolerance_of = {};
  EXPECT_EQ(reason_at(0.5), "the output is not the host's");
}

TEST_F(Tolerant, AnInputsNaNIsPinnedSavedAndReplayedWithItsBits) {
  Copy::tolerance_of = {};
  Copy::last = std::bit_cast<float>(0x7F800001U);
  repin(R"({"name":"a","values":[0.3,{"$float":"nan:7fffffffe0000000"},{"$float":"-inf"},-0.0]})");
  expect(check(), Status::passed, "host: 4 passed");
  Copy::route_error = [](Context&, const Terms& input) {
    const auto has = [&](std::uint32_t bits) {
      return std::ranges::count(input.values, bits, std::bit_cast<std::uint32_t, float>) > 0;
    };
    return has(0x7FFFFFFF) && has(0x80000000) ? 1.0F : 0.0F;
  };
  expect(check(), Status::mismatch,
         R"(shrunk to: {"values":[{"$float":"nan:7fffffffe0000000"},-0.0]})");
  expect(replay(), Status::mismatch, "out[1]: reference -0, host 1");
}

TEST_F(Tolerant, ARouteThatFlipsAnInputsZeroHasChangedIt) {
  repin(R"({"name":"a","values":[0]})");
  Copy::route_error = [](Context&, const Terms& input) {
    for (float& value : const_cast<Terms&>(input).values) {
      value = value == 0 ? -0.0F : value;
    }
    return 0.0F;
  };
  expect(check(), Status::mismatch, "an input was changed");
}

TEST_F(Tolerant, FloatsShrinkToFewBits) {
  repin(R"({"name":"a","values":[0.123,12345.678,-7.7]})");
  Copy::route_error = [](Context&, const Terms& input) {
    return std::ranges::any_of(input.values, [](float value) { return value > 10; }) ? 4.0F : 0.0F;
  };
  expect(check(), Status::mismatch, R"(shrunk to: {"values":[64.0]})");
}

TEST_F(Tolerant, MutationKeepsFloatsFiniteAndReachesNeighbours) {
  Registry registry;
  registry.add<Copy>();
  Random random(1);
  std::set<std::uint32_t> seen;
  for (int round = 0; round < 300; ++round) {
    const auto input = oracles::mutated(*registry.select({}).front(), Terms{{1, 3e38F}}, random);
    for (const float value : std::any_cast<Terms>(input.value_or(Terms{{NAN}})).values) {
      ASSERT_TRUE(std::isfinite(value));
      seen.insert(std::bit_cast<std::uint32_t>(value));
    }
  }
  EXPECT_THAT(seen, testing::IsSupersetOf({0x80000000U, 0x3F7FFFFFU, 0xBF800000U, 0x40000000U}));
}

}  // namespace
}  // namespace lockstep::tests
