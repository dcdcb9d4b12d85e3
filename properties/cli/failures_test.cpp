// What becomes of a failure: its file, its replay, and the reports of its run.
#include <pugixml.hpp>

#include "properties/support/command.hpp"

namespace lockstep::tests {
namespace {

using testing::HasSubstr;
using testing::Not;

class Failure : public Command {
 protected:
  void SetUp() override {
    ASSERT_EQ(shell("mkdir k; lockstep_wrong pin --corpus k --update").status, 0);
  }

  [[nodiscard]] Finished wrong(const std::string& arguments) const {
    return shell("CUDA_VISIBLE_DEVICES= lockstep_wrong " + arguments);
  }
};

TEST_F(Failure, IsPrintedWithTheValuesAroundIt) {
  EXPECT_THAT(wrong("check dropped_tail_tile --corpus k").out,
              HasSubstr("  neighbours[64]: reference 0, emulator 943208504\n"
                        "    index      61  62  63       [64]\n"
                        "    reference   0   0   0          0\n"
                        "    emulator    0   0   0  943208504\n"));
}

TEST_F(Failure, FuzzingFindsItAndItsSeedFindsItAgain) {
  const Finished run = wrong("fuzz padding_byte_in_data --corpus k --workers 1");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr(R"(shrunk to: {"hex":"ff","skew":0})"));
  EXPECT_EQ(wrong("fuzz padding_byte_in_data --corpus k --workers 1 --" +
                  run.out.substr(0, run.out.find('\n')))
                .out,
            run.out);
}

TEST_F(Failure, InACorpusItIsARegressionCase) {
  ASSERT_EQ(wrong("check stale_workspace --corpus k --failures f").status, 1);
  const Finished run = shell(
      "cp f/* k/stale_workspace; cp f/* k/none; lockstep_wrong pin --corpus k --update >/dev/null;"
      "lockstep_wrong check stale_workspace --corpus k --cases 0");
  EXPECT_THAT(run.out, HasSubstr("FAILED stale_workspace corpus/stale_workspace-"));
  EXPECT_EQ(wrong("check none --corpus k --cases 0").status, 0) << "once it is fixed";
}

TEST_F(Failure, TheReplayCommandSurvivesAnOddFolder) {
  const Finished run = shell(
      R"sh(lockstep_wrong check unwritten_last --corpus k --failures "a b'\$(touch x)" | sed -n 's/^  replay: //p' | head -1 >again; sh again)sh");
  EXPECT_THAT(run.out, HasSubstr("1 of 1 runs failed"));
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "x"));
}

TEST_F(Failure, TheReplayCommandNamesTheProgramAsItWasStarted) {
  const std::string check =
      " check unwritten_last --corpus k | sed -n 's/^  replay: //p' | head -1";
  ASSERT_EQ(
      shell("mkdir 'my build'; ln -s \"$(command -v lockstep_wrong)\" 'my build/parity'").status,
      0);
  EXPECT_THAT(shell("'my build/parity'" + check).out,
              testing::StartsWith("'my build/parity' replay lockstep-failures/"));
  EXPECT_THAT(shell("\"$PWD/my build/parity\"" + check + " | (cd /; sh)").out,
              HasSubstr("1 of 1 runs failed"));
}

TEST_F(Failure, IsShownEvenIfItCannotBeSaved) {
  const Finished run = wrong("check unwritten_last --corpus k --failures /dev/null/f");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("not saved: cannot write /dev/null/f/"));
}

// As the first release wrote it. Every later one must read it.
TEST_F(Failure, Version1Replays) {
  const std::string saved =
      R"({"failure":{"backend":"emulator","format":"lockstep-failure","previous":{"hex":"3c","skew":0},)"
      R"("route":"kernels","schedule_seed":7,"version":1,"what":"","workload":"cached_result"},"hex":"00","name":"a","skew":0})";
  folder.write("a.jsonl", saved);
  EXPECT_THAT(wrong("replay a.jsonl --repeat 3").out,
              HasSubstr("emulator, route kernels: 3 of 3 runs failed"));
  EXPECT_EQ(wrong("replay a.jsonl --backend reference").status, 0);
  EXPECT_EQ(wrong("replay a.jsonl --backend cuda").status, 3);
  EXPECT_EQ(wrong("replay a.jsonl --backend host").status, 3) << "it has no host route";
  expect_refusal("lockstep replay a.jsonl", "there is no workload \"cached_result\"");
  expect_refusal(R"(sed 's/"version":1/"version":2/' a.jsonl >b; lockstep_wrong replay b)",
                 "b: its format is version 2");
  expect_refusal("head -c 50 a.jsonl >b; lockstep_wrong replay b", "b: ");
  expect_refusal("echo {} >b; lockstep_wrong replay b", "b: this is not a saved failure");
}

TEST_F(Failure, IsInTheRunFileAndTheJunitReport) {
  ASSERT_EQ(wrong("check none missing_syncwarp --corpus k --out run.json --junit run.xml").status,
            1);
  const Json run = Json::parse(folder.read("run.json"));
  EXPECT_EQ(run["format"], "lockstep-check");
  EXPECT_EQ(run["status"], 1);
  EXPECT_THAT(run["workloads"][1]["failures"][0]["what"].get<std::string>(), HasSubstr("race"));

  pugi::xml_document xml;
  ASSERT_TRUE(xml.load_string(folder.read("run.xml").c_str()));
  const auto result = [&](const std::string& workload, const std::string& test) {
    const auto found = xml.select_node(
        ("//testsuite[@name='" + workload + "']/testcase[@name='" + test + "']").c_str());
    return found ? std::string(found.node().first_child().name()) : "missing";
  };
  EXPECT_EQ(result("none", "emulator/kernels"), "");
  EXPECT_EQ(result("none", "cuda/kernels"), "skipped");
  EXPECT_EQ(result("none", "pins"), "");
  EXPECT_EQ(result("missing_syncwarp", "emulator/kernels"), "failure");
  expect_refusal("lockstep_wrong check none --corpus k --out gone/run.json",
                 "not a file in an existing directory");
}

TEST_F(Failure, ReportsHoldNothingOfAUsersFile) {
  folder.write("secret", "\xC3\xC3");
  ASSERT_EQ(wrong("check sign_extension --input $PWD/secret --failures $PWD/f --out run.json "
                  "--junit run.xml")
                .status,
            1);
  for (const std::string& report : {folder.read("run.json"), folder.read("run.xml")}) {
    EXPECT_THAT(report, HasSubstr("neighbours"));
    for (const std::string& secret : {std::string("secret"), std::string("reference 195"),
                                      std::string("\"hex"), folder.path().string()}) {
      EXPECT_THAT(report, Not(HasSubstr(secret)));
    }
  }
}

TEST_F(Failure, ShardsShareTheCasesOut) {
  int passed = 0;
  for (const std::string shard : {"1/3", "2/3", "3/3"}) {
    ASSERT_EQ(wrong("check none --corpus k --cases 10 --out run.json --shard " + shard).status, 0);
    const Json workload = Json::parse(folder.read("run.json"))["workloads"][0];
    passed += workload["routes"].back()["passed"].get<int>();
    EXPECT_EQ(workload.contains("pin_differences"), shard == "1/3");
  }
  EXPECT_EQ(passed, 10);
  for (const std::string shard : {"0/3", "4/3", "3", "1/x"}) {
    expect_refusal("lockstep check --shard " + shard, "is not I/N");
  }
}

}  // namespace
}  // namespace lockstep::tests
