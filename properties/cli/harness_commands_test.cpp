#include "properties/support/command.hpp"

namespace lockstep::tests {
namespace {

using testing::HasSubstr;
using HarnessCommand = Command;

TEST_F(HarnessCommand, CheckPassesAndSaysWhyCudaDidNotRun) {
  const Finished run = shell("CUDA_VISIBLE_DEVICES= lockstep check");
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_THAT(run.out, testing::ContainsRegex("\nemulator: [1-9][0-9]* passed, 0 failed"));
  EXPECT_THAT(run.out, testing::ContainsRegex("\ncuda did not run: [a-zA-Z]"));
}

TEST_F(HarnessCommand, EveryCorpusCasePassesOnTheEmulator) {
  const Finished run = shell("lockstep check encoding --backend emulator --cases 0");
  EXPECT_EQ(run.status, 0) << run.out << run.err;
}

TEST_F(HarnessCommand, AMissingBackEndIsNeverAFallBack) {
  folder.write("a", "a");
  for (const std::string command :
       {"check --require cuda", "check --backend cuda", "bench --backend cuda",
        "check --backend split", "bench --backend split", "tune", "run encoding --backend split a",
        "run encoding --backend cuda a"}) {
    const Finished run = shell("CUDA_VISIBLE_DEVICES= lockstep " + command);
    EXPECT_EQ(run.status, 3) << command;
    EXPECT_EQ(run.out, "") << command;
    EXPECT_NE(run.err, "") << command;
  }
}

TEST_F(HarnessCommand, NoLibraryIsLoadedFromTheWorkingDirectory) {
  for (const char* name : {"libc.so.6", "libcuda.so.1", "liblockstep_emulator.so"}) {
    folder.write(name, "not a library");
  }
  const Finished run = shell("lockstep run encoding --backend emulator .");
  EXPECT_EQ(run.status, 0) << run.err;
}

TEST_F(HarnessCommand, RealFilesAreTimedAtTheSizeAskedFor) {
  folder.write("text", "#if 0\n#endif //\n#if 1\n#endif //\n");
  folder.write("macros", "");
  const Finished run = shell(
      "lockstep_time_files scan host 1 text '\"absent\"' && "
      "lockstep_time_files directives one-core 1 text macros");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr(" 0 found  \"absent\"\n"));
  EXPECT_THAT(run.out, HasSubstr(" 131072 found  32768 files\n"));
  expect_refusal("lockstep_time_files scan host 1x text .", "MIB must be");
  expect_refusal("lockstep_time_files scan host 1 macros .", "two lines or more");
}

TEST_F(HarnessCommand, WrongUsageNamesItsCause) {
  expect_refusal("lockstep", "subcommand");
  expect_refusal("lockstep chek", "\"chek\" is not one of list, check");
  expect_refusal("lockstep run encodng a", "\"encodng\" is not one of directives, encoding");
  expect_refusal("lockstep list more", "unexpected arguments: more");
  expect_refusal("mkdir k; touch k/a.jsonl; lockstep check --corpus k",
                 "k/a.jsonl: cases belong one folder down");
  expect_refusal(
      R"(mkdir -p cr/scan; printf '{}\r{}\r' >cr/scan/a.jsonl; lockstep check scan --corpus cr)",
      "not CR alone");
  expect_refusal(R"(printf '{} \r\r{}' >cr/scan/a.jsonl; lockstep check scan --corpus cr)",
                 "not CR alone");
  expect_refusal("lockstep bench --quick --corpus nowhere", "not a directory");
  expect_refusal("lockstep check encoding --input a --cases 3", "excludes");
  expect_refusal("lockstep check nothing", "there is no workload \"nothing\"");
  expect_refusal("lockstep check --cases -1", "-1 is not a whole number");
  expect_refusal("lockstep check --backend gpu", "gpu is not one of");
  expect_refusal("lockstep check --corpus nowhere", "nowhere: the corpus is not a directory");
  expect_refusal("lockstep bench --filter '('", "--filter");
  expect_refusal("lockstep bench --processes 0", "at least 1");
  expect_refusal("lockstep bench --out no/run.json", "not a file in an existing directory");
}

TEST_F(HarnessCommand, CheckTakesRealFilesAndNamesAnUnreadableOne) {
  folder.write("tree/a", "caf\xC3\xA9");
  folder.write("tree/b/c", "caf\xE9");
  EXPECT_EQ(shell("lockstep check encoding --input tree").status, 0);
  expect_refusal("lockstep check encoding --input tree gone", "gone: No such file");
  EXPECT_EQ(shell("mkdir empty; lockstep check encoding --input empty").status, 3);
}

TEST_F(HarnessCommand, ListShowsBackEndsAndRoutes) {
  const Finished run = shell("CUDA_VISIBLE_DEVICES= lockstep list");
  EXPECT_THAT(run.out, HasSubstr("cuda       missing: "));
  EXPECT_THAT(run.out, HasSubstr("device route  classify-resident\n"));
}

}  // namespace
}  // namespace lockstep::tests
