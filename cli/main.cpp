// The one file that includes CLI11, which is slow to compile.
#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <functional>
#include <system_error>

#include <lockstep/error.hpp>

#include "cli/commands.hpp"

namespace lockstep::cli {
namespace {

// Takes exactly these names, for the values that they stand for.
template <class Enum>
CLI::Validator one_of(const std::vector<std::pair<std::string, Enum>>& choices) {
  std::string names;
  for (const auto& choice : choices) {
    names += (names.empty() ? "" : "|") + choice.first;
  }
  return {[=](std::string& text) {
            for (const auto& [name, value] : choices) {
              if (text == name) {
                text = std::to_string(static_cast<int>(value));
                return std::string();
              }
            }
            return fmt::format("{} is not one of {}", text, names);
          },
          names};
}

template <class Backends>
CLI::Option* add_backend(CLI::App& command, const std::string& flag, Backends& backends,
                         const std::string& help) {
  std::vector<std::pair<std::string, Backend>> choices;
  for (const Backend backend :
       {Backend::reference, Backend::host, Backend::cuda, Backend::emulator, Backend::automatic}) {
    choices.emplace_back(name(backend), backend);
  }
  return command.add_option(flag, backends, help)
      ->transform(one_of(choices))
      ->type_name("")
      ->allow_extra_args(false);
}

// CLI11 would wrap a negative number round, and read a leading zero as octal.
void add_whole_number(CLI::App& command, const std::string& flag, std::uint64_t& number,
                      const std::string& help) {
  const auto parse = [flag, &number](const std::string& text) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) {
      throw CLI::ValidationError(flag, text + " is not a whole number below 2^64");
    }
  };
  command.add_option_function<std::string>(flag, parse, help)
      ->type_name("N")
      ->default_str(std::to_string(number));
}

class CommandLine {
 public:
  CommandLine() {
    app_.require_subcommand(1);
    app_.set_version_flag("--version", "lockstep " LOCKSTEP_VERSION);
    app_.footer(
        "Exit status: 0 passed, 1 a mismatch, 2 wrong usage or bad input, 3 could not run.");
    add_command(app_, "list", "Show the back ends, devices, workloads and routes",
                [] { return list(shipped_workloads()); });
    add_check();
    add_pin();
    add_bench();
    add_run();
  }

  Status run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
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
    std::error_code no_default;
    const auto program = std::filesystem::read_symlink("/proc/self/exe", no_default);
    selection.corpus = program.parent_path().parent_path() / "share/lockstep/corpora";
    command.add_option("workloads", selection.workloads, "Default: all")->type_name("");
    command
        .add_option("--corpus", selection.corpus,
                    "Holds WORKLOAD/*.jsonl and WORKLOAD/pins.json. Default: the shipped one")
        ->type_name("DIR");
  }

  void add_check() {
    CLI::App& command = add_command(
        app_, "check", "Compare every route with the reference, and the reference with its pins",
        [this] { return check(shipped_workloads(), check_); });
    add_selection(command, check_.selection);
    add_backend(
        command, "--backend", check_.backends,
        "Run only this one; may be repeated. Default: host, cuda and emulator, where present");
    add_backend(command, "--require", check_.required,
                "Exit 3 unless this one runs; may be repeated");
    add_whole_number(command, "--seed", check_.seed,
                     "Of the generated cases and the emulator's schedules");
    add_whole_number(command, "--cases", check_.cases, "Generated cases for each workload");
    command.add_option("--input", check_.inputs, "Check these files and directories instead")
        ->type_name("PATH");
  }

  void add_pin() {
    CLI::App& command = add_command(app_, "pin", "Show how the reference differs from its pins",
                                    [this] { return pin(shipped_workloads(), pin_); });
    add_selection(command, pin_.selection);
    command.add_flag("--update", pin_.update, "Write the new pins");
    command.add_flag("--large", pin_.large,
                     "Include the large benchmark shapes, which take minutes");
  }

  void add_bench() {
    CLI::App& command =
        add_command(app_, "bench", "Verify each benchmark's output, then time it by phase",
                    [this] { return bench(shipped_workloads(), bench_); });
    add_selection(command, bench_.selection);
    add_backend(command, "--backend", bench_.backends,
                "Run only this one; may be repeated. Default: host, and cuda if present");
    command
        .add_option("--filter", bench_.filter,
                    "Run rows whose WORKLOAD/SHAPE/BACKEND/ROUTE has a match")
        ->type_name("REGEX");
    command.add_flag("--quick", bench_.quick, "Small shapes only, and fewer repetitions");
  }

  void add_run() {
    CLI::App& run = *app_.add_subcommand("run", "Use a workload as a tool")->require_subcommand(1);
    CLI::App& command = add_command(run, "encoding", "Say how each file's text is encoded",
                                    [this] { return run_encoding(encoding_); });
    command.add_option("paths", encoding_.paths, "Files, directories, or - for standard input")
        ->required()
        ->type_name("");
    add_backend(command, "--backend", encoding_.backend, "Default: auto");
    command.add_option("--format", encoding_.format, "Default: text")
        ->transform(one_of<Format>({{"text", Format::text}, {"jsonl", Format::jsonl}}))
        ->type_name("");
    command.add_flag("--histogram", encoding_.histogram, "Also count each byte value");
  }

  CLI::App app_{"Holds GPU kernels to a CPU reference, byte for byte, and times them.", "lockstep"};
  std::function<Status()> chosen_;
  CheckOptions check_ = default_check_options();
  PinOptions pin_;
  BenchOptions bench_;
  RunEncodingOptions encoding_;
};

Status run_and_report(int argc, char** argv) {
  try {
    const Status status = CommandLine().run(argc, argv);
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
}  // namespace lockstep::cli

int main(int argc, char** argv) {
  return static_cast<int>(lockstep::cli::run_and_report(argc, argv));
}
