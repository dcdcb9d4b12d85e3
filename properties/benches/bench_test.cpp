#include <unistd.h>

#include <csignal>

#include "benches/ceilings.hpp"
#include "benches/timed_call.hpp"
#include "properties/oracles/toy_workload.hpp"
#include "properties/support/command.hpp"
#include "properties/support/on_backend.hpp"

namespace lockstep::tests {
namespace {

using benches::Row;
using benches::State;
using cli::Status;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using Bench = ToyHarness;
using BenchCommand = Command;

TEST_F(Bench, TimesASoundRoute) { expect(bench(), Status::passed, "values/s"); }

TEST_F(Bench, DoesNotTimeAWrongOutput) {
  use_route([](const Numbers& input) { return squares_and_sum(input, 1); });
  const Printed printed = bench();
  expect(printed, Status::mismatch, "FAILED: squares[2]: reference 49, host 50");
  EXPECT_THAT(printed.text, Not(HasSubstr("values/s")));
  Toy::reference_error = 1;
  expect(bench(), Status::mismatch, "agrees with the reference, but not with the pin");
}

TEST_F(Bench, AnOutputThatGoesWrongWhileItIsTimedHasNoTime) {
  use_route([calls = 0](const Numbers& input) mutable {
    return squares_and_sum(input, ++calls > 3 ? 1 : 0);
  });
  const Printed printed = bench();
  expect(printed, Status::mismatch, "FAILED: squares[2]");
  EXPECT_THAT(printed.text, Not(HasSubstr("values/s")));
}

TEST_F(Bench, ACrashAHangOrAnExceptionFailsItsRowAlone) {
  const std::vector<std::pair<std::function<void()>, std::string>> faults{
      {[] { std::raise(SIGSEGV); }, "a crash"},
      {pause, "a hang"},
      {[] { throw gpu::OutOfMemory("no room"); }, "no room"},
      {[] { throw std::runtime_error(""); }, "\n"},
      {[] { throw Unavailable("/home/someone/a.so: gone, 1/2"); }, "a.so: gone, 1/2"}};
  for (const auto& [fault, message] : faults) {
    use_route([fault](const Numbers& input) {
      fault();
      return squares_and_sum(input);
    });
    expect(bench(), Status::mismatch, "FAILED: " + message);
  }
}

TEST_F(Bench, ARecoveryUnderAutoIsAFailure) {
  benches::TimedCall call({.device = Backend::emulator}, [](Context& context) {
    const auto run = [](Context& /*side*/, Backend backend, Part /*part*/) {
      if (backend != Backend::host) {
        throw gpu::Error("it broke");
      }
    };
    return Trial{[&context, run] { context.place({{"test"}, 1e9, 1e9}, {run}); }, {}};
  });
  EXPECT_THAT([&] { call.settle(); }, throws<gpu::Error>("it broke"));
}

TEST(Ceilings, ARowGetsTheOneThatWouldTakeLongest) {
  const auto timed = [](const char* shape, std::uint64_t work, double seconds) {
    Row row{"", shape, "cuda", "", State::timed, "", work};
    row.repetitions = {{0, 1, seconds}};
    return row;
  };
  const std::array ceilings{timed("memory", 1000, 1), timed("upload", 10, 1),
                            timed("launch", 1, 0.1)};
  Row resident = timed("", 0, 4);
  set_ceiling(resident, {3000}, {}, ceilings);
  EXPECT_EQ(resident.ceiling, "memory");
  EXPECT_DOUBLE_EQ(resident.ceiling_share, 0.75);
  Row from_host = timed("", 0, 600);
  set_ceiling(from_host, {3000}, {3000}, ceilings);
  EXPECT_EQ(from_host.ceiling, "upload");
  EXPECT_DOUBLE_EQ(from_host.ceiling_share, 0.5);
}

using Ceiling = OnBackend;

// The emulator would take hours over the others.
TEST_P(Ceiling, LaunchesAndCopiesWhatItSaysItDoes) {
  for (benches::Ceiling& ceiling : benches::device_ceilings()) {
    if (const std::string& shape = ceiling.row.shape; shape != "memory" && shape != "logic") {
      benches::TimedCall call({.backend = GetParam()}, [&](Context& context) {
        return ceiling.prepare(context, ceiling.row);
      });
      const auto [up, down] = call.traffic();
      EXPECT_EQ(up, shape == "upload" ? ceiling.row.work : 0);
      EXPECT_EQ(down, shape == "download" ? ceiling.row.work : 0);
    }
  }
}

LOCKSTEP_ON_DEVICES(Ceiling);

TEST_F(BenchCommand, ARunFileHasRawRepetitionsFromSeveralProcessesAndNamesNoOne) {
  const Finished run = shell(
      "CUDA_VISIBLE_DEVICES= lockstep bench encoding --quick --filter 'text.*classify$' --out "
      "a.json"
      " && ! grep -Fw -e \"$(uname -n)\" -e \"$PWD\" -e \"$HOME\" a.json");
  ASSERT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_THAT(run.out, ContainsRegex("encoding/text-64KiB/host/classify .*bytes/s .*survey "));
  EXPECT_THAT(run.out, ContainsRegex("\ncuda did not run: [a-zA-Z]"));
  const benches::Run file = benches::read_run(folder.path() / "a.json");
  const Row& timed = *file.find("encoding/text-64KiB/host/classify");
  EXPECT_GE(timed.process_seconds().size(), 5);
  EXPECT_EQ(timed.repetitions.size(), 5 * timed.process_seconds().size());
  EXPECT_EQ(timed.digest.size(), 64);
  EXPECT_EQ(timed.digest, timed.pin);
  const Row& counted = *file.find("encoding/text-64KiB/emulator/classify");
  EXPECT_EQ(counted.digest, timed.digest);
  EXPECT_GT(counted.counts.at("bytes_copied"), 65536);
  EXPECT_THAT(counted.repetitions, testing::IsEmpty());
}

TEST_F(BenchCommand, TheRegexPeersFindTheSameSpansAndAreHeldAgainstOneCore) {
  const Finished run =
      shell("lockstep bench scan --quick --backend host --processes 1 --filter logs --out a.json");
  ASSERT_EQ(run.status, 0) << run.out << run.err;
  const benches::Run file = benches::read_run(folder.path() / "a.json");
  for (const std::string peer : {"re2", "hyperscan"}) {
    const Row* row = file.find("scan/logs-64KiB/host/" + peer);
    ASSERT_NE(row, nullptr) << "the build did not find " << peer;
    EXPECT_EQ(row->digest, file.find("scan/logs-64KiB/host/find")->digest);
    EXPECT_EQ(row->rival, "find-one-core");
  }
}

TEST_F(BenchCommand, GoogleBenchmarksCompareReadsTheFile) {
  const Finished run = shell(
      "for f in a b; do lockstep bench encoding --quick --backend host --processes 2 --out $f.json"
      "; done >/dev/null; /usr/bin/python3 /usr/share/benchmark/compare.py --no-color benchmarks "
      "a.json b.json");
  ASSERT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_THAT(run.out, ContainsRegex("host/classify_pvalue .*Repetitions: 10 vs 10"));
  EXPECT_THAT(run.out, ContainsRegex("host/classify_median +[-+][0-9]"));
}

TEST_F(BenchCommand, TheEmulatorsCountsRepeatExactlyAndGateMoreWork) {
  const Finished same = shell(
      "bench() { LOCKSTEP_CALLS=$1 lockstep_slowed bench similarity --backend emulator --filter "
      "16x16"
      " --out $2 >/dev/null; }; bench 1 a; bench 1 b; bench 2 c; lockstep gate --strict a b");
  EXPECT_EQ(same.status, 0) << same.out << same.err;
  EXPECT_THAT(same.out, HasSubstr("Rows: 8 unchanged."));
  const Finished more = shell("lockstep gate a c");
  EXPECT_EQ(more.status, 1);
  EXPECT_THAT(more.out, ContainsRegex("more work.*local-16x16-100/emulator/cross .*launches from"));
}

}  // namespace
}  // namespace lockstep::tests
