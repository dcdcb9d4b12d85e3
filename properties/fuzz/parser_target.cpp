// libFuzzer's bytes are a file. LOCKSTEP_FUZZ_PARSER names its reader, which may only accept it or
// throw InputError.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <functional>
#include <map>

#include <lockstep/directives.hpp>
#include <lockstep/input_file.hpp>
#include <lockstep/scan.hpp>
#include <lockstep/similarity.hpp>
#include <lockstep/similarity_files.hpp>
#include <lockstep/trace_files.hpp>

#include "cli/commands.hpp"
#include "cli/macro_file.hpp"
#include "gpu/placement/profile.hpp"
#include "oracles/pins.hpp"
#include "oracles/saved_failure.hpp"
#include "reports/writers/gate_summary.hpp"
#include "reports/writers/timings.hpp"

namespace lockstep {
namespace {

using Parser = std::function<void(const std::string& path)>;

void require(bool holds) {
  if (!holds) {
    std::abort();
  }
}

Parser records_as(similarity::InputFormat format) {
  return [format](const std::string& path) {
    const similarity::Records records = read_records(path, format);
    require(std::ranges::is_sorted(records.strings.offsets) &&
            records.strings.offsets.back() == records.strings.bytes.size());
    require(records.names.count() == (records.has_names() ? records.strings.count() : 0));
  };
}

Parser events_as(trace::InputFormat format) {
  return [format](const std::string& path) {
    const trace::Recording recording = read_recording(path, format);
    require(recording.names.empty() ||
            std::ranges::all_of(recording.events, [&](const trace::FullEvent& event) {
              return event.entity < recording.names.size();
            }));
    require(suited_to(recording, {}).window_ns > 0);
  };
}

void use_run_file(const std::string& path) {
  const benches::Run run = benches::read_run(path);
  reports::Document document = reports::gate_summary(judge(run, run, {}), run.machine, run.machine);
  reports::add_timings(document, {run});
  require(!html(document).empty() && !markdown(document).empty());
}

void use_pattern(const std::string& path) {
  const std::vector<std::uint8_t> bytes = read_file(path);
  const scan::Pattern pattern(std::string(bytes.begin(), bytes.end()));
  Context host({.backend = Backend::host, .threads = 1});
  const auto text = std::span(bytes).first(std::min<std::size_t>(bytes.size(), 24));
  require(std::ranges::is_sorted(find(host, pattern, text), {}, &scan::Span::start));
}

// What the reader accepts, a table must take too.
void use_macros(const std::string& path) {
  std::vector<directives::Macro> macros = cli::read_macros(path);
  try {
    const directives::MacroTable table(std::move(macros));
  } catch (const InputError&) {
    require(false);
  }
}

Parser chosen_parser() {
  using enum similarity::InputFormat;
  const std::map<std::string, Parser> parsers{
      {"lines", records_as(lines)},
      {"fasta", records_as(fasta)},
      {"fastq", records_as(fastq)},
      {"json", records_as(json)},
      {"matrix",
       [](const std::string& path) {
         similarity::Costs(
             {.measure = similarity::Measure::local, .matrix = similarity::load_matrix(path)});
       }},
      {"macros", use_macros},
      {"pattern", use_pattern},
      {"spans", events_as(trace::InputFormat::json)},
      {"csv", events_as(trace::InputFormat::csv)},
      {"table", events_as(trace::InputFormat::tsv)},
      {"pins", oracles::read_pins},
      {"splits", placement::read_profiles},
      {"run", use_run_file},
      // A saved failure is also a line of a corpus.
      {"failure",
       [](const std::string& path) { oracles::read_failure(cli::shipped_workloads(), path); }}};
  const char* name = std::getenv("LOCKSTEP_FUZZ_PARSER");
  return parsers.at(name == nullptr ? "" : name);
}

}  // namespace
}  // namespace lockstep

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const lockstep::Parser parser = lockstep::chosen_parser();
  static const int file = memfd_create("input", 0);
  lockstep::require(ftruncate(file, 0) == 0 &&
                    pwrite(file, data, size, 0) == static_cast<ssize_t>(size));
  try {
    parser("/proc/self/fd/" + std::to_string(file));
  } catch (const lockstep::InputError& refusal) {
    lockstep::require(*refusal.what() != '\0');
  }
  return 0;
}
