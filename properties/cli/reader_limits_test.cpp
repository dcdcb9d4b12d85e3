// Every reader refuses, by name, what it should not hold.
#include "properties/support/command.hpp"

namespace lockstep::tests {
namespace {

class ReaderLimit : public Command {
 protected:
  // With 512 MiB of memory, an eighth of which is soon reached. Each thread's own arena
  // would use up that address space on a machine with many cores.
  void expect_limit(const std::string& line, const std::string& cause) const {
    expect_refusal(
        "ulimit -v 524288; export MALLOC_ARENA_MAX=1; lockstep=\"timeout 60 lockstep\"; " + line,
        cause);
  }
};

TEST_F(ReaderLimit, AFileThatIsLoadedWhole) {
  for (const std::string command : {"replay", "report", "gate /dev/zero",
                                    "check encoding --backend host --workers 0 --input"}) {
    expect_limit("$lockstep " + command + " /dev/zero",
                 "/dev/zero: the file is over the limit of 64 MiB, 1/8 of memory");
  }
  expect_limit("mkdir -p k/scan; truncate -s 9G k/scan/a.jsonl; $lockstep pin scan --corpus k",
               "a.jsonl: the file is over the limit of 64 MiB");
}

TEST_F(ReaderLimit, Json) {
  expect_limit("yes [ | head -c 40M | $lockstep report -",
               "-: the JSON is nested more than 64 deep");
  expect_limit("(echo [; yes {}, | head -c 40M) | $lockstep report -",
               "at 64 bytes a value, is over");
  folder.write("a", R"({"a": "\\", "b": "\")" + std::string(100, '[') + "\"}");
  expect_refusal("lockstep report a", "a: this is not a run file");
  expect_refusal("echo {} | iconv -t UTF-16 | lockstep report -", "-: is UTF-16");
}

TEST_F(ReaderLimit, Strings) {
  const std::string run = "$lockstep run similarity ";
  expect_limit("yes ACGTACGTA | " + run + "-", "-: its text is over the limit of 64 MiB");
  expect_limit("yes ACGTACGTA | gzip -1 | " + run + "-", "-: its text is over the limit of 64 MiB");
  expect_limit("echo ACGT >a; truncate -s 9G a; " + run + "a", "a: the file is over the limit");
  expect_limit("yes '' | head -c 60M | " + run + "-", "its index, at 8 bytes a string, is over");
  expect_limit("yes [ | head -c 60M | " + run + "--input-format json -",
               "element 0 of the array is array");
  expect_limit("yes '#' | " + run + "a --measure local --matrix -", "over the limit of 1 MiB");
}

TEST_F(ReaderLimit, TextThatStartsWithANul) {
  for (const std::string command : {"similarity", "trace", "directives /dev/null --macros"}) {
    expect_limit("$lockstep run " + command + " /dev/zero", "/dev/zero: it has a NUL at its start");
    expect_refusal("echo abc | iconv -t UTF-16LE | lockstep run " + command + " -", "UTF-16");
  }
}

TEST_F(ReaderLimit, Macros) {
  expect_refusal("yes '#define A' | timeout 60 lockstep run directives /dev/null --macros -",
                 "-: its text is over the limit of 64 MiB");
}

TEST_F(ReaderLimit, Events) {
  for (const std::string endless :
       {"yes ''", "yes | tr -d '\\n'", "echo ts_ns,value; echo '\"'; yes", "yes {}",
        R"(echo '{"spans": [{"a": ['; yes '"aaaaaaaaaaaaaaaa",')"}) {
    expect_limit("(" + endless + ") | $lockstep run trace -",
                 "-: a stretch of text with no whole event is over the limit of 16 MiB");
  }
  expect_limit("(echo ts_ns,value; yes 1,1) | $lockstep run trace -",
               "the list of its events is over");
  expect_limit("(echo ts_ns,value,service; seq -f 1,1,%0999.0f inf) | $lockstep run trace -",
               "the list of its names is over");
}

TEST_F(ReaderLimit, LinesThatEndInCrAreNotOneStretch) {
  const Finished run = shell(
      "(echo ts_ns,value,note; seq -f %.0f,1,$(printf %01000d 0) 20000) | tr '\\n' '\\r' |"
      "lockstep run trace -");
  EXPECT_THAT(run.out, testing::HasSubstr("20000 events")) << run.err;
}

TEST_F(ReaderLimit, ALineThatNeverEnds) {
  expect_limit(
      "$lockstep run scan --backend host --chunk-size 1000000 x /dev/zero",
      "/dev/zero: a line, or a match that is still undecided, is over the limit of 16 MiB");
}

TEST_F(ReaderLimit, ALongLineOfAFileUnderAPatternWithBrackets) {
  expect_limit(
      R"(head -c 20000000 /dev/zero >line; $lockstep run scan --backend host -c '\B' line)",
      "line: a line, or a match that is still undecided, is over the limit of 16 MiB");
}

}  // namespace
}  // namespace lockstep::tests
