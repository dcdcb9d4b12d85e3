#include <filesystem>

#include "properties/support/command.hpp"

namespace lockstep::tests {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

class RunSimilarity : public Command {
 protected:
  void SetUp() override {
    folder.write("q.txt", "kitten\nflaw\n");
    folder.write("c.txt", "sitting\nlawn\nkitten\n");
  }

  [[nodiscard]] std::string out(const std::string& arguments) const {
    const Finished run = shell("lockstep run similarity " + arguments);
    EXPECT_EQ(run.status, 0) << run.err;
    return run.out;
  }

  void expect_refused(const std::string& name, const std::string& bytes,
                      const std::string& cause) const {
    folder.write(name, bytes);
    expect_refusal("lockstep run similarity --utf8 q.txt " + name, name + ": " + cause);
  }
};

TEST_F(RunSimilarity, PrintsEachShapeForPeople) {
  EXPECT_EQ(out("q.txt c.txt"), "query\tsitting\tlawn\tkitten\nkitten\t3\t5\t0\nflaw\t7\t2\t6\n");
  EXPECT_EQ(out("q.txt"), "query\tkitten\tflaw\nkitten\t0\t6\nflaw\t6\t0\n");
  EXPECT_EQ(out("q.txt q.txt --pairs"),
            "query\tcandidate\tscore\nkitten\tkitten\t0\nflaw\tflaw\t0\n");
  EXPECT_EQ(out("q.txt c.txt --top 1"),
            "query\tcandidate\tscore\nkitten\tkitten\t0\nflaw\tlawn\t2\n");
  EXPECT_EQ(out("- --top 9 <q.txt"), "query\tcandidate\tscore\nkitten\tflaw\t6\nflaw\tkitten\t6\n");
}

TEST_F(RunSimilarity, JsonHasNamesAndIsTheSameOnEveryBackEnd) {
  folder.write("a.fa", ">x\"\xFF one\nHEAGAWGHEE\n>y\nPAWHEAE\n");
  for (const std::string backend : {"reference", "host", "emulator"}) {
    EXPECT_EQ(shell("lockstep run similarity a.fa --measure local --matrix blosum50 --gap-open 8 "
                    "--top 1 --format jsonl --backend " +
                    backend)
                  .json_lines()
                  .at(1),
              (Json{{"query", 1},
                    {"name", "y"},
                    {"scores", {28}},
                    {"candidates", {0}},
                    {"candidate_names", {"x\"\uFFFD"}},
                    {"backend", backend}}));
  }
}

TEST_F(RunSimilarity, TabsAndEscapesInLabelsStayText) {
  folder.write("odd.txt", "a\tb\x1b[2J\n\n");
  EXPECT_EQ(out("odd.txt odd.txt --pairs"),
            "query\tcandidate\tscore\n\"a\\tb\\x1b[2J\"\t\"a\\tb\\x1b[2J\"\t0\n\"\"\t\"\"\t0\n");
}

TEST_F(RunSimilarity, AFileAsPeopleSaveItGivesTheCleanFilesScores) {
  const std::vector<std::pair<std::string, std::string>> files{
      {"a.txt",
       "\xEF\xBB\xBF"
       "ACGT\r\n\r\nGG"},
      {"a.json", "\xEF\xBB\xBF[\"ACGT\", \"\",\r\n \"\\u0047G\"]"},
      {"a.fasta", ">a\nACGT\n>b\n>c\nGG\n"},
      {"a.FA", "\xEF\xBB\xBF\r\n;note\r\n>a x\r\nAC \r\n\r\nG T\r\n> b\r\n\r\n>c\r\nGG"},
      {"a.fq", "@a\nACGT\n+\n@III\n@b\n\n+\n\n@c\nGG\n+c\n+I"},
      {"a.fastq", "@a\r\nAC\r\nGT\r\n+\r\nII\r\n@I\r\n\r\n@b\r\n+\r\n@c\r\nGG\r\n+\r\nII\r\n\r\n"}};
  for (const auto& [name, bytes] : files) {
    folder.write(name, bytes);
    const Finished run =
        shell("F=" + name + "; gzip -k $F; lockstep run similarity --format jsonl $F $F.gz");
    ASSERT_EQ(run.json_lines().size(), 3) << name << run.err;
    EXPECT_EQ(run.json_lines()[0]["scores"], (Json{0, 4, 3})) << name;
  }
}

TEST_F(RunSimilarity, BlankLinesAndEmptyFilesGetAWarning) {
  EXPECT_THAT(shell(R"(printf 'a\n \n\n' | lockstep run similarity -)").err,
              HasSubstr("-: warning: line 2 is blank"));
  EXPECT_EQ(shell("lockstep run similarity -").err, "lockstep: -: warning: has no strings\n");
  EXPECT_EQ(shell("echo a | lockstep run similarity -").err, "");
}

TEST_F(RunSimilarity, ABrokenFileIsNamedWithItsCause) {
  expect_refused("a.txt", "ok\ncaf\xE9\n", "line 2: invalid UTF-8 at byte offset 3");
  expect_refused("a.txt", ">a\nACGT\n",
                 "it starts with '>'; say what it is with --input-format fasta");
  expect_refused("a.txt", "\n>a\nACGT\n", "it starts with '>'");
  expect_refused("a.txt", "@a\nAC\n+\nII\n", "it starts with '@'");
  expect_refused("a.fa", ">a\rACGT\r>b\rACGA\r\n", "its lines end in CR alone");
  expect_refused("a.fa", ">a\rACGT\r\n>b\nACGA\n", "line 1: there is a CR inside a header");
  expect_refusal("printf '\\377' | lockstep run similarity - --utf8 --top 1",
                 "line 1: invalid UTF-8");
  expect_refused("a.txt", "one\rtwo\r", "its lines end in CR alone");
  expect_refused("a.txt",
                 "\xFF\xFE"
                 "a\0"s,
                 "is UTF-16 or UTF-32");
  expect_refused("a.fa", ">a\nAC\n>b\nA\xFF\n", "record 2 (b): invalid UTF-8");
  expect_refused("a.fa", "ACGT\n>a\nAC\n", "line 1: FASTA must start with a header");
  expect_refused("a.fa", ">a\nAC\n>b", "line 3: the file is cut off in a header");
  expect_refused("a.fa", ">a\nAC>b\nGT\n", "line 2: there is a '>' inside a sequence");
  expect_refused("a.fa", ">a\nAC\0\0\0"s, "line 2: there is a '\\x00' inside a sequence");
  expect_refused("a.fq", "@a\nACGT\n", "line 2: the file is cut off inside a record");
  expect_refused("a.fq", "@a\nACGT\n+\nII", "line 4: the file is cut off inside a record");
  expect_refused("a.fq", "@a\nACGT\n+\nIIIII\n", "line 4: the qualities do not match");
  expect_refused("a.fq", "@a\nAC\n+\nII\njunk\n", "line 5: a FASTQ record must start with '@'");
  expect_refused("a.json", "[\"a\", 1]", "element 1 of the array is number");
  expect_refused("a.json", "[\"a\"", "parse error at line 1");
  expect_refused("a.json", std::string(200'000, '[') + std::string(200'000, ']'),
                 "element 0 of the array is array");
  expect_refused("a.fa.gz", ">a\nAC\n", "it is named .gz, but is not gzip data");
  expect_refused("a.fa.zst", "", "of compressed files, only gzip is read");
  expect_refusal("seq 9999 | gzip | head -c -9 >b.gz; lockstep run similarity b.gz",
                 "b.gz: the gzip data is cut off");
  expect_refusal("(seq 99 | gzip | head -c -8; echo 12345678) >b.gz; lockstep run similarity b.gz",
                 "b.gz: the gzip data is damaged");
  expect_refusal("lockstep run similarity gone", "gone: No such file");
  expect_refusal("lockstep run similarity .", ".: Is a directory");
}

TEST_F(RunSimilarity, TakesAMatrixFileAndNamesABrokenOne) {
  const std::string command = "lockstep run similarity --measure global --matrix m q.txt";
  folder.write("m", "\xEF\xBB\xBF# note\r\n\tk\tx\r\nX\t0\t+1\r\nK\t7\t0\r\n");
  EXPECT_EQ(shell(command + " --format jsonl").json_lines().at(0)["scores"][0], 12);
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "the matrix is empty"},
           {"A C\nA 1 0\n", "the matrix has no row for \"C\""},
           {"A C\nA 1 0\nC 1", "line 3: there are 1 scores for 2 columns"},
           {"A\nA 1.5", "line 2: \"1.5\" is not a whole number"},
           {"A\nA 128", "line 2: \"128\" is not"},
           {"A a\n", "line 1: \"a\" heads two columns"},
           {"A\nC 1", "line 2: \"C\" heads no column"},
           {"A\nA 1\nA 1", "line 3: \"A\" starts two rows"}}) {
    folder.write("m", text);
    expect_refusal(command, "m: " + cause);
  }
  expect_refusal("lockstep run similarity --measure local --matrix BLOSUM63 q.txt",
                 "none of the matrices BLOSUM45");
}

TEST_F(RunSimilarity, WrongUsageNamesItsCause) {
  expect_refusal("lockstep run similarity q.txt c.txt --pairs", "2 queries and 3 candidates");
  expect_refusal("lockstep run similarity q.txt --pairs", "--pairs needs a file of candidates");
  expect_refusal("lockstep run similarity q.txt --top 0", "at least 1");
  expect_refusal("lockstep run similarity q.txt --gap-open -1",
                 "-1 is not a whole number from 0 to 127");
  expect_refusal("lockstep run similarity q.txt --measure local", "need a matrix");
  expect_refusal("lockstep run similarity - -", "only once");
}

TEST_F(RunSimilarity, ALongRowIsPrintedWhole) {
  const Finished run = shell("seq 70000 >c; echo 7 >q; lockstep run similarity q c --format jsonl");
  const Json scores = run.json_lines().at(0)["scores"];
  ASSERT_EQ(scores.size(), 70'000);
  EXPECT_EQ((Json{scores[6], scores[32'767], scores[32'768], scores[65'535]}), (Json{0, 4, 4, 5}));
  EXPECT_EQ(out("q c | cut -f 1,2,32769-32770,70001-"),
            "query\t1\t32768\t32769\t70000\n7\t1\t4\t4\t4\n");
}

TEST_F(RunSimilarity, PartsOfAMatrixKeepTheirQueries) {
  EXPECT_EQ(
      shell("seq 2200 | lockstep run similarity - | cut -f 1,2,2201 | sed -n '1,2p;2201,$p'").out,
      "query\t1\t2200\n1\t0\t4\n2200\t4\t0\n");
  expect_refusal("(seq 2200; printf '\\377') | lockstep run similarity - --utf8",
                 "line 2201: invalid UTF-8");
}

TEST_F(RunSimilarity, LinesMayCrossTheReadersBuffers) {
  folder.write("long.fa",
               ">a\n" + std::string(600'000, 'A') + "\r\n>b\r\n" + std::string(262'000, 'C'));
  EXPECT_EQ(out("q.txt long.fa"), "query\ta\tb\nkitten\t600000\t262000\nflaw\t600000\t262000\n");
}

TEST_F(RunSimilarity, OnlyAResultThatMustBeHeldWholeCanBeTooLargeForMemory) {
  const Finished run = shell("seq 3000000 >many; lockstep run similarity many --top 3000000");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.err, HasSubstr("too large for memory; use a smaller --top"));
  EXPECT_EQ(shell("lockstep run similarity many | head -2 | cut -f 1,11").out, "query\t10\n1\t1\n");
  // The matrix would take 1.4 GB.
  EXPECT_EQ(
      shell("seq 120 >few; ulimit -d 1000000; lockstep run similarity few many --top 1 | tail -1")
          .out,
      "120\t120\t0\n");
}

TEST_F(RunSimilarity, ReadsAgainstAGenomeTakeLittleMemory) {
  folder.write("genome", std::string(8'000'000, 'A') + "CGTC");
  const Finished run = shell(
      "yes GGCGTC | head -40 >reads; ulimit -d 600000; lockstep run similarity reads genome "
      "--measure local --match 2 --mismatch 3 | tail -1");
  EXPECT_EQ(run.out, "GGCGTC\t8\n") << run.err;
}

TEST_F(RunSimilarity, FindsARealProteinInAGzippedDatabase) {
  const std::string data = "/usr/share/doc/mmseqs2/example-data/";
  if (!std::filesystem::exists(data + "DB.fasta.gz")) {
    GTEST_SKIP() << data << " of mmseqs2-examples is not installed";
  }
  const Json hits =
      shell("zcat " + data + "DB.fasta.gz | head -2 >one.fa; lockstep run similarity one.fa " +
            data + "DB.fasta.gz --measure local --matrix BLOSUM62 --top 10 --format jsonl")
          .json_lines()
          .at(0);
  EXPECT_EQ(hits["candidate_names"][0], hits["name"]);
  EXPECT_EQ(hits["scores"].size(), 10);
}

TEST_F(RunSimilarity, ScoresThatCouldOverflowAreRefusedBeforeAnyRow) {
  const Finished run = shell(
      "head -c 8000000 /dev/zero | tr '\\0' a >long; (echo a; echo b; cat long) >queries; "
      "lockstep run similarity queries long --gap-open 127 --gap-extend 127 --mismatch 127");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, testing::HasSubstr("could have a score beyond"));
  EXPECT_EQ(run.out, "");
}

}  // namespace
}  // namespace lockstep::tests
