// --device.
#include <lockstep/error.hpp>

#include "cli/chosen_card.hpp"
#include "properties/support/command.hpp"

namespace lockstep::tests {
namespace {

using cli::only_card;
using testing::HasSubstr;
using DeviceOption = Command;

TEST_F(DeviceOption, CountsAmongTheCardsThatAreVisible) {
  EXPECT_EQ(only_card(3, nullptr), "3");
  EXPECT_EQ(only_card(0, "6,4"), "6");
  EXPECT_EQ(only_card(1, "6,4"), "4");
  EXPECT_EQ(only_card(1, "GPU-8932f937,MIG-GPU-41b3/1/0"), "MIG-GPU-41b3/1/0");
  EXPECT_THROW(only_card(2, "6,4"), Unavailable);
  EXPECT_THROW(only_card(0, ""), Unavailable);
}

TEST_F(DeviceOption, AMissingCardIsNeverAFallBack) {
  folder.write("a", "a");
  for (const std::string command :
       {"list", "check encoding", "fuzz", "replay a", "bench", "tune", "run encoding a",
        "run scan a a", "run similarity a", "run trace a", "run directives a"}) {
    const Finished run = shell("env -u CUDA_VISIBLE_DEVICES lockstep " + command + " --device 99");
    EXPECT_EQ(run.status, 3) << command;
    EXPECT_EQ(run.out, "") << command;
    EXPECT_THAT(run.err, HasSubstr("card 99 is required, but cannot run: ")) << command;
  }
  EXPECT_THAT(shell("CUDA_VISIBLE_DEVICES=5 lockstep list --device 1").err,
              HasSubstr("card 1 is required, but cannot run: CUDA_VISIBLE_DEVICES names only 1"));
  EXPECT_EQ(shell("CUDA_VISIBLE_DEVICES=-1,0 lockstep list --device 1").status, 3);
  expect_refusal("lockstep check --device gpu0", "gpu0 is not a whole number");
}

}  // namespace
}  // namespace lockstep::tests
