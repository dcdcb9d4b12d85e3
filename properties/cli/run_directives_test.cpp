#include <fmt/core.h>

#include "properties/support/command.hpp"

namespace lockstep::tests {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

class RunDirectives : public Command {
 protected:
  // What is printed for a file named a.
  std::string listing(const std::string& source, const std::string& options = "") {
    folder.write("a", source);
    const Finished run = shell("lockstep run directives " + options + " a");
    EXPECT_EQ(run.status, 0) << options;
    EXPECT_EQ(run.err, "") << options;
    return run.out;
  }

  std::string value_of(const std::string& condition, const std::string& options) {
    const std::string lines =
        listing("#if " + condition + "\n#endif\n", "--format jsonl " + options);
    return Json::parse(lines.substr(0, lines.find('\n'))).at("value");
  }

  // Dead groups of one line, at lines 2, 5, 8 and so on. Returns what is printed for them.
  std::string write_dead_groups(const std::string& path, std::size_t count) {
    std::string source;
    std::string expected;
    for (std::size_t group = 0; group < count; ++group) {
      source += "#if 0\nx\n#endif\n";
      expected += fmt::format("{0}:{1}-{1}: dead\n", path, 3 * group + 2);
    }
    folder.write(path, source);
    return expected;
  }
};

TEST_F(RunDirectives, ListsEachRangeOnce) {
  EXPECT_EQ(listing("#if 0\n#if 0\nx\n#endif\n#elif U\n#if V\nx\n#endif\n#if 0\nx\n#endif\n#endif\n"
                    "#if 1\nx\n#else\nx\n#endif\n"),
            "a:2-4: dead\na:6-11: undecided\na:10-10: dead\na:16-16: dead\n");
}

TEST_F(RunDirectives, RangesHoldOnlyTheLinesBetweenDirectives) {
  EXPECT_EQ(listing("#if \\\n0 /*\n*/\nx\n#endif\n"), "a:4-4: dead\n");
  EXPECT_EQ(listing("#if \\\r\n0\r\nx\r\ny\r\n#endif\r\n"), "a:3-4: dead\n");
  EXPECT_EQ(listing("#if \\\r0\rx\ry\r#endif\r"), "a:3-4: dead\n");
  EXPECT_EQ(listing("\xEF\xBB\xBF#if 0\n\n#endif"), "a:2-2: dead\n");
  EXPECT_EQ(listing("#if 0\n#elif \\\n0\n#endif\n"), "");
  EXPECT_EQ(listing(""), "");
}

TEST_F(RunDirectives, AnUnclosedGroupRunsToTheLastLine) {
  for (const std::string rest : {"\nx\ny", "\nx\ny\n", "\r\nx\r\ny\r\n", "\rx\ry\r", "\n\n\n"}) {
    EXPECT_EQ(listing("#if 0" + rest), "a:1: #if without #endif\na:2-3: dead\n");
  }
  for (const std::string rest : {"", "\n", "\r\n"}) {
    EXPECT_EQ(listing("#if 0" + rest), "a:1: #if without #endif\n");
  }
}

TEST_F(RunDirectives, FaultsAreResultsAndHaveTheirLines) {
  EXPECT_EQ(listing("#elif 0\nx\n#endif\n#ifdef X\n#else\n#elif 1\nx\n#else\n", "--closed"),
            "a:1: #elif without #if\na:3: #endif without #if\na:4: #ifdef without #endif\n"
            "a:6: #elif after #else\na:7-7: dead\na:8: #else after #else\n");
  EXPECT_EQ(listing("#define X\n/* a"), "a: unterminated comment or raw string\n");
  EXPECT_EQ(listing("\n#define X R\"(\n"), "a:2: unterminated comment or raw string\n");
}

TEST_F(RunDirectives, AnInvalidConditionIsShownOnlyWhereItMayBeReached) {
  EXPECT_EQ(listing("#if 1/0\n#endif\n#if 1\n#elif (\n#endif\n#if 0\n#if\n#endif\n#endif\n"
                    "#if U\n#elifdef 1\n#endif\n"),
            "a:1: #if has an invalid condition\na:7-8: dead\n"
            "a:11: #elifdef has an invalid condition\n");
}

TEST_F(RunDirectives, JsonHasEveryRecordOnEveryBackEndAndFaultsGoElsewhere) {
  folder.write("a", "#if X\n #define Y\n#else\n#endif\n#endif");
  for (const std::string backend : {"reference", "host", "emulator"}) {
    const Finished run =
        shell("lockstep run directives a -DX=0 --format jsonl --backend " + backend);
    std::string expected;
    for (
        const char* fields :
        {R"(1,"kind":"if","state":"dead","value":"false","offset":0,"end":5,"depth":0,"parent":null,"next":2)",
         R"(2,"kind":"define","state":"dead","offset":7,"end":16,"depth":1,"parent":0,"next":null)",
         R"(3,"kind":"else","state":"live","offset":17,"end":22,"depth":0,"parent":null,"next":3)",
         R"(4,"kind":"endif","state":"live","offset":23,"end":29,"depth":0,"parent":null,"next":null)",
         R"(5,"kind":"endif","state":"live","offset":30,"end":36,"depth":0,"parent":null,"next":null)"}) {
      expected += R"({"file":"a","line":)"s + fields + R"(,"backend":")" + backend + "\"}\n";
    }
    EXPECT_EQ(run.out, expected);
    EXPECT_EQ(run.err, "a:5: #endif without #if\n");
    EXPECT_EQ(run.status, 0);
  }
}

TEST_F(RunDirectives, TakesMacrosAsACompilerDoes) {
  EXPECT_EQ(value_of("X == 1", "-DX"), "true");
  EXPECT_EQ(value_of("X == 7", "-D X=7"), "true");
  EXPECT_EQ(value_of("X 1", "-DX="), "true");
  EXPECT_EQ(value_of("X", "-DX=2==2"), "true");
  EXPECT_EQ(value_of("defined F", "-D'F(a,b)=a'"), "true");
  EXPECT_EQ(value_of("defined X && !defined b", "--closed -DX=a,b"), "true");
  EXPECT_EQ(value_of("X", "-DX=[1]"), "error");
  EXPECT_EQ(value_of("X", "-DX=1 -UX"), "false");
  EXPECT_EQ(value_of("X == 3 && Y", "-DX=2 -U X -DY -DX=3"), "true");
  EXPECT_EQ(value_of("scan", "-D scan"), "true");
  EXPECT_EQ(value_of("X", ""), "undecided");
  EXPECT_EQ(value_of("X", "--closed"), "false");
  expect_refusal("lockstep run directives -D1X a", "1X");
  expect_refusal("lockstep run directives a -U", "-U");
}

TEST_F(RunDirectives, AMacroFileClosesTheTableAndComesFirst) {
  folder.write(
      "m",
      "\xEF\xBB\xBF#define A 2 + 1 \r\n\r\n  # define\tE\n#define F(a, b) a\r#define G ()\n"
      "#define B 1\n#undef B\t\n#define C 4");
  EXPECT_EQ(value_of("A == 3 E && defined F && defined G && !B && C == 4 && !Z", "--macros m"),
            "true");
  EXPECT_EQ(value_of("!A && B", "-UA -DB --macros - <m"), "true");
  EXPECT_EQ(shell("lockstep run directives --macros - a").err,
            "lockstep: -: warning: has no macros\n");
  expect_refusal("lockstep run directives --macros - -", "only once");
  expect_refusal("lockstep run directives --macros gone a", "gone: No such file");
}

TEST_F(RunDirectives, TakesWhatTheCompilerPredefines) {
  folder.write("a", "#if __cplusplus == 202002L\nx\n#else\ny\n#endif\n");
  EXPECT_EQ(shell("g++ -std=c++20 -xc++ -dM -E -include cstdio /dev/null | "
                  "lockstep run directives --macros - a")
                .out,
            "a:4-4: dead\n");
}

TEST_F(RunDirectives, ABadMacroIsNamedByFileAndLine) {
  for (const auto& [line, cause] : {std::pair{"X=1", "expected #define or #undef"},
                                    {"#include <a>", "expected #define or #undef"},
                                    {"#define X \\\n1", "one line"},
                                    {"#undef X Y", "only a name"},
                                    {"#define", "name"},
                                    {"#define X=1", "X=1"},
                                    {"#define F(a", "F(a"}}) {
    folder.write("m", "#define A\r\n\n"s + line);
    const Finished run = shell("lockstep run directives --macros m -");
    EXPECT_EQ(run.status, 2) << line;
    EXPECT_THAT(run.err, testing::AllOf(testing::StartsWith("lockstep: m:3: "), HasSubstr(cause)));
  }
}

TEST_F(RunDirectives, AFileThatCannotBeUsedIsNamedAndTheOthersAreDone) {
  write_dead_groups("a", 1);
  folder.write("wide", "\xFF\xFE#\0"s);
  const Finished run = shell(
      "truncate -s 4G huge; gzip -k a; "
      "lockstep run directives a gone wide huge - a.gz a <huge 2>&1");
  EXPECT_EQ(run.status, 2);
  EXPECT_EQ(run.out,
            "a:2-2: dead\n"
            "lockstep: gone: No such file or directory\n"
            "lockstep: wide: is UTF-16 or UTF-32; convert it with iconv -t UTF-8\n"
            "lockstep: huge: is too large; a file must be under 4 GiB\n"
            "lockstep: -: is too large; a file must be under 4 GiB\n"
            "lockstep: a.gz: is compressed; pipe it through zcat\n"
            "a:2-2: dead\n");
  expect_refusal("cat wide | lockstep run directives -", "-: is UTF-16");
}

TEST_F(RunDirectives, FilesOfEverySizeKeepTheirOrder) {
  std::string expected;
  for (std::size_t index = 0; index < 300; ++index) {
    // The first long file has too many records for a group's output, and the others too many bytes.
    const std::size_t count = index % 100 == 7 ? 60'000 + 200 * index : index;
    expected += write_dead_groups(fmt::format("t/{:03}", index), count);
  }
  const Finished run = shell("lockstep run directives t");
  EXPECT_TRUE(run.out == expected) << run.out.size() << " bytes, not " << expected.size();
}

TEST_F(RunDirectives, ReadsPipesOfAnyLength) {
  write_dead_groups("short", 1);
  EXPECT_EQ(shell("cat short | TMPDIR=gone lockstep run directives -").out, "-:2-2: dead\n");
  write_dead_groups("long", 80'000);
  EXPECT_EQ(shell("cat long | lockstep run directives /dev/stdin | sed -n '1p;$p'").out,
            "/dev/stdin:2-2: dead\n/dev/stdin:239999-239999: dead\n");
}

TEST_F(RunDirectives, PrintsMoreThanItsMemory) {
  const Finished run = shell(
      "name=$(printf %0250d 0); yes '#' | head -n 4000000 >$name; ulimit -d 1000000; "
      "lockstep run directives $name --format jsonl | wc -l");
  EXPECT_EQ(run.out, "4000000\n") << run.err;
}

TEST_F(RunDirectives, OddNamesStayText) {
  write_dead_groups("t/\x1b[2J\n\"\xFF", 1);
  EXPECT_EQ(shell("lockstep run directives t").out, "\"t/\\x1b[2J\\n\\\"\\xff\":2-2: dead\n");
  EXPECT_EQ(shell("lockstep run directives t --format jsonl").json_lines().at(0)["file"],
            "t/\x1b[2J\n\"\uFFFD");
}

TEST_F(RunDirectives, AFullDiskIsAnError) {
  write_dead_groups("a", 80'000);
  const Finished run = shell("lockstep run directives a >/dev/full");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.err, HasSubstr("No space left"));
}

}  // namespace
}  // namespace lockstep::tests
