// Each command takes parsed options and returns the exit status.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <lockstep/backend.hpp>

namespace CLI {
class App;
}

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
  std::filesystem::path own_corpus{};  // the program's, which need not exist yet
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

// The shipped workloads and their peers.
const Registry& shipped_workloads();

using Action = std::function<Status()>;

struct Program {
  const Registry& (*workloads)();  // made only if the command needs them
  const char* corpus = nullptr;    // none is the shipped one
  // Adds commands, the one named on the command line of which sets the action.
  void (*add_commands)(CLI::App&, Action&) = nullptr;
};

int run_program(const Program& program, int argc, char** argv);

}  // namespace lockstep::cli
