#include <fmt/core.h>

#include <cerrno>
#include <cmath>
#include <cstdio>
#include <functional>
#include <system_error>

#include <lockstep/error.hpp>
#include <lockstep/placement.hpp>

#include "cli/arguments.hpp"
#include "cli/commands.hpp"

namespace lockstep::cli {
namespace {

template <class Backends>
void add_backend(CLI::App& command, const std::string& flag, Backends& backends,
                 const std::string& help) {
  add_choice<Backend>(command, flag, backends, {all_backends.begin(), all_backends.end()}, help);
}

void add_format(CLI::App& command, Format& format) {
  add_choice<Format>(command, "--format", format, {Format::text, Format::jsonl}, "Default: text");
}

void add_worker_options(CLI::App& command, RunOptions& options) {
  add_whole_number(command, "--workers", options.workers,
                   "Processes that run cases; 0 runs them in this one, for a debugger. Default: "
                   "one a core, up to 8",
                   1024);
  add_whole_number(command, "--timeout", options.timeout_seconds,
                   "Seconds for one case on one route. Default: 60, and more for large cases",
                   UINT32_MAX);
}

void add_run_options(CLI::App& command, RunOptions& options) {
  add_backend(
      command, "--backend", options.backends,
      "Run only this one; may be repeated. Default: host, cuda, split and emulator, where present");
  add_worker_options(command, options);
  add_text(command, "--failures", options.failures, "DIR", "Where failures are saved")
      ->default_str(options.failures);
}

Shard parse_shard(const std::string& text) {
  const std::size_t slash = std::min(text.find('/'), text.size());
  const auto number = parse_whole_number(text.substr(0, slash));
  const auto count = parse_whole_number(text.substr(std::min(slash + 1, text.size())));
  if (!number || !count || *number == 0 || *number > *count) {
    throw CLI::ValidationError("--shard", unshielded(text) + " is not I/N with I from 1 to N");
  }
  return {*number, *count};
}

// "0.05" could mean 5% or a hundredth of that, so a number below 1 needs its sign.
double parse_threshold(const std::string& text) {
  double percent = -1;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), percent).ptr;
  const std::string_view rest(end, text.data() + text.size());
  const bool is_clear = rest == "%" || (rest.empty() && (percent == 0 || percent >= 1));
  if (!is_clear || !std::isfinite(percent) || percent < 0) {
    throw CLI::ValidationError("--threshold",
                               unshielded(text) + " is not a percentage, such as 5 or 0.5%");
  }
  return percent;
}

class CommandLine {
 public:
  explicit CommandLine(const Registry& (*workloads)()) : workloads_(workloads) {
    app_.require_subcommand(1);
    app_.set_version_flag("--version", "lockstep " LOCKSTEP_VERSION);
    app_.footer(
        "Exit status: 0 passed, 1 a mismatch or regression, 2 wrong usage or bad input, 3 could "
        "not run.");
    add_command(app_, "list", "Show the back ends, devices, workloads and routes",
                [this] { return list(workloads_()); });
    add_check();
    add_fuzz();
    add_replay();
    add_pin();
    add_bench();
    add_tune();
    add_gate();
    add_report();
    CLI::App& run = *app_.add_subcommand("run", "Use a workload as a tool")->require_subcommand(1);
    add_run_directives(run);
    add_run_encoding(run);
    add_run_scan(run);
    add_run_similarity(run);
    add_run_trace(run);
  }

  Status run(int argc, char** argv) {
    try {
      app_.parse(shielded(argc, argv));
    } catch (const CLI::RequiredError& error) {
      name_unknown_command(app_);
      throw InputError(error.what());
    } catch (const CLI::ExtrasError&) {
      throw InputError(fmt::format("unexpected arguments: {}", unshielded(fmt::to_string(fmt::join(
                                                                   app_.remaining(true), " ")))));
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? Status::passed : Status::bad_input;
    }
    return chosen_();
  }

 private:
  CLI::App& add_command(CLI::App& parent, const std::string& name, const std::string& help,
                        const std::function<Status()>& action) {
    return *parent.add_subcommand(name, help)->callback([this, action] { chosen_ = action; });
  }

  static void add_selection(CLI::App& command, Selection& selection) {
    add_texts(command, "workloads", selection.workloads, "", "Default: all");
    add_text(command, "--corpus", selection.given_corpus, "DIR",
             "Holds WORKLOAD/*.jsonl and WORKLOAD/pins.json. Default: the shipped one");
  }

  void add_check() {
    CLI::App& command = add_command(
        app_, "check", "Compare every route with the reference, and the reference with its pins",
        [this] { return check(workloads_(), check_); });
    add_selection(command, check_.selection);
    add_run_options(command, check_.run);
    add_backend(command, "--require", check_.required,
                "Exit 3 unless this one runs; may be repeated");
    add_whole_number(command, "--seed", check_.seed,
                     "Of the generated cases and the emulator's schedules")
        ->default_str(std::to_string(check_.seed));
    add_whole_number(command, "--cases", check_.cases, "Generated cases for each workload")
        ->default_str(std::to_string(check_.cases));
    add_texts(command, "--input", check_.inputs, "PATH",
              "Check these files and directories instead")
        ->excludes("--cases", "--corpus");
    command
        .add_option_function<std::string>(
            "--shard", [this](const std::string& text) { check_.shard = parse_shard(text); },
            "Only the Ith of N equal parts of the cases, from 1")
        ->type_name("I/N");
    add_text(command, "--out", check_.out, "FILE", "Write a run file");
    add_text(command, "--junit", check_.junit, "FILE", "Write JUnit XML");
  }

  void add_fuzz() {
    CLI::App& command =
        add_command(app_, "fuzz", "Compare every route with the reference on new and mutated cases",
                    [this] { return fuzz(workloads_(), fuzz_); });
    add_selection(command, fuzz_.selection);
    add_run_options(command, fuzz_.run);
    add_whole_number(command, "--seconds", fuzz_.seconds, "For all workloads together", UINT32_MAX)
        ->default_str(std::to_string(fuzz_.seconds));
    add_whole_number(command, "--seed", fuzz_.seed, "Default: a new one, which is printed");
  }

  void add_replay() {
    CLI::App& command = add_command(app_, "replay", "Run a saved failure again",
                                    [this] { return replay(workloads_(), replay_); });
    add_text(command, "file", replay_.file, "", "As check or fuzz saved it")->required();
    add_backend(command, "--backend", replay_.backend, "Default: the one that it failed on");
    add_whole_number(command, "--repeat", replay_.repeat,
                     "On the emulator, each run has other schedules")
        ->default_str("1");
    add_worker_options(command, replay_.run);
  }

  void add_pin() {
    CLI::App& command = add_command(app_, "pin", "Show how the reference differs from its pins",
                                    [this] { return pin(workloads_(), pin_); });
    add_selection(command, pin_.selection);
    command.add_flag("--update", pin_.update, "Write the new pins");
    command.add_flag("--large", pin_.large,
                     "Compute the pins of large benchmark shapes afresh, which takes minutes");
  }

  void add_bench() {
    CLI::App& command =
        add_command(app_, "bench", "Verify each benchmark's output, then time it by phase",
                    [this] { return bench(workloads_(), bench_); });
    add_selection(command, bench_.selection);
    add_backend(
        command, "--backend", bench_.backends,
        "Run only this one; may be repeated. Default: all that are present, but the reference");
    add_text(command, "--filter", bench_.filter, "REGEX",
             "Run rows whose WORKLOAD/SHAPE/BACKEND/ROUTE has a match");
    command.add_flag("--quick", bench_.quick, "Small shapes only, and shorter repetitions");
    add_whole_number(command, "--processes", bench_.processes,
                     "That time each row. Default: from 6 to 12, until their mean is known to 0.4%",
                     1000);
    add_whole_number(command, "--timeout", bench_.timeout_seconds,
                     "Seconds for one row to be verified, or to do one repetition", UINT32_MAX)
        ->default_str(std::to_string(bench_.timeout_seconds));
    add_text(command, "--out", bench_.out, "FILE", "Write a run file");
  }

  void add_tune() {
    CLI::App& command = add_command(
        app_, "tune", "Learn where each size of work runs fastest, and save that for auto",
        [this] { return tune(workloads_(), tune_); });
    add_texts(command, "workloads", tune_.workloads, "", "Default: all");
    add_text(command, "--filter", tune_.filter, "REGEX",
             "Tune sizes whose WORKLOAD/LADDER-2^N has a match");
    command.add_flag("--compare", tune_.compare,
                     "Also time the host, the card and every split in steps of 10%");
    add_text(command, "--out", tune_.out, "FILE", "Write a run file");
  }

  void add_gate() {
    CLI::App& command =
        add_command(app_, "gate", "Fail if a run of bench is wrong or slower, against a baseline",
                    [this] { return gate(gate_); });
    add_text(command, "baseline", gate_.baseline, "", "A run file of bench")->required();
    add_text(command, "run", gate_.run, "", "A later one")->required();
    command
        .add_option_function<std::string>(
            "--threshold",
            [this](const std::string& text) { gate_.threshold_percent = parse_threshold(text); },
            "The least slowdown that fails. Default: 5%")
        ->type_name("PERCENT");
    add_texts(command, "--accept", gate_.accepted, "GLOB",
              "Rows that may be slower, noisy, gone or do more work; may be repeated")
        ->allow_extra_args(false);
    command.add_flag("--strict", gate_.strict,
                     "Exit 3 if times are too noisy, or from different hardware or inputs");
  }

  void add_report() {
    CLI::App& command = add_command(app_, "report", "Merge run files into HTML or Markdown",
                                    [this] { return report(report_); });
    add_texts(command, "runs", report_.runs, "", "Run files of check, bench and tune")->required();
    add_text(command, "-o,--out", report_.out, "FILE",
             "Ends in .html or .md. Default: Markdown on standard output");
  }

  void add_run_similarity(CLI::App& run) {
    using similarity::InputFormat;
    using similarity::Measure;
    constexpr int max_cost = 127;
    CLI::App& command = add_command(run, "similarity", "Edit distances and alignment scores",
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
    CLI::App& command = add_command(run, "scan", "Find a pattern of typed tokens",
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
    CLI::App& command = add_command(run, "trace", "Find episodes of high latency and errors",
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
        add_command(run, "directives", "Find dead and undecided #if groups in C and C++",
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
    CLI::App& command = add_command(run, "encoding", "Say how each file's text is encoded",
                                    [this] { return run_encoding(encoding_); });
    add_texts(command, "paths", encoding_.paths, "", "Files, directories, or - for standard input")
        ->required();
    add_backend(command, "--backend", encoding_.backend, "Default: auto");
    add_format(command, encoding_.format);
    command.add_flag("--histogram", encoding_.histogram, "Also count each byte value");
  }

  const Registry& (*workloads_)();
  CLI::App app_{"Holds GPU kernels to a CPU reference, byte for byte, and times them.", "lockstep"};
  std::function<Status()> chosen_;
  CheckOptions check_;
  FuzzOptions fuzz_;
  ReplayOptions replay_;
  PinOptions pin_;
  BenchOptions bench_;
  TuneOptions tune_;
  GateOptions gate_;
  ReportOptions report_;
  RunDirectivesOptions directives_;
  RunEncodingOptions encoding_;
  RunScanOptions scan_;
  RunSimilarityOptions similarity_;
  RunTraceOptions trace_;
};

Status run_and_report(const Registry& (*workloads)(), int argc, char** argv) {
  try {
    const Status status = CommandLine(workloads).run(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write the output");
    }
    return status;
  } catch (const InputError& error) {
    complain(error.what());
    return Status::bad_input;
  } catch (const std::bad_alloc&) {
    complain("out of memory");
  } catch (const std::exception& error) {
    complain(error.what());
  }
  return Status::could_not_run;
}

}  // namespace

int run_program(const Registry& (*workloads)(), int argc, char** argv) {
  return static_cast<int>(run_and_report(workloads, argc, argv));
}

}  // namespace lockstep::cli
