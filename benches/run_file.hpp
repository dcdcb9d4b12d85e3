// The run file of `bench` and `tune`: Google Benchmark's JSON, with Lockstep's facts beside it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <lockstep/json.hpp>

#include "gpu/runtime/machine.hpp"

namespace lockstep::benches {

// The rows of this name measure the machine, and no workload.
inline constexpr const char* ceilings_name = "ceilings";

using Phases = std::map<std::string, double>;  // seconds in one call

// The mean of some calls in a row.
struct Repetition {
  unsigned process = 0;
  std::uint64_t iterations = 1;
  double seconds = 0, cpu_seconds = 0;
  Phases phases{};
  double overlap_seconds = 0;  // the phases' sum, less the time in which any ran
};

enum class State : std::uint8_t { timed, counted, failed, not_run };

struct Row {
  [[nodiscard]] std::string name() const;
  // For each process, the mean of the middle half of its repetitions.
  [[nodiscard]] std::vector<double> process_seconds() const;
  // The rest need a repetition. This is the median of the processes.
  [[nodiscard]] double seconds() const;
  [[nodiscard]] double cpu_seconds() const;  // of all threads
  [[nodiscard]] double rate() const { return static_cast<double>(work) / seconds(); }
  // The relative standard deviation of the processes, or of the repetitions if there is only one.
  [[nodiscard]] double spread() const;
  // Medians. Time in no phase, if it is over this part of the whole, has a phase of its own.
  [[nodiscard]] Phases phases(double least_rest = 0.05) const;
  [[nodiscard]] double overlap_seconds() const;

  std::string workload, shape, backend, route;
  State state = State::not_run;
  std::string reason{};  // if it failed or did not run
  std::uint64_t work = 0;
  std::string unit{};
  std::string stages{};  // rows with the same ones do the same job
  std::string ladder{};  // of a row of `tune`
  bool is_peer = false, is_sampled = false;
  // Digests of the input and the output, and what the pin says that the output's must be.
  std::string input{}, digest{}, pin{};
  unsigned host_share = 0;                        // per mille, the median
  std::map<std::string, std::uint64_t> counts{};  // the emulator's
  std::string ceiling{};                          // the one that it comes closest to
  double ceiling_share = 0;
  std::set<std::string> throttling{};
  std::vector<Repetition> repetitions{};
  // Empty unless it was verified within a tolerance: that as text, and the reference's digest.
  std::string tolerance{}, reference{};
  std::string rival{};  // of a peer: our route that does the same job with the same means
};

struct Run {
  // Null if there is none.
  [[nodiscard]] const Row* find(const std::string& name) const;

  Machine machine;
  std::string date;                              // ISO 8601, in UTC
  std::map<std::string, std::string> missing{};  // back ends, and why
  Json details = Json::object();                 // more for the file's `context`
  std::vector<Row> rows{};
};

// With its repetitions, for passing between processes.
Json message_of(const Row& row);
Row row_from_message(const Json& message);

std::string run_file_text(const Run& run);
// Throws InputError unless it is whole, and of this format.
Run run_from(const Json& file);
Run read_run(const std::filesystem::path& path);

}  // namespace lockstep::benches
