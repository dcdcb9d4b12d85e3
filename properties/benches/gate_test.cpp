#include "benches/gate.hpp"

#include "properties/support/command.hpp"
#include "properties/support/made_runs.hpp"

namespace lockstep::tests {
namespace {

using benches::Row;
using benches::State;
using benches::Verdict;
using testing::HasSubstr;

class Gate : public Command {
 protected:
  [[nodiscard]] Finished gate(const benches::Run& baseline, const benches::Run& run,
                              const std::string& options = "") const {
    folder.write("a", run_file_text(baseline));
    folder.write("b", run_file_text(run));
    return shell("lockstep gate " + options + " a b");
  }

  void expect(const Row& before, const Row& after, const std::string& options, int status,
              const std::string& part) const {
    const Finished run = gate(run_of({before}), run_of({after}), options);
    EXPECT_EQ(run.status, status) << run.out << run.err;
    EXPECT_THAT(run.out, HasSubstr(part));
  }

  Row row = timed_row("s", 1e-3);
};

TEST_F(Gate, ASlowdownMustBeSignificantAndOverTheThresholdAndNamesItsPhase) {
  expect(row, timed_row("s", 1.1e-3), "", 1, "the phase that grew most is kernel, from 66");
  expect(row, timed_row("s", 1.04e-3), "", 0, "gate: passed");
  expect(row, timed_row("s", 1.04e-3), "--threshold 2", 1, "**slower**");
  expect(row, timed_row("s", 1.1e-3), "--threshold 20%", 0, "1 unchanged");
  expect(row, timed_row("s", 0.8e-3), "", 0, "improved");
  expect_refusal("lockstep gate a b --threshold 0.05", "not a percentage");
}

TEST_F(Gate, NoiseIsAVerdictOfItsOwn) {
  const Row noisy = timed_row("s", 1.1e-3, 0.3);
  expect(row, noisy, "", 0, "with doubts\n\n**Too noisy to tell, for 1 of 1 rows.**");
  expect(row, noisy, "--strict", 3, "too noisy");
  expect(row, timed_row("s", 2e-3, 0.002, 1), "", 0, "one process cannot show");
}

TEST_F(Gate, OnlyTheMachineItselfExcusesALargeSlowdown) {
  const auto verdict = [](const std::string& ceiling, double row_ratio, double ceiling_ratio,
                          double share = 0.5) {
    const auto run_at = [&](double row_seconds, double ceiling_seconds) {
      benches::Run run = run_of({timed_row("s", row_seconds), timed_row(ceiling, ceiling_seconds)});
      run.rows[0].ceiling = ceiling;
      run.rows[0].ceiling_share = share;
      run.rows[1].workload = benches::ceilings_name;
      return run;
    };
    return judge(run_at(1, 1), run_at(row_ratio, ceiling_ratio), {}).at(0).verdict;
  };
  EXPECT_EQ(verdict("memory", 2, 2), Verdict::too_noisy);
  EXPECT_EQ(verdict("memory", 2, 0.5), Verdict::slower);
  EXPECT_EQ(verdict("launch", 2, 2), Verdict::slower);
  EXPECT_EQ(verdict("launch", 1.1, 1.1), Verdict::too_noisy);
  EXPECT_EQ(verdict("launch", 1.1, 1.1, 0.001), Verdict::slower);
}

TEST_F(Gate, OnOtherHardwareOnlyDigestsAndCountsDecide) {
  Row slower = timed_row("s", 2e-3);
  const Finished run = gate(run_of({row}), run_of({slower}, "Other"));
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, HasSubstr("doubts\n\n**Different hardware, times not compared.**"));
  EXPECT_EQ(gate(run_of({row}), run_of({slower}, "Other"), "--strict").status, 3);
  slower.digest = "other";
  EXPECT_EQ(gate(run_of({row}), run_of({slower}, "Other"), "--strict").status, 1);
}

TEST_F(Gate, AChangedDigestFailsUnlessItIsThePin) {
  Row changed = row;
  changed.digest = "other";
  expect(row, changed, "--accept '*'", 1, "changed digest");
  changed.pin = "other";
  expect(row, changed, "", 0, "repinned");
  changed = timed_row("s", 5e-3);
  changed.input = "larger";
  expect(row, changed, "--strict", 3, "unpinned input");
  changed.pin = changed.digest;
  expect(row, changed, "--strict", 0, "the input is another");
  changed = timed_row("s", 1e-3, 0.3);
  changed.digest = changed.pin = "other";
  expect(row, changed, "", 0, "; the output has changed with its pin");
}

TEST_F(Gate, WithinAToleranceBytesMayChangeButNotWhatTheyWereHeldTo) {
  row.tolerance = "sum within 4 ULPs";
  row.reference = "reference";
  Row other = row;
  other.digest = "other";
  expect(row, other, "", 0, "Rows: 1 unchanged.");
  expect(row, other, "", 0, "| 1 | w: sum within 4 ULPs |");
  other.reference = "moved";
  expect(row, other, "", 1, "changed digest");
  row.pin = other.pin = "pin";
  expect(row, other, "", 0, "Rows: 1 unchanged.");
  other.pin = "new";
  expect(row, other, "", 0, "Rows: 1 repinned.");
}

TEST_F(Gate, AChangedToleranceAlwaysFails) {
  row.pin = row.digest;
  Row loose = row;
  loose.tolerance = "sum within 8 ULPs";
  expect(row, loose, "--accept '*'", 1,
         "**changed tolerance** | w/s/cuda/r | from none to sum within 8 ULPs");
  row.tolerance = "sum within 4 ULPs";
  expect(row, loose, "", 1, "from sum within 4 ULPs to sum within 8 ULPs");
}

TEST_F(Gate, ARowGoneOrInErrorFailsAndOnlyTheFirstCanBeAccepted) {
  expect(row, timed_row("t", 1e-3), "", 1, "**gone** | w/s/cuda/r");
  expect(row, timed_row("t", 1e-3), "--accept 'w/s/*'", 0, "1 accepted, 1 new");
  expect(row, timed_row("s", 2e-3), "--accept x --accept '*/cuda/*'", 0, "accepted");
  Row broken{"w", "s", "cuda", "r", State::not_run, "it needs a file"};
  expect(row, broken, "", 1, "it needs a file");
  broken.state = State::failed;
  expect(row, broken, "--accept '*'", 1, "in error");
  EXPECT_EQ(gate(run_of({}), run_of({row})).status, 3);
}

TEST_F(Gate, ManyRowsRaiseFewFalseAlarmsAndOneSlowRowIsCaught) {
  const auto many = [](double slowdown) {
    std::vector<Row> rows;
    rows.reserve(50);
    for (int index = 0; index < 50; ++index) {
      rows.push_back(timed_row(std::to_string(index), index == 0 ? slowdown * 1e-3 : 1e-3,
                               index == 0 ? 0.01 : 0.08));
    }
    return run_of(rows);
  };
  const auto fails = [&](double slowdown) {
    return std::ranges::any_of(judge(many(1), many(slowdown), {}), benches::fails,
                               &benches::Judgement::verdict);
  };
  int false_alarms = 0;
  int caught = 0;
  for (int trial = 0; trial < 400; ++trial) {
    false_alarms += fails(1) ? 1 : 0;
    caught += fails(1.1) ? 1 : 0;
  }
  EXPECT_LT(false_alarms, 4);
  EXPECT_GT(caught, 380);
}

TEST_F(Gate, ItsMarkdownFitsACommentAndKeepsNamesAsText) {
  std::vector<Row> rows{timed_row("!|`x` @all <b> #1\n", 1e-3)};
  for (int index = 0; index < 2000; ++index) {
    rows.push_back(timed_row(std::to_string(index) + std::string(200, '|'), 1e-3, 0.002, 1));
  }
  const Finished run = gate(run_of(rows), run_of({}));
  EXPECT_LT(run.out.size(), 65536);
  EXPECT_THAT(run.out, testing::ContainsRegex("And 19[0-9][0-9] more"));
  EXPECT_THAT(run.out, HasSubstr(R"(| `` "w/!\|`x` @all <b> #1\n/cuda/r" `` |)"));
}

TEST_F(Gate, ATruncatedOrForeignFileIsAClearError) {
  folder.write("a", run_file_text(run_of({row})));
  folder.write("google", R"({"context": {}, "benchmarks": []})");
  for (const std::string command : {"; lockstep gate a b", "; lockstep report b"}) {
    expect_refusal("head -c 900 a >b" + command, "b: the file is cut short");
    expect_refusal(": >b" + command, "b: the file is cut short");
    expect_refusal("echo hello >b" + command, "b: this is not JSON");
    expect_refusal("cp google b" + command, "b: this is not a run file of");
    expect_refusal(R"(sed 's/"version": 1/"version": 2/' a >b)" + command, "version 2");
    expect_refusal(R"(sed 's/"digest":/"x":/' a >b)" + command, "\"digest\" is missing");
    expect_refusal(R"(sed '0,/"iteration"/s//"x"/' a >b)" + command, "has lost times");
    expect_refusal("rm b" + command, "b: No such file");
  }
}

}  // namespace
}  // namespace lockstep::tests
