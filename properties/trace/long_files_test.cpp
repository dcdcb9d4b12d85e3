// Files of many blocks, which are read side by side.
#include <fmt/core.h>

#include <lockstep/trace_files.hpp>

#include "properties/support/command.hpp"
#include "properties/support/on_backend.hpp"

namespace lockstep::tests {
namespace {

class LongTraceFile : public Command {
 protected:
  static constexpr std::uint32_t count = 12'000;

  [[nodiscard]] trace::Recording read(const std::string& name, const std::string& text) const {
    folder.write(name, text);
    return trace::read_recording(folder.path() / name);
  }

  void expect_fault(const std::string& name, const std::string& text,
                    const std::string& cause) const {
    EXPECT_THAT([&] { return read(name, text); }, throws<InputError>(name + ": " + cause));
  }

  template <class Make>
  static std::string joined(std::uint32_t first, std::uint32_t end, const char* between,
                            const Make& make) {
    std::string text;
    for (std::uint32_t index = first; index < end; ++index) {
      text.append(index == first ? "" : between).append(make(index));
    }
    return text;
  }

  // Its strings hold brackets and quotes, which a cut must not take for structure.
  static std::string span(std::uint32_t index) {
    return fmt::format(
        R"({{"startTime":{},"operationName":"{}","processID":"p{}","logs":[{{"a":"}}]\\"}},"\"],"]}})",
        index + 1, index < count / 2 ? "put" : "get", index % 2);
  }
};

TEST_F(LongTraceFile, CsvRowsMaySpanLinesAndNamesMayComeLate) {
  const std::string text = "# 5\" of rain\nnote,ts_ns,latency_us,service\r\n" +
                           joined(0, count, "\r\n", [](std::uint32_t index) {
                             return fmt::format("\"a \"\"long\"\",\r\n\n{:20}\", {} ,7,s{}", "",
                                                index, 9 - index * 10 / count);
                           });
  std::vector<trace::FullEvent> events(count);
  for (std::uint32_t index = 0; index < count; ++index) {
    events[index] = {.ts_ns = index, .entity = 9 - index * 10 / count, .latency_us = 7};
  }
  EXPECT_EQ(read("a.csv", text).events, events);
  expect_fault("a.csv", text + "\n,x,1,s\n" + text, fmt::format("line {}: ts_ns", 3 * count + 3));
  expect_fault("a.csv", text + "\n5\",1,1,s\n" + text,
               fmt::format("line {}: a quote", 3 * count + 3));
}

TEST_F(LongTraceFile, ATablesRowsAreCountedThroughout) {
  const std::string text =
      joined(0, count, "\n# a note of some length, between two rows\r",
             [](std::uint32_t index) { return fmt::format("nan\t{}", index); });
  const trace::Recording table = read("a.tsv", text);
  EXPECT_EQ(table.windows, count);
  EXPECT_EQ(table.events.back(),
            (trace::FullEvent{11'999'000'000'000, 1, 0, 65536 * 11'999 + 1, 0, 11'999'000, 200}));
  expect_fault("a.tsv", text + "\n1", fmt::format("line {}: it has 1 columns", 2 * count));
}

TEST_F(LongTraceFile, ATracesProcessesNameItsSpansFromAnyDistance) {
  const auto trace_of = [](std::uint32_t first, std::uint32_t end, const char* service) {
    return fmt::format(R"({{"processes":{{"p0":{{"serviceName":"a"}}}},"sp\u0061ns":[{}],)"
                       R"("processes":{{"p1":{{"serviceName":"{}"}}}}}})",
                       joined(first, end, ",\n", span), service);
  };
  const std::string text = fmt::format(
      R"({{"data":[{},{}]}} {})", trace_of(0, 5000, "c"),
      joined(1000, 1400, ",",
             [&](std::uint32_t index) { return trace_of(5 * index, 5 * index + 5, "b"); }),
      trace_of(7000, count, "c"));
  std::vector<trace::FullEvent> events;
  for (std::uint32_t index = 0; index < count; ++index) {
    const std::uint32_t second = index >= 5000 && index < 7000 ? 1 : 2;
    events.push_back({(index + 1) * 1000ULL, index % 2 * second, index < count / 2 ? 1U : 0U});
  }
  const trace::Recording recording = read("a.json", text);
  EXPECT_THAT(recording.names, testing::ElementsAre("a", "b", "c"));
  EXPECT_EQ(recording.events, events);
}

TEST_F(LongTraceFile, AFaultInJsonIsPlacedInTheWholeDocument) {
  const std::string start = "{\"spans\":[\n";
  const std::string line = joined(0, count, ",", span);
  expect_fault("a.json", start + line + ",]}",
               fmt::format("parse error at line 2, column {}:", line.size() + 2));
  expect_fault("a.json", start + line + "]}\n" + start + joined(0, count, ",\n", span) + ",\n ",
               fmt::format("document 2: parse error at line {}, column 2:", count + 2));
  expect_fault("a.json", start + line + R"(,{"spanID":"c"},)" + line + "]}",
               fmt::format(R"(span {}, "c": it has no start time)", count + 1));
}

TEST_F(LongTraceFile, SmallFilesAreReportedInOrderAsIfAlone) {
  const Finished run = shell(R"(
    for n in $(seq 30); do (echo ts_ns,value; seq -f "%.0f000000000,$n" $n) >$n.csv; done
    echo ts_ns,value >7.csv; gzip 9.csv; seq -f %.0f000000000,1 80000 >>20.csv
    for file in *.csv*; do lockstep run trace $file; done >alone 2>&1
    lockstep run trace *.csv* >together; grep -v '^lockstep:' alone | cmp - together; grep -c link together)");
  EXPECT_EQ(run.out, "29\n");
  EXPECT_EQ(run.err, "lockstep: 7.csv: it has no events\n");
}

}  // namespace
}  // namespace lockstep::tests
