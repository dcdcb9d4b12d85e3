// A default `check` must catch each mistake, for the right reason, and shrink its input.
#include <lockstep/device.hpp>

#include "properties/support/command.hpp"
#include "properties/support/on_backend.hpp"
#include "properties/wrong/kernels.hpp"

namespace lockstep::tests {
namespace {

using testing::ContainsRegex;

struct Mistake {
  std::string name;
  std::string reason;          // a regular expression
  std::size_t smallest_bytes;  // of any input that shows it
};

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name
void PrintTo(const Mistake& mistake, std::ostream* out) { *out << mistake.name; }

const std::vector<Mistake> on_any_device{
    {"unwritten_last", "neighbours\\[0\\].*never written", 1},
    {"dropped_tail_tile", "neighbours\\[64\\].*never written", 65},
    {"changed_input", "an input was changed: byte 0", 1},
    {"sign_extension", "neighbours\\[0\\]: reference [0-9]{3}, [a-z]* 4294967", 1},
    {"overflow_16_bits", "squares\\[0\\]: reference", 2},
    {"padding_byte_in_data", "count\\[0\\]: reference 1, [a-z]* 0", 1},
    {"uncleared_scratch", "squares\\[0\\].*pattern that new memory is filled with", 0},
    {"stale_workspace", "right in a fresh workspace, and wrong after a different input", 1},
    {"accumulating_output", "first run was right, and a second is not", 1},
    {"work_left_on_stream", "work was left on another stream", 0},
    {"cached_result", "also the result that it gave for the input before", 1},
    {"host_crash", "a crash: signal 11", 2}};

const std::vector<Mistake> on_the_emulator{
    {"missing_syncthreads", "race: .* of shared `values`", 1},
    {"divergent_barrier", "divergent barrier", 1},
    {"global_read_past_end", "out of bounds: 1-byte read", 0},
    {"global_read_before_start", "out of bounds: 1-byte volatile read", 0},
    {"global_write_past_end",
     "out of bounds: 4-byte write at offset 4 of a device allocation \\(4 bytes", 1},
    {"shared_read_past_end", "out of bounds: 4-byte read at offset 260 of shared `values`", 64},
    {"shared_write_past_end", "out of bounds: 4-byte write at offset 260 of shared `values`", 64},
    {"uninitialised_shared", "neighbours\\[0\\]: reference 0, emulator 2779096485", 1},
    {"too_many_threads", "a card refuses a block of 1025", 1025},
    {"empty_grid", "a card refuses a grid of 0", 0},
    {"missing_syncwarp", "squares_kernel.*race: .* of shared `values`", 0},
    {"wrong_lane_mask", "bad lane mask", 0},
    {"non_atomic_update", "count_kernel.*race: ", 2},
    {"missing_fence", "squares_kernel.*race: .* of a device allocation", 65},
    {"deadlock_between_blocks", "livelock", 257},
    {"misaligned_vector", "misaligned", 4},
    {"order_from_atomics", "odd\\[0\\]: reference", 2},
    {"missing_stream_wait", "squares\\[0\\].*never written", 0},
    {"host_pointer", "out of bounds: .* host memory", 1},
    {"use_after_free", "out of bounds: .* freed", 1},
    {"endless_loop", "a hang: no answer in 1 s", 1}};

const std::vector<Mistake> on_a_card{
    {"global_write_past_end", "a guard band was written: offset 4 of an allocation of 4 bytes", 1},
    {"host_pointer", "cudaErrorIllegalAddress", 1}};

class Wrong : public Command, public testing::WithParamInterface<Mistake> {
 protected:
  void expect_caught(const std::string& prefix, const std::string& options,
                     const std::string& backend) const {
    const Mistake& mistake = GetParam();
    const Finished run =
        shell("mkdir k; lockstep_wrong pin " + mistake.name + " --corpus k --update >/dev/null; " +
              prefix + " lockstep_wrong check --corpus k " + mistake.name + options);
    if (run.status == 3 && backend == "cuda") {
      skip_without(Unavailable(run.err));
      return;
    }
    ASSERT_EQ(run.status, 1) << run.out << run.err;
    const std::size_t first = run.out.find("FAILED");
    const std::size_t command = run.out.find("replay: ");
    ASSERT_LT(first, command);
    EXPECT_THAT(run.out.substr(first, command - first),
                ContainsRegex("on " + backend + ", route kernels\n.*" + mistake.reason));

    const std::string replay =
        run.out.substr(command + 8, run.out.find('\n', command) - command - 8);
    const Json saved = Json::parse(folder.read(replay.substr(replay.rfind(' ') + 1)));
    // Each try takes the whole timeout, or a new context on the card, so these get only part of the
    // way.
    const bool is_slow =
        mistake.name == "endless_loop" || (backend == "cuda" && mistake.name.starts_with("host_"));
    EXPECT_LE(saved["hex"].get<std::string>().size() / 2,
              is_slow ? 1024 : mistake.smallest_bytes + 1);
    const Finished again = shell(replay + (mistake.name == "endless_loop" ? options : ""));
    EXPECT_EQ(again.status, 1);
    EXPECT_THAT(again.out, ContainsRegex(mistake.reason));
  }
};

using WithoutAGpu = Wrong;
using OnACard = Wrong;

TEST_P(WithoutAGpu, IsCaught) {
  expect_caught("CUDA_VISIBLE_DEVICES=", GetParam().name == "endless_loop" ? " --timeout 1" : "",
                "emulator");
}
TEST_P(OnACard, IsCaught) { expect_caught("", " --backend cuda --workers 1 --cases 20", "cuda"); }

INSTANTIATE_TEST_SUITE_P(Guards, WithoutAGpu, testing::ValuesIn(on_any_device),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Emulator, WithoutAGpu, testing::ValuesIn(on_the_emulator),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Guards, OnACard, testing::ValuesIn(on_any_device),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Card, OnACard, testing::ValuesIn(on_a_card),
                         testing::PrintToStringParamName());

using WrongKernels = Command;

TEST_F(WrongKernels, EveryMistakeIsListedAndWithoutOneThereIsNoAlarm) {
#define LOCKSTEP_COUNT_BUG(name) #name,
  EXPECT_EQ(on_any_device.size() + on_the_emulator.size() + 1,
            std::size(std::array{LOCKSTEP_BUGS(LOCKSTEP_COUNT_BUG)}));
  const Finished run = shell(
      "mkdir k; lockstep_wrong pin none --corpus k --update; lockstep_wrong check none --corpus k "
      "&& lockstep_wrong fuzz none --corpus k --seconds 2 --seed 1");
  EXPECT_EQ(run.status, 0) << run.out << run.err;
}

}  // namespace
}  // namespace lockstep::tests
