#include <fmt/core.h>

#include <cerrno>
#include <climits>
#include <cmath>
#include <csignal>
#include <functional>

#include <lockstep/error.hpp>

#include "cli/arguments.hpp"
#include "cli/chosen_card.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"

namespace lockstep::cli {
namespace {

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
  explicit CommandLine(const Program& program)
      : workloads_(program.workloads), corpus_(program.corpus) {
    app_.require_subcommand(1);
    app_.set_version_flag("--version", "lockstep " LOCKSTEP_VERSION);
    app_.footer(
        "Exit status: 0 passed, 1 a mismatch or regression, 2 wrong usage or bad input, 3 could "
        "not run.");
    add_command(app_, chosen_, "list", "Show the back ends, devices, workloads and routes",
                [this] { return list(workloads_()); });
    add_check();
    add_fuzz();
    add_replay();
    add_pin();
    add_bench();
    add_tune();
    add_gate();
    add_report();
    if (program.add_commands != nullptr) {
      program.add_commands(app_, chosen_);
    }
    for (const char* name : {"list", "check", "fuzz", "replay", "bench", "tune"}) {
      add_device(*app_.get_subcommand(name));
    }
    for (CLI::App* command : app_.get_subcommands(nullptr)) {
      for (CLI::App* tool : command->get_subcommands(nullptr)) {
        add_device(*tool);
      }
    }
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
    if (device_) {
      // A tool's work may be too small to be worth a context.
      const bool is_tool = !app_.get_subcommands().front()->get_subcommands().empty();
      choose_card(static_cast<int>(*device_), is_tool ? CardTest::is_present : CardTest::opens);
    }
    return chosen_();
  }

 private:
  void add_device(CLI::App& command) {
    add_whole_number(
        command, "--device", device_,
        "The card, as list numbers it; exit 3 if it is missing. Default: 0, if present", INT_MAX);
  }

  void add_selection(CLI::App& command, Selection& selection) {
    selection.own_corpus = corpus_ == nullptr ? "" : corpus_;
    add_texts(command, "workloads", selection.workloads, "", "Default: all");
    add_text(command, "--corpus", selection.given_corpus, "DIR",
             "Holds WORKLOAD/*.jsonl and WORKLOAD/pins.json. Default: the program's own");
  }

  void add_check() {
    CLI::App& command =
        add_command(app_, chosen_, "check",
                    "Compare every route with the reference, and the reference with its pins",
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
    CLI::App& command = add_command(
        app_, chosen_, "fuzz", "Compare every route with the reference on new and mutated cases",
        [this] { return fuzz(workloads_(), fuzz_); });
    add_selection(command, fuzz_.selection);
    add_run_options(command, fuzz_.run);
    add_whole_number(command, "--seconds", fuzz_.seconds, "For all workloads together", UINT32_MAX)
        ->default_str(std::to_string(fuzz_.seconds));
    add_whole_number(command, "--seed", fuzz_.seed, "Default: a new one, which is printed");
  }

  void add_replay() {
    CLI::App& command = add_command(app_, chosen_, "replay", "Run a saved failure again",
                                    [this] { return replay(workloads_(), replay_); });
    add_text(command, "file", replay_.file, "", "As check or fuzz saved it")->required();
    add_backend(command, "--backend", replay_.backend, "Default: the one that it failed on");
    add_whole_number(command, "--repeat", replay_.repeat,
                     "On the emulator, each run has other schedules")
        ->default_str("1");
    add_worker_options(command, replay_.run);
  }

  void add_pin() {
    CLI::App& command =
        add_command(app_, chosen_, "pin", "Show how the reference differs from its pins",
                    [this] { return pin(workloads_(), pin_); });
    add_selection(command, pin_.selection);
    command.add_flag("--update", pin_.update, "Write the new pins");
    command.add_flag("--large", pin_.large,
                     "Compute the pins of large benchmark shapes afresh, which takes minutes");
  }

  void add_bench() {
    CLI::App& command =
        add_command(app_, chosen_, "bench", "Verify each benchmark's output, then time it by phase",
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
        app_, chosen_, "tune", "Learn where each size of work runs fastest, and save that for auto",
        [this] { return tune(workloads_(), tune_); });
    add_texts(command, "workloads", tune_.workloads, "", "Default: all");
    add_text(command, "--filter", tune_.filter, "REGEX",
             "Tune sizes whose WORKLOAD/LADDER-2^N has a match");
    command.add_flag("--compare", tune_.compare,
                     "Also time the host, the card and every split in steps of 10%");
    add_text(command, "--out", tune_.out, "FILE", "Write a run file");
  }

  void add_gate() {
    CLI::App& command = add_command(app_, chosen_, "gate",
                                    "Fail if a run of bench is wrong or slower, against a baseline",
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
    CLI::App& command =
        add_command(app_, chosen_, "report", "Merge run files into HTML or Markdown",
                    [this] { return report(report_); });
    add_texts(command, "runs", report_.runs, "", "Run files of check, bench and tune")->required();
    add_text(command, "-o,--out", report_.out, "FILE",
             "Ends in .html, .md or, for the chart of peers alone, .svg. Default: Markdown on "
             "standard output");
  }

  const Registry& (*workloads_)();
  const char* corpus_;
  CLI::App app_{"Holds GPU kernels to a CPU reference, byte for byte, and times them.",
                program_invocation_short_name};
  Action chosen_;
  std::optional<std::uint64_t> device_;
  CheckOptions check_;
  FuzzOptions fuzz_;
  ReplayOptions replay_;
  PinOptions pin_;
  BenchOptions bench_;
  TuneOptions tune_;
  GateOptions gate_;
  ReportOptions report_;
};

Status run_and_report(const Program& program, int argc, char** argv) {
  try {
    const Status status = CommandLine(program).run(argc, argv);
    flush_output();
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

int run_program(const Program& program, int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // so that `ulimit -f` is reported as a full disk is
  return static_cast<int>(run_and_report(program, argc, argv));
}

}  // namespace lockstep::cli
