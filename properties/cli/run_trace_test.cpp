#include <fmt/core.h>

#include <lockstep/trace_files.hpp>

#include "properties/support/command.hpp"

namespace lockstep::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using trace::FullEvent;

class RunTrace : public Command {
 protected:
  [[nodiscard]] trace::Recording read(const std::string& name, const std::string& text) const {
    folder.write(name, text);
    return trace::read_recording(folder.path() / name);
  }

  void expect_bad(const std::string& name, const std::string& text,
                  const std::string& cause) const {
    folder.write(name, text);
    expect_refusal("lockstep run trace " + name, name + ": " + cause);
  }

  // A row a minute for each of two services. One is slow at 01:00, and the other silent from 00:30.
  void write_two_hours() const {
    std::string text = "service,timestamp,latency_ms\n";
    for (int minute = 0; minute < 120; ++minute) {
      const std::string time = fmt::format("2024-03-01T{:02}:{:02}:07Z", minute / 60, minute % 60);
      text += fmt::format("web\x1B,{},{}\n", time, minute == 60 ? 900 : 50 + minute % 3);
      text += minute >= 30 && minute < 45 ? "" : fmt::format("db,{},4\n", time);
    }
    folder.write("day.csv", text);
  }
};

TEST_F(RunTrace, PrintsEpisodesAndSilencesByNameAndClock) {
  write_two_hours();
  const Finished run = shell("lockstep run trace day.csv");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out,
              HasSubstr("225 events, 2 entities, 120 windows of 1m (chosen to suit the data)"));
  EXPECT_THAT(
      run.out,
      HasSubstr(
          "2024-03-01 00:30:00 to 2024-03-01 00:45:00  db  silence\n  2024-03-01 01:00:00 to"));
  EXPECT_THAT(run.out, HasSubstr(R"("web\x1b"  slew_shock_recovery)"));
}

TEST_F(RunTrace, EveryBackEndAndWayInGivesOneChain) {
  write_two_hours();
  const auto lines = shell(
                         "t() { lockstep run trace --format jsonl \"$@\"; }; t day.csv; t day.csv "
                         "--backend reference;"
                         "t day.csv --backend emulator --window 60s; gzip <day.csv | t - "
                         "--entities 2 --windows 120;"
                         "t day.csv --window 2m")
                         .json_lines();
  ASSERT_EQ(lines.size(), 5);
  for (const Json& line : std::span(lines).first(4)) {
    EXPECT_EQ(line["links"], lines[0]["links"]);
  }
  EXPECT_EQ(lines[0]["links"].size(), 12);
  EXPECT_EQ(lines[0]["episodes"][0]["entity"], 1);
  EXPECT_EQ(lines[0]["episodes"][0]["start"], 60);
  EXPECT_EQ(lines[4]["episodes"][0]["start"], 30);
}

TEST_F(RunTrace, TheWindowSuitsASparserServiceButNotARareOneOrAStrayRow) {
  constexpr std::uint64_t second = 1'000'000'000;
  const auto window_of = [](std::initializer_list<std::uint64_t> periods) {
    trace::Recording recording;
    for (std::uint32_t entity = 0; const std::uint64_t period : periods) {
      for (std::uint64_t time = 0; time < 20'000; time += period) {
        recording.events.push_back({.ts_ns = time * second, .entity = entity});
      }
      ++entity;
    }
    return suited_to(recording, {}).window_ns / second;
  };
  EXPECT_EQ(window_of({1, 15}), 15);
  EXPECT_EQ(window_of({1, 300}), 1);
  EXPECT_EQ(window_of({300}), 300);

  trace::Recording one_each;
  for (std::uint32_t entity = 0; entity < 1440; ++entity) {
    one_each.events.push_back({.ts_ns = 60 * second * entity, .entity = entity});
  }
  EXPECT_EQ(suited_to(one_each, {}).window_ns, 30 * second);

  write_two_hours();
  expect_refusal("(cat day.csv; echo db,1970-01-01,4) | lockstep run trace -",
                 "run from 1970-01-01 00:00:00 to 2024-03-01 01:59:07");
  const auto padded = shell("lockstep run trace day.csv --windows 999 --format jsonl").json_lines();
  EXPECT_EQ(padded.at(0)["silences"].size(), 1) << "the end of a recording is no silence";
}

TEST_F(RunTrace, CsvIsReadAsSpreadsheetsSaveIt) {
  const auto recording =
      read("a.CSV",
           "\xEF\xBB\xBF"
           "Note,ERROR,Value, Entity ,TimeStamp\r\n"
           "\"a,\r\nb\",True,45.868,10,1970-01-02 00:00:01.5\r\n\r\n"
           ",,1e1,9,1970-01-02T01:00+01:00\r"
           ",0,0,9,1970-01-01T23:30:00.000000001-0030\n,,,,\n,503,1,9,1970-01-03");
  constexpr std::uint64_t day = 86'400'000'000'000;
  EXPECT_THAT(
      recording.events,
      ElementsAre(
          FullEvent{.ts_ns = day + 1'500'000'000, .entity = 10, .latency_us = 45868, .error = 1},
          FullEvent{.ts_ns = day, .entity = 9, .latency_us = 10000},
          FullEvent{.ts_ns = day + 1, .entity = 9},
          FullEvent{.ts_ns = 2 * day, .entity = 9, .latency_us = 1000, .error = 1}));
  EXPECT_THAT(read("b.csv", "# a, note\nts_ns\tlatency_us\tentity\n1\t1\tb\n1\t1\t10\n").names,
              ElementsAre("10", "b"));
}

TEST_F(RunTrace, OtlpAndJaegerGiveTheSameEvents) {
  const auto otlp = read("otlp.json", R"({"resourceSpans": [{"scopeSpans": [{"spans": [
      {"spanId": "00000000000000Ab", "parentSpanId": "01", "name": "get", "status": {"code": 2},
       "startTimeUnixNano": 1711138246968001000, "endTimeUnixNano": "1711138246968008999", "attributes": [{"spans": [{}]}]}]}],
      "resource": {"attributes": [{"key": "service.name", "value": {"stringValue": "web"}}]}}]}
    {"resourceSpans": [{"scopeSpans": [{"spans": [{"spanId": "01", "startTimeUnixNano": "5000", "endTimeUnixNano": 6000}]}]}]})");
  const auto jaeger = read("jaeger", R"({"data": [{"spans": [
      {"spanID": "ab", "operationName": "get", "startTime": 1711138246968001, "duration": 7, "processID": "p1",
       "references": [{"refType": "FOLLOWS_FROM", "spanID": "9"}, {"refType": "CHILD_OF", "spanID": "1"}],
       "tags": [{"key": "error", "value": "true"}]}], "processes": {"p1": {"serviceName": "web"}}}]}
    {"spans": [{"spanID": "1", "startTime": 5, "duration": 1, "processID": "p1"}]})");
  EXPECT_THAT(otlp.events, ElementsAre(FullEvent{5000, 0, 0, 1, 0, 1},
                                       FullEvent{1711138246968001000, 1, 1, 0xAB, 1, 7, 0, 1}));
  EXPECT_THAT(otlp.names, ElementsAre("unknown_service", "web"));
  EXPECT_EQ(jaeger.events, otlp.events);
  EXPECT_EQ(jaeger.names, otlp.names);
}

TEST_F(RunTrace, ATableKeepsItsEmptyRowsAndColumns) {
  const auto table =
      read("t.tsv", "# a note\n\"1.0019\"\t-1\tnan\r\nnan\t1e9\tnan\t\rnan\tnan\tnan\n");
  EXPECT_THAT(table.events,
              ElementsAre(FullEvent{0, 0, 0, 0, 0, 1001, 200}, FullEvent{0, 1, 0, 1, 0, 0, 200},
                          FullEvent{1'000'000'000, 1, 0, 65537, 0, 32'767'000, 200}));
  EXPECT_THAT(shell("lockstep run trace t.tsv").out, HasSubstr("3 entities, 3 windows of 1s from"));
}

TEST_F(RunTrace, ABadRowOrSpanIsNamed) {
  expect_bad("a.csv", "ts_ns,value\n1,2\n\n3,-1\n", R"(line 4: value is "-1")");
  expect_bad("a.csv", "timestamp,value\n2023-02-29 10:00,2\n", "line 2: timestamp is");
  expect_bad("a.csv", "timestamp,value\n01/02/2024 10:00,2\n", "line 2: timestamp is");
  expect_bad("a.csv", "timestamp,value\n2024-03-01T10:0-:00+01:01,2\n", "line 2: timestamp is");
  expect_bad("a.csv", "ts_ns,value\n1,2,5\n", "line 2: it has 3 fields");
  expect_bad("a.csv", "ts_ns,value\n1,\"2\n", "a quote");
  expect_bad("a.csv", "time,value\n",
             R"(line 1: the header "time,value" has no column ts_ns or timestamp)");
  expect_bad("a.csv", "ts_ns;value\n1;2,5\n", R"(line 2: value is "2,5")");
  expect_bad("a.csv", "ts_ns,value,latency_us\n",
             "line 1: the header has both value and latency_us");
  expect_bad("a.csv", "ts_ns,value\n", "it has no events");
  expect_bad("a.tsv", "1\t2\n3\n", "line 2: it has 1 columns");
  expect_bad("a.tsv", "1\t2,5\n", "line 1: column 2 is");
  expect_bad("a.tsv", "1\t2\n#N/A\t2\n", "line 2: column 1 is");
  expect_bad("a.json", R"({"spans": [{"spanID": "c", "startTime": 1, "duration": -1}]})",
             R"(span 1, "c": its duration is negative)");
  expect_bad("a.json", R"({"spans": [{"spanID": "c"}]})", R"(span 1, "c": it has no start time)");
  expect_bad("a.json", R"({"spans": [{"startTime": 1, "duration": 5000000000}]})",
             "span 1: it lasts longer");
  expect_bad("a.json", R"({"spans": [{"startTime": 1})", "parse error");
  expect_bad("a.json", R"({"name": 1})", "it has no resourceSpans");
}

TEST_F(RunTrace, ABadOptionOrAHugeGridIsRefusedAndOtherFilesStillRun) {
  write_two_hours();
  expect_refusal("lockstep run trace day.csv --window 5", "not a positive duration with a unit");
  expect_refusal("lockstep run trace day.csv --windows 0", "at least 1");
  expect_refusal(
      "lockstep run trace day.csv --windows 60",
      "at 2024-03-01 01:00:07.000000000 lies outside the grid, which ends at 2024-03-01 01:00:00");
  expect_refusal("lockstep run trace day.csv --entities 1000000 --window 10us", "is too large");
  const Finished run = shell("lockstep run trace gone.csv day.csv");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.out, HasSubstr("final link"));
}

}  // namespace
}  // namespace lockstep::tests
