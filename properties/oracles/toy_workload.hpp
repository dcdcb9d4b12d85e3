// A workload that squares numbers, for testing the harness. Tests spoil it in one way each.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>

#include <lockstep/workload.hpp>

#include "cli/commands.hpp"
#include "properties/support/temporary_folder.hpp"

namespace lockstep::tests {

struct Numbers {
  std::vector<int> values;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Numbers, values)

inline Output squares_and_sum(const Numbers& input, int error_at_seven = 0) {
  std::vector<int> squares;
  for (const int value : input.values) {
    if (value < 0) {
      throw InputError("a value is negative");
    }
    squares.push_back(value * value + (value == 7 ? error_at_seven : 0));
  }
  return Output()
      .add("squares", squares)
      .add("sum", std::array{std::reduce(squares.begin(), squares.end())});
}

struct Toy {
  using Input = Numbers;
  static constexpr const char* name = "toy";
  static constexpr const char* unit = "values";

  static Input generate(Choices& choices) { return {{static_cast<int>(choices.below(5)), 6}}; }
  static std::uint64_t work(const Input& input) { return input.values.size(); }
  static Output reference(const Input& input) { return squares_and_sum(input, reference_error); }
  static std::vector<Route<Input>> routes() { return route_list; }
  static std::vector<Shape<Input>> shapes() {
    return {{"three", [] { return Input{{5, 6, 7}}; }, {"fast"}}};
  }
  static std::vector<Ladder<Input>> ladders() {
    return {{"ones", [](std::uint64_t count) { return Input{std::vector<int>(count, 1)}; }, "fast",
             3, 5}};
  }

  static inline int reference_error = 0;
  static inline std::vector<Route<Input>> route_list;
};

class ToyHarness : public testing::Test {
 protected:
  struct Printed {
    cli::Status status;
    std::string text;
  };

  void SetUp() override {
    Toy::reference_error = 0;
    use_route([](const Numbers& input) { return squares_and_sum(input); });
    write_cases(R"({"name":"seven","values":[1,7]})");
    ASSERT_EQ(pin(true).status, cli::Status::passed);
  }

  static Route<Numbers>& use_route(const std::function<Output(const Numbers&)>& compute,
                                   Side side = Side::host) {
    Toy::route_list = {{"fast", side, in_one_step([=](Context&, const Numbers& input) {
                          return compute(input);
                        })}};
    return Toy::route_list.front();
  }

  void write_cases(std::string_view lines) const { corpus.write("toy/cases.jsonl", lines); }

  [[nodiscard]] Printed check(std::vector<Backend> backends = {}) const {
    cli::CheckOptions options;
    options.selection.given_corpus = corpus.path();
    options.run.failures = corpus.path() / "failures";
    options.run.backends = std::move(backends);
    options.cases = 3;
    return run(cli::check, options);
  }

  [[nodiscard]] Printed pin(bool update) const {
    return run(cli::pin, cli::PinOptions{{{}, corpus.path()}, update});
  }

  [[nodiscard]] Printed bench(Backend backend = Backend::host) const {
    return run(cli::bench, cli::BenchOptions{{{}, corpus.path()}, {backend}, "", true, 2, 2});
  }

  static void expect(const Printed& printed, cli::Status status, const std::string& part) {
    EXPECT_EQ(printed.status, status) << printed.text;
    EXPECT_THAT(printed.text, testing::HasSubstr(part));
  }

  template <class Options>
  Printed run(cli::Status (*command)(const Registry&, const Options&),
              const Options& options) const {
    Registry registry;
    enrol(registry);
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    Printed printed{cli::Status::bad_input, ""};
    try {
      printed.status = command(registry, options);
    } catch (const InputError& error) {
      printed.text = error.what();
    }
    printed.text += testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr();
    return printed;
  }

  TemporaryFolder corpus;
  std::function<void(Registry&)> enrol = &Registry::add<Toy>;
};

}  // namespace lockstep::tests
