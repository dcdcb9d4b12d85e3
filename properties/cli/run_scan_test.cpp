#include <fmt/core.h>

#include "properties/support/command.hpp"

namespace lockstep::tests {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using RunScan = Command;

TEST_F(RunScan, PrintsFileLineColumnAndTheMatch) {
  folder.write("t/b", "x\n  port 80\r\nport\n\"443\"");
  folder.write("t/a", "none");
  const Finished run = shell(R"(echo 'port 1' | lockstep run scan '"port" [\N \Q]' t -)");
  EXPECT_EQ(run.out, "t/b:2:3:port 80\nt/b:3:1:port\\n\"443\"\n-:1:1:port 1\n");
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(shell(R"(lockstep run scan '\N' t/a)").status, 0);
}

TEST_F(RunScan, CountsAndStopsForEachFile) {
  folder.write("t/a", "1 2 3");
  folder.write("t/b", "");
  EXPECT_EQ(shell(R"(lockstep run scan --count '\N' t)").out, "t/a:3\nt/b:0\n");
  EXPECT_EQ(shell(R"(lockstep run scan -c -m 2 '\N' t/a)").out, "2\n");
  EXPECT_EQ(shell(R"(lockstep run scan -m 0 '\N' t)").out, "");
  EXPECT_EQ(shell(R"(yes 7 | lockstep run scan --max-count 2 '\N')").out, "-:1:1:7\n-:2:1:7\n");
}

TEST_F(RunScan, AByteOrderMarkIsSkippedAndStillCountsInOffsets) {
  folder.write("f", "\xEF\xBB\xBFone");
  for (const char* source : {"f", "- <f"}) {
    const auto lines = shell(R"(lockstep run scan --format jsonl '\A .' )"s + source).json_lines();
    ASSERT_EQ(lines.size(), 1);
    EXPECT_EQ(lines[0]["start"], 3);
    EXPECT_EQ(lines[0]["column"], 1);
    EXPECT_EQ(lines[0]["text"], "one");
  }
}

TEST_F(RunScan, HostileBytesStayText) {
  folder.write("f", "\"a\xFF\033[2J\0\""s);
  EXPECT_EQ(shell(R"(lockstep run scan '\Q' f)").out, "f:1:1:\"a\\xff\\x1b[2J\\x00\"\n");
  EXPECT_EQ(shell(R"(lockstep run scan '\Q' f --format jsonl)").json_lines().at(0)["text"],
            "\"a\uFFFD\033[2J\0\""s);
}

TEST_F(RunScan, JsonKeepsQuotesBackslashesAndLineBreaks) {
  const std::string text = "\"é\\\"\t\x7F\"\r\n\"\f\"";
  folder.write("f", text);
  EXPECT_EQ(shell(R"(lockstep run scan '\Q \S' f --format jsonl)").json_lines().at(0)["text"],
            text.substr(0, text.size() - 3));
  EXPECT_EQ(shell(R"(lockstep run scan '\Q \Q' f --format jsonl)").json_lines().at(0)["text"],
            text);
}

TEST_F(RunScan, LinesAndColumnsAreCountedThroughLongLinesAndGaps) {
  folder.write("f", "1" + std::string(300'000, '\n') + std::string(500'000, ' ') + "2 3\n(4");
  for (const char* pattern : {R"('\N')", R"('\N | \B')"}) {
    EXPECT_EQ(shell("lockstep run scan "s + pattern + " f").out,
              "f:1:1:1\nf:300001:500001:2\nf:300001:500003:3\nf:300002:2:4\n");
  }
}

TEST_F(RunScan, ColoursOnlyATerminal) {
  folder.write("f", "1");
  const std::string line = R"(script -qec "lockstep run scan '\\N' f" /dev/null)";
  EXPECT_THAT(shell("NO_COLOR= TERM=xterm " + line).out, HasSubstr("\033[1;31m1\033[m"));
  EXPECT_EQ(shell("NO_COLOR=1 TERM=xterm " + line).out, "f:1:1:1\r\n");
}

TEST_F(RunScan, EveryWayOfReadingGivesTheSameLines) {
  std::string text;
  std::string expected;
  for (int line = 0; line < 40'000; line += 2) {
    text += fmt::format("; key\n{} ;\n", line);
    expected += fmt::format("{}:3:key\\n{}\n", line + 1, line);
  }
  folder.write("f", text);
  for (const char* way : {R"('\W \N' f)", R"('\W \N' f --chunk-size 1000)", R"('\W \N' <f)",
                          R"('\W \N ~";"' f)", R"('\W \N ~";"' <f)", R"('\W \N++' f)"}) {
    EXPECT_TRUE(shell(fmt::format("lockstep run scan {} | cut -d: -f2-", way)).out == expected)
        << way;
  }
  EXPECT_EQ(
      shell(R"(head -n 200 f | lockstep run scan -c '\W \N' --backend emulator --share 400)").out,
      "100\n");
}

TEST_F(RunScan, OffsetsPassFourGibibytesInLittleMemory) {
  const Finished run = shell(R"(line=$(printf '%8191s' ''); ulimit -d 2000000
{ yes "$line" | head -n 524289; echo x 7; } | lockstep run scan '\N' --backend host --format jsonl)");
  ASSERT_EQ(run.json_lines().size(), 1) << run.err;
  EXPECT_EQ(run.json_lines()[0]["start"], (std::uint64_t{1} << 32) + 8194);
  EXPECT_EQ(run.json_lines()[0]["line"], 524290);
}

// The writer keeps its end open until the scan has ended.
TEST_F(RunScan, APipeThatPausesGetsItsMatches) {
  const auto first_match = [&](const std::string& writer, const std::string& pattern) {
    return shell(
               fmt::format("mkfifo done; {{ {}; read -r _ <done; }} | "
                           "{{ timeout 30 lockstep run scan -c -m 1 '{}'; echo >done; }}; rm done",
                           writer, pattern))
        .out;
  };
  EXPECT_EQ(first_match("echo a", "a"), "1\n");
  EXPECT_EQ(first_match(R"(yes | head -n 99999 | tr -d '\n'; sleep 0.2; echo; echo 1)", "1"),
            "1\n");
  EXPECT_EQ(first_match("echo a; yes | head -n 99999; sleep 0.2; echo z", "a .*? z"), "1\n");
}

TEST_F(RunScan, RefusalsNameTheirCause) {
  folder.write("a", "1");
  folder.write("wide", "\xFF\xFE\x31\0"s);
  const Finished run = shell(R"(gzip -k a; lockstep run scan '\N' gone wide a.gz a)");
  EXPECT_EQ(run.status, 2);
  EXPECT_EQ(run.out, "a:1:1:1\n");
  EXPECT_THAT(run.err, testing::AllOf(HasSubstr("gone: No such file"), HasSubstr("wide: is UTF-16"),
                                      HasSubstr("a.gz: is compressed")));
  expect_refusal(R"(lockstep run scan '\N (' a)", "column 5 of the pattern");
  expect_refusal(R"(lockstep run scan '\B' a --backend emulator)", "which has \\B");
  expect_refusal(R"(lockstep run scan . a --backend host --share 5)", "needs a device");
  expect_refusal(R"(lockstep run scan . a --share 1001)", "--share");
  expect_refusal("lockstep run scan . a >>a", "a: is also the output");
  expect_refusal("lockstep run scan . <a >>a", "-: is also the output");
  EXPECT_THAT(shell(R"(seq 200000 | TMPDIR=gone lockstep run scan '. ~"x"')").err,
              HasSubstr("gone, which TMPDIR sets: No such"));
  expect_refusal(R"(lockstep run scan . a --chunk-size 0)", "at least 1");
}

}  // namespace
}  // namespace lockstep::tests
