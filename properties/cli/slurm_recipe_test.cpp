// The scripts in examples/ci/slurm, with a stand-in for Slurm, and the emulator for the card.
#include "properties/support/command.hpp"

namespace lockstep::tests {
namespace {

using testing::HasSubstr;

// Runs each job at once, but never the task that LOST names.
constexpr const char* sbatch = R"sh(#!/bin/bash
while [[ $1 == --* ]]; do
  case $1 in
    --array=1-*) tasks=${1##*-} ;;
    --output=*) log=${1#*=} ;;
    --parsable | --wait | --dependency=afterany:7) ;;
    *) exit 99 ;;
  esac
  shift
done
[[ $tasks ]] || exec bash "$@" >"$log" 2>&1
for task in $(seq "$tasks"); do
  [[ $task == "$LOST" ]] || SLURM_ARRAY_TASK_ID=$task bash "$@" >"${log/\%a/$task}" 2>&1
done
echo '7;cluster'
)sh";

class SlurmRecipe : public Command {
 protected:
  void SetUp() override {
    folder.write("build/sbatch", sbatch);
    folder.write("build/parity", "#!/bin/bash\nexec lockstep_wrong \"${@/#cuda/emulator}\"\n");
    ASSERT_EQ(shell("chmod +x build/*; mkdir k; build/parity pin --corpus k --update").status, 0);
  }

  [[nodiscard]] Finished submit(const std::string& workload, const std::string& lost = "") const {
    return shell("LOST=" + lost + " PATH=$PWD/build:$PATH '" +
                 std::filesystem::absolute("examples/ci/slurm/submit.sh").string() +
                 "' 3 'my results' " + workload + " --corpus k --cases 12");
  }
};

TEST_F(SlurmRecipe, MergesAWholeRunAndNeverReusesItsFolder) {
  const Finished run = submit("none");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(folder.read("my results/report.html"), HasSubstr("12 passed"));
  EXPECT_NE(submit("none", "2").status, 0);
}

TEST_F(SlurmRecipe, FailsIfAShardIsLost) {
  const Finished run = submit("none", "2");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.err, HasSubstr("2/3 is missing"));
}

TEST_F(SlurmRecipe, FailsWithAReportIfAShardFails) {
  EXPECT_EQ(submit("unwritten_last").status, 1);
  EXPECT_THAT(folder.read("my results/report.html"), HasSubstr("neighbours[0]: reference"));
}

}  // namespace
}  // namespace lockstep::tests
