// Each command takes parsed options and returns the exit status.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <lockstep/backend.hpp>
#include <lockstep/directives_types.hpp>
#include <lockstep/similarity_files.hpp>
#include <lockstep/trace_files.hpp>

namespace lockstep {
class Context;
class Registry;
}  // namespace lockstep

namespace lockstep::cli {

enum class Status : std::uint8_t { passed = 0, mismatch = 1, bad_input = 2, could_not_run = 3 };

// "lockstep: MESSAGE" on standard error.
void complain(std::string_view message);
// The same for each of the context's notices that the program has not yet shown.
void show_notices(Context& context);

struct Selection {
  // Throws InputError if it is not laid out as a corpus.
  [[nodiscard]] std::filesystem::path corpus() const;

  std::vector<std::string> workloads;  // none is all
  std::optional<std::filesystem::path> given_corpus;
};

Status list(const Registry& registry);

// How cases are run.
struct RunOptions {
  std::vector<Backend> backends;         // none is every one present
  std::optional<std::uint64_t> workers;  // 0 is this process
  std::optional<std::uint64_t> timeout_seconds;
  std::filesystem::path failures = "lockstep-failures";
};

struct Shard {
  std::uint64_t number = 1, count = 1;
};

struct CheckOptions {
  Selection selection;
  RunOptions run;
  std::vector<Backend> required;
  std::uint64_t seed = 1;
  std::uint64_t cases = 100;
  std::vector<std::string> inputs;
  Shard shard;
  std::optional<std::filesystem::path> out, junit;
};
Status check(const Registry& registry, const CheckOptions& options);

struct FuzzOptions {
  Selection selection;
  RunOptions run;
  std::optional<std::uint64_t> seed;
  std::uint64_t seconds = 60;
};
Status fuzz(const Registry& registry, const FuzzOptions& options);

struct ReplayOptions {
  std::filesystem::path file;
  RunOptions run;
  std::optional<Backend> backend;
  std::uint64_t repeat = 1;
};
Status replay(const Registry& registry, const ReplayOptions& options);

struct PinOptions {
  Selection selection;
  bool update = false;
  bool large = false;
};
Status pin(const Registry& registry, const PinOptions& options);

struct BenchOptions {
  Selection selection;
  std::vector<Backend> backends;
  std::string filter;
  bool quick = false;
  std::optional<std::uint64_t> processes{};
  std::uint64_t timeout_seconds = 600;
  std::optional<std::filesystem::path> out{};
};
Status bench(const Registry& registry, const BenchOptions& options);

struct TuneOptions {
  std::vector<std::string> workloads;
  std::string filter;
  bool compare = false;
  std::optional<std::filesystem::path> out;
  Backend device = Backend::cuda;  // tests name the emulator
};
Status tune(const Registry& registry, const TuneOptions& options);

struct GateOptions {
  std::filesystem::path baseline, run;
  double threshold_percent = 5;
  std::vector<std::string> accepted;
  bool strict = false;
};
Status gate(const GateOptions& options);

struct ReportOptions {
  std::vector<std::string> runs;
  std::optional<std::filesystem::path> out;  // none is Markdown on standard output
};
Status report(const ReportOptions& options);

enum class Format : std::uint8_t { text, jsonl };

constexpr std::string_view name(Format format) { return format == Format::text ? "text" : "jsonl"; }

struct RunDirectivesOptions {
  std::vector<std::string> paths;
  std::optional<std::string> macro_file;
  std::vector<directives::Macro> macros;  // -D and -U, in order
  bool closed = false;
  Backend backend = Backend::automatic;
  Format format = Format::text;
};
Status run_directives(const RunDirectivesOptions& options);

struct RunEncodingOptions {
  std::vector<std::string> paths;
  Backend backend = Backend::automatic;
  Format format = Format::text;
  bool histogram = false;
};
Status run_encoding(const RunEncodingOptions& options);

struct RunSimilarityOptions {
  std::string queries;
  std::optional<std::string> candidates;  // none is the queries again
  std::optional<similarity::InputFormat> input_format;
  similarity::Scoring scoring;
  std::optional<std::string> matrix;
  bool pairs = false;
  std::optional<std::uint64_t> top;
  Backend backend = Backend::automatic;
  Format format = Format::text;
};
Status run_similarity(const RunSimilarityOptions& options);

struct RunScanOptions {
  std::string pattern;
  std::vector<std::string> paths;
  Backend backend = Backend::automatic;
  Format format = Format::text;
  bool count = false;
  std::optional<std::uint64_t> max_count, chunk_bytes;
  std::optional<unsigned> host_share;
};
Status run_scan(const RunScanOptions& options);

enum class TraceContract : std::uint8_t { lockstep, dsfb };

constexpr std::string_view name(TraceContract contract) {
  return contract == TraceContract::lockstep ? "lockstep-1" : "dsfb-0.1";
}

struct RunTraceOptions {
  std::vector<std::string> paths;
  std::optional<trace::InputFormat> input_format;
  TraceContract contract = TraceContract::lockstep;
  trace::Profile profile = trace::Profile::d64;
  trace::DigestMode digest = trace::DigestMode::tree;
  trace::Form form = trace::Form::binary;
  std::optional<std::string> window;
  std::optional<std::uint64_t> entities, windows;
  Backend backend = Backend::automatic;
  Format format = Format::text;
};
Status run_trace(const RunTraceOptions& options);

// The shipped workloads and their peers.
const Registry& shipped_workloads();

// The whole program, for these workloads. They are made only if the command needs them.
int run_program(const Registry& (*workloads)(), int argc, char** argv);

}  // namespace lockstep::cli
