#include <fmt/core.h>

#include "properties/support/command.hpp"

namespace lockstep::tests {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using RunEncoding = Command;

TEST_F(RunEncoding, WalksDirectoriesInOrderWithoutFollowingLinks) {
  folder.write("tree/b", "caf\xE9");
  folder.write("tree/a/bom", "\xFF\xFEh\0"s);
  folder.write("tree/empty", "");
  const Finished run =
      shell("ln -s . tree/loop; mkfifo tree/pipe; printf 'é' | lockstep run encoding tree -");
  EXPECT_EQ(run.out,
            "tree/a/bom: utf-16le with BOM\ntree/b: iso-8859-1 (not UTF-8 at byte 3)\ntree/empty: "
            "ascii\n-: utf-8\n");
  EXPECT_EQ(run.status, 0);
}

TEST_F(RunEncoding, ManyFilesKeepTheirOrderAndTheirAnswers) {
  std::string expected;
  for (std::size_t index = 0; index < 500; ++index) {
    const std::size_t size = index % 100 == 7 ? 262'140 + index / 100 : 37 * index;
    folder.write(fmt::format("t/{:03}", index), std::string(size, 'a') + "\xE9");
    expected += fmt::format("t/{:03}: iso-8859-1 (not UTF-8 at byte {})\n", index, size);
  }
  EXPECT_EQ(shell("lockstep run encoding t").out, expected);
}

TEST_F(RunEncoding, AnUnreadableFileIsNamedAndTheOthersAreDone) {
  folder.write("a", "a");
  const Finished run = shell("lockstep run encoding a gone a");
  EXPECT_EQ(run.status, 2);
  EXPECT_EQ(run.out, "a: ascii\na: ascii\n");
  EXPECT_EQ(run.err, "lockstep: gone: No such file or directory\n");
  expect_refusal("lockstep run encoding - -", "only once");
}

TEST_F(RunEncoding, JsonIsTheSameOnEveryBackEnd) {
  folder.write("a", "aa\xE9");
  for (const std::string backend : {"reference", "host", "emulator"}) {
    Json line = shell("lockstep run encoding a --format jsonl --histogram --backend " + backend)
                    .json_lines()
                    .at(0);
    EXPECT_EQ(line["histogram"]['a'], 2);
    line.erase("histogram");
    EXPECT_EQ(line, (Json{{"file", "a"},
                          {"encoding", "iso-8859-1"},
                          {"bom_length", 0},
                          {"utf8_valid_up_to", 2},
                          {"histogram_class", "iso-8859-1"},
                          {"backend", backend}}));
  }
}

TEST_F(RunEncoding, OddNamesStayText) {
  folder.write("t/\x1b[2J\n\"\xFF", "");
  EXPECT_EQ(shell("lockstep run encoding t").out, "\"t/\\x1b[2J\\n\\\"\\xff\": ascii\n");
  EXPECT_EQ(shell("lockstep run encoding t --format jsonl").json_lines().at(0)["file"],
            "t/\x1b[2J\n\"\uFFFD");
}

TEST_F(RunEncoding, NoPathMeansAnythingToTheArgumentParser) {
  for (const std::string name :
       {"[id]", "[a,b]", "[]", "++", "%%", "{}", "list", "encoding", "-x", "--"}) {
    folder.write(name, "");
    const std::string quoted = (name[0] == '-' ? "-- '" : "'") + name + "'";
    EXPECT_EQ(shell("lockstep run encoding " + quoted).out, name + ": ascii\n");
    EXPECT_EQ(shell("lockstep run encoding - " + quoted).out, "-: ascii\n" + name + ": ascii\n");
  }
}

TEST_F(RunEncoding, StreamsMoreThanItsMemoryAndPastFourGibibytes) {
  const Finished run = shell(
      "truncate -s 5G big; printf '\\377' >>big; ulimit -v 1000000; lockstep run encoding big "
      "--format jsonl");
  EXPECT_EQ(run.json_lines().at(0)["utf8_valid_up_to"], std::uint64_t{5} << 30) << run.err;
}

TEST_F(RunEncoding, ALargeFileKeepsItsTurnAndACharacterMayCrossItsParts) {
  folder.write("a", "aab");
  const Finished run = shell(
      "(head -c 67108863 /dev/zero | tr '\\0' a; printf é) >big; lockstep run encoding a big a "
      "--histogram");
  const std::string small = "a: ascii\n  61: 2        62: 1      \n";
  EXPECT_EQ(run.out, small + "big: utf-8\n  61: 67108863  a9: 1        c3: 1      \n" + small);
}

TEST_F(RunEncoding, AFullDiskIsAnError) {
  const Finished run = shell("lockstep run encoding - >/dev/full");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.err, HasSubstr("No space left"));
}

}  // namespace
}  // namespace lockstep::tests
