#include "cli/failures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>

#include <lockstep/input_file.hpp>

#include "cli/chosen_card.hpp"
#include "cli/run_options.hpp"
#include "cli/terminal.hpp"
#include "oracles/attempt.hpp"
#include "oracles/json_text.hpp"
#include "oracles/saved_failure.hpp"
#include "oracles/shrink.hpp"

namespace lockstep::cli {
namespace {

constexpr std::size_t max_reported = 4;
constexpr std::chrono::seconds shrink_time(15);
constexpr std::size_t max_input_text = 300;

std::string for_a_shell(const std::string& word) {
  if (word.find_first_not_of(
          "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./") ==
      std::string::npos) {
    return word;
  }
  std::string quoted = "'";
  for (const char letter : word) {
    quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  }
  return quoted + "'";
}

// The program is named as it was started. CTest starts it by its whole path, in a folder that the
// user is not in, so the file's path is then whole too.
std::string replay_command(const Failures::Reported& reported) {
  const std::string program = program_invocation_name;
  const std::string path =
      program.starts_with('/') ? std::filesystem::absolute(reported.saved) : reported.saved;
  const std::optional<int> card = chosen_card();
  return fmt::format("{} replay {}{}", for_a_shell(program),
                     card && uses_card(reported.failure.step.target.backend)
                         ? fmt::format("--device {} ", *card)
                         : "",
                     for_a_shell(path.starts_with('-') ? "./" + path : path));
}

std::string input_text(const Workload& workload, const Workload::Input& input) {
  // As ASCII, so that nothing in it acts on a terminal.
  const std::string text =
      Json::parse(oracles::json_text(workload.to_json(input))).dump(-1, ' ', true);
  return text.size() <= max_input_text
             ? text
             : fmt::format("{}... ({} bytes)", text.substr(0, max_input_text), text.size());
}

}  // namespace

std::string describe(const oracles::Target& target) {
  return target.route == nullptr
             ? "reference"
             : fmt::format("{}, route {}", name(target.backend), target.route->name);
}

std::string indented(std::string_view text) {
  std::string lines = "  ";
  for (const char letter : text) {
    lines += letter == '\n' ? std::string("\n  ") : std::string(1, letter);
  }
  return lines;
}

// Returns what to tell the user. A failure that cannot be saved must still be shown.
std::string Failures::save(const Reported& reported) {
  try {
    oracles::save_failure(*workload_, reported.failure, reported.saved);
  } catch (const Unavailable& error) {
    return fmt::format("not saved: {}", error.what());
  }
  return "replay: " + replay_command(reported);
}

void Failures::add(const oracles::Failure& failure) {
  ++count_;
  if (reported_.size() < max_reported &&
      kinds_.emplace(failure.step.target.backend, oracles::kind_of(failure.what)).second) {
    save(reported_.emplace_back(
        Reported{failure, "", oracles::failure_path(*workload_, failure, options_->failures)}));
  }
}

void Failures::shrink_and_print() {
  for (Reported& reported : reported_) {
    std::optional<oracles::Failure> smaller;
    {
      Progress progress;
      progress.show_now(fmt::format("{}: shrinking a failure", workload_->name));
      smaller =
          oracles::shrink(*workload_, reported.failure, runner_settings(*options_), shrink_time);
    }
    reported.failure = smaller.value_or(reported.failure);
    const auto& [item, step, what] = reported.failure;
    std::string details = what;
    details += smaller ? "\nshrunk to: " + input_text(*workload_, item->input)
                       : "\nIt did not recur, so it is saved as it was found.";
    if (smaller && item->previous.has_value()) {
      details += "\nrun after: " + input_text(*workload_, item->previous);
    }
    if (step.target.backend == Backend::emulator) {
      details += fmt::format("\nschedule seed: {}", step.schedule_seed);
    }
    reported.text = details;
    fmt::print("FAILED {} {} on {}\n{}\n", workload_->name, printable(item->name),
               describe(step.target), indented(details + "\n" + save(reported)));
    std::fflush(stdout);
  }
  if (count_ > reported_.size()) {
    fmt::print("{}: {} more failures are only counted\n", workload_->name,
               count_ - reported_.size());
  }
}

}  // namespace lockstep::cli
