#include "properties/oracles/toy_workload.hpp"

namespace lockstep::tests {
namespace {

using cli::Status;

class Shards : public ToyHarness {
 protected:
  // The corpus's one case falls to the first shard.
  std::string shard(std::uint64_t number, std::uint64_t count, cli::CheckOptions options = {}) {
    options.selection.given_corpus = corpus.path();
    options.run.failures = corpus.path() / "failures";
    options.cases = cases;
    options.shard = {number, count};
    const std::filesystem::path path = corpus.path() / (std::to_string(++files_) + ".json");
    options.out = path;
    run(cli::check, options);
    return path;
  }

  [[nodiscard]] Printed report(std::vector<std::string> runs) const {
    return run(
        +[](const Registry&, const cli::ReportOptions& options) { return cli::report(options); },
        cli::ReportOptions{std::move(runs), {}});
  }

  std::string edited(const std::string& path, const char* key, const Json& value) {
    Json file = Json::parse(corpus.read(path));
    file[key] = value;
    corpus.write(path, file.dump());
    return path;
  }

  std::uint64_t cases = 5;

 private:
  int files_ = 0;
};

TEST_F(Shards, AWholeSetInAnyOrderIsTheUnshardedRun) {
  const Printed merged = report({shard(3, 3), shard(1, 3), shard(2, 3)});
  expect(merged, Status::passed, "| fast | 6 passed |");
  EXPECT_EQ(merged.text, report({shard(1, 1)}).text);
}

TEST_F(Shards, AMissingOneIsNamedInTheReport) {
  expect(report({shard(1, 3), shard(3, 3)}), Status::could_not_run,
         "Incomplete: shard 2/3 is missing from the check of toy on ");
  expect(report({shard(2, 3)}), Status::could_not_run, "lockstep: shards 1/3, 3/3 are missing");
  expect(report({shard(1, 1'000'000'000'000)}), Status::could_not_run,
         "and 999999999979 more are missing");
}

TEST_F(Shards, OneThatIsDoubledOrOfAnotherRunIsRefused) {
  const std::string first = shard(1, 2);
  expect(report({first, shard(2, 2), shard(2, 2)}), Status::bad_input,
         "3.json: shard 2/2 of the check of toy on ");
  expect(report({first, first}), Status::bad_input, "is there twice");
  expect(report({first, shard(2, 3)}), Status::bad_input,
         "shard 2/3 has another number of shards than shard 1/2: 3, not 2");
  cli::CheckOptions reseeded;
  reseeded.seed = 9;
  expect(report({first, shard(2, 2, reseeded)}), Status::bad_input,
         "shard 2/2 has another seed than shard 1/2: 9, not 1");
  expect(report({first, edited(shard(2, 2), "build", "other")}), Status::bad_input,
         "another build than shard 1/2: \"other\"");
  expect(report({edited(shard(2, 2), "shard", {3, 2})}), Status::bad_input, "not one of 1 to N");
  cases = 7;
  expect(report({first, shard(2, 2)}), Status::bad_input,
         "another count of cases for toy than shard 1/2: 8, not 6");
}

TEST_F(Shards, OneThatFailedFailsTheReportEvenIfAnotherIsMissing) {
  use_route([](const Numbers& input) { return squares_and_sum(input, 1); });
  const std::string first = shard(1, 2);
  const Printed printed = report({first, shard(2, 2)});
  expect(printed, Status::mismatch, "lockstep: shard 1/2 failed");
  expect(printed, Status::mismatch, "**1 failed, 5 passed**");
  expect(report({first}), Status::mismatch, "shard 2/2 is missing");
}

TEST_F(Shards, OneThatCouldNotRunLeavesTheReportIncomplete) {
  cases = 0;
  expect(report({shard(1, 2), shard(2, 2)}), Status::could_not_run,
         "in shard 2/2, no case of toy ran");
}

TEST_F(Shards, ARouteIsAGapOnlyIfNoShardReachedIt) {
  Toy::route_list.push_back(Toy::route_list.front());
  Route<Numbers>& rare = Toy::route_list.back();
  rare.name = "rare";
  rare.declines = [](const Numbers& input) {
    return input.values.back() == 7 ? std::nullopt : std::optional<std::string>("not a seven");
  };
  expect(report({shard(1, 2), shard(2, 2)}), Status::passed, "| rare | 1 passed, 5 not run |");
  rare.declines = [](const Numbers&) { return "too hard"; };
  expect(report({shard(1, 2), shard(2, 2)}), Status::could_not_run,
         "Incomplete: no case of toy reached the host route rare");
}

TEST_F(Shards, ThoseOnOtherBackEndsAreASetOfTheirOwn) {
  cli::CheckOptions other;
  other.run.backends = {Backend::host};
  other.seed = 9;
  expect(report({shard(1, 2), shard(2, 2), shard(1, 3, other), shard(2, 3, other),
                 shard(3, 3, other)}),
         Status::passed, "| fast | 12 passed |");
  expect(report({shard(1, 2), shard(2, 2, other)}), Status::could_not_run,
         "shard 1/2 is missing from the check of toy on host\n");
}

}  // namespace
}  // namespace lockstep::tests
