#include <memory>

#include <lockstep/placement.hpp>

#include "cli/arguments.hpp"
#include "cli/run_commands.hpp"

namespace lockstep::cli {
namespace {

void add_format(CLI::App& command, Format& format) {
  add_choice<Format>(command, "--format", format, {Format::text, Format::jsonl}, "Default: text");
}

class RunCommandLine {
 public:
  RunCommandLine(CLI::App& program, Action& chosen) : chosen_(&chosen) {
    CLI::App& run =
        *program.add_subcommand("run", "Use a workload as a tool")->require_subcommand(1);
    add_run_directives(run);
    add_run_encoding(run);
    add_run_scan(run);
    add_run_similarity(run);
    add_run_trace(run);
  }

 private:
  void add_run_similarity(CLI::App& run) {
    using similarity::InputFormat;
    using similarity::Measure;
    constexpr int max_cost = 127;
    CLI::App& command =
        add_command(run, *chosen_, "similarity", "Edit distances and alignment scores",
                    [this] { return run_similarity(similarity_); });
    similarity::Scoring& scoring = similarity_.scoring;
    add_text(command, "queries", similarity_.queries, "",
             "A file of strings, or - for standard input")
        ->required();
    add_text(command, "candidates", similarity_.candidates, "", "Default: the queries themselves");
    add_choice<Measure>(command, "--measure", scoring.measure,
                        {Measure::levenshtein, Measure::global, Measure::local},
                        "Default: levenshtein");
    command.add_flag("--utf8", scoring.utf8, "Compare code points, not bytes");
    add_text(command, "--matrix", similarity_.matrix, "NAME|FILE",
             "BLOSUM45, 50, 62, 80 or 90, PAM30, 70 or 250, NUC.4.4, or a file in NCBI's layout");
    add_whole_number(command, "--match", scoring.match,
                     "What equal symbols add, for global and local with no matrix", max_cost);
    add_whole_number(command, "--mismatch", scoring.mismatch,
                     "What unequal symbols cost. Default: 1 for levenshtein", max_cost);
    add_whole_number(command, "--gap-open", scoring.gap_open,
                     "The cost of a gap's first symbol. Default: 1 for levenshtein, otherwise 11",
                     max_cost);
    add_whole_number(command, "--gap-extend", scoring.gap_extend,
                     "The cost of each further one. Default: --gap-open if given, otherwise 1",
                     max_cost);
    command.add_flag("--pairs", similarity_.pairs,
                     "Score each query with the candidate in the same place");
    add_whole_number(command, "--top", similarity_.top, "Keep each query's best N candidates")
        ->excludes("--pairs");
    add_choice<InputFormat>(
        command, "--input-format", similarity_.input_format,
        {InputFormat::lines, InputFormat::fasta, InputFormat::fastq, InputFormat::json},
        "Default: by extension, otherwise lines");
    add_backend(command, "--backend", similarity_.backend, "Default: auto");
    add_format(command, similarity_.format);
  }

  void add_run_scan(CLI::App& run) {
    CLI::App& command = add_command(run, *chosen_, "scan", "Find a pattern of typed tokens",
                                    [this] { return run_scan(scan_); });
    add_text(command, "pattern", scan_.pattern, "",
             R"(Such as '\I "-" \N{mag>3}'. Put -- before one that starts with -)")
        ->required();
    add_texts(command, "paths", scan_.paths, "",
              "Files, directories, or - for standard input, the default");
    command.add_flag("-c,--count", scan_.count, "Print only how many matches each file has");
    add_whole_number(command, "-m,--max-count", scan_.max_count, "Stop each file after N matches");
    add_backend(command, "--backend", scan_.backend, "Default: auto");
    add_whole_number(command, "--share", scan_.host_share,
                     "Split the work, and give the host N per mille", whole_share);
    add_whole_number(command, "--chunk-size", scan_.chunk_bytes,
                     "Bytes that are read and scanned at a time. Default: tuned for each side",
                     1U << 30);
    add_format(command, scan_.format);
  }

  void add_run_trace(CLI::App& run) {
    using namespace trace;
    CLI::App& command =
        add_command(run, *chosen_, "trace", "Find episodes of high latency and errors",
                    [this] { return run_trace(trace_); });
    add_texts(command, "files", trace_.paths, "",
              "OTLP or Jaeger JSON, CSV, or a table of windows; - is standard input")
        ->required();
    add_choice<TraceContract>(command, "--contract", trace_.contract,
                              {TraceContract::lockstep, TraceContract::dsfb},
                              "Default: lockstep-1");
    add_choice<Profile>(command, "--profile", trace_.profile, {profiles.begin(), profiles.end()},
                        "Default: D64");
    add_choice<DigestMode>(command, "--digest", trace_.digest,
                           {DigestMode::serial, DigestMode::tree, DigestMode::compact},
                           "Default: tree");
    add_choice<Form>(command, "--form", trace_.form, {Form::binary, Form::text},
                     "Of what is hashed. Text needs dsfb-0.1, D16 and serial. Default: binary");
    add_text(command, "--window", trace_.window, "DURATION",
             "Such as 500ms, 10s, 5m or 1h. Default: what suits the data, and 1s under dsfb-0.1");
    add_whole_number(command, "--entities", trace_.entities, "Of the grid. Default: enough",
                     INT32_MAX);
    add_whole_number(command, "--windows", trace_.windows, "Of the grid. Default: enough",
                     UINT32_MAX);
    add_choice<InputFormat>(command, "--input-format", trace_.input_format,
                            {InputFormat::json, InputFormat::csv, InputFormat::tsv},
                            "Default: by extension, or else by the first character");
    add_backend(command, "--backend", trace_.backend, "Default: auto");
    add_format(command, trace_.format);
  }

  void add_run_directives(CLI::App& run) {
    CLI::App& command =
        add_command(run, *chosen_, "directives", "Find dead and undecided #if groups in C and C++",
                    [this] { return run_directives(directives_); });
    add_texts(command, "paths", directives_.paths, "",
              "Files, directories, or - for standard input")
        ->required();
    auto& macros = directives_.macros;
    add_in_order(
        command, "-D",
        [&](const std::string& text) { macros.push_back(directives::Macro::defined_by(text)); },
        "NAME[=BODY]", "Define a macro. The last -D or -U for a name wins");
    add_in_order(
        command, "-U", [&](const std::string& text) { macros.push_back({text, std::nullopt}); },
        "NAME", "Declare a name undefined");
    add_text(command, "--macros", directives_.macro_file, "FILE",
             "What cc -dM -E prints, applied before -D and -U. Implies --closed");
    command.add_flag("--closed", directives_.closed,
                     "Other names are undefined. Default: they are unknown");
    add_backend(command, "--backend", directives_.backend, "Default: auto");
    add_format(command, directives_.format);
  }

  void add_run_encoding(CLI::App& run) {
    CLI::App& command =
        add_command(run, *chosen_, "encoding", "Say how each file's text is encoded",
                    [this] { return run_encoding(encoding_); });
    add_texts(command, "paths", encoding_.paths, "", "Files, directories, or - for standard input")
        ->required();
    add_backend(command, "--backend", encoding_.backend, "Default: auto");
    add_format(command, encoding_.format);
    command.add_flag("--histogram", encoding_.histogram, "Also count each byte value");
  }

  Action* chosen_;
  RunDirectivesOptions directives_;
  RunEncodingOptions encoding_;
  RunScanOptions scan_;
  RunSimilarityOptions similarity_;
  RunTraceOptions trace_;
};

}  // namespace

void add_run_commands(CLI::App& program, Action& chosen) {
  static const auto commands = std::make_unique<RunCommandLine>(program, chosen);
}

}  // namespace lockstep::cli
