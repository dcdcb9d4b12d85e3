#include "oracles/attempt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "oracles/backends.hpp"
#include "oracles/compare.hpp"
#include "oracles/guards.hpp"
#include "oracles/json_reals.hpp"

namespace lockstep::oracles {
namespace {

// They differ in every bit.
constexpr std::array patterns{std::byte{0xC7}, std::byte{0x38}};
constexpr std::uint64_t schedules = 3;
constexpr std::string_view is_marginal =
    "Another run was close to this one, and within the tolerance, which may be too tight.";

// A fault or a guard's complaint, either of which ends the attempt.
struct Stopped {
  Finding finding;
};

// It follows the schedule's seed, so it replays, and leans on the ends.
std::optional<unsigned> host_share_of(const Attempt& attempt) {
  if (attempt.route->side != Side::both || attempt.route->settings.host_share) {
    return attempt.route->settings.host_share;
  }
  constexpr std::array<unsigned, 4> ends{0, 1, whole_share - 1, whole_share};
  Random random(attempt.schedule_seed);
  const std::uint64_t pick = random.below(4 * ends.size());
  return pick < ends.size() ? ends.at(pick) : static_cast<unsigned>(random.below(whole_share));
}

// A fresh context under guard.
class Rig {
 public:
  Rig(const Attempt& attempt, std::byte pattern)
      : attempt_(&attempt), guards_(pattern), context_(guarded_settings()) {}

  void prepare(const Workload::Input& input) {
    trial_ = {};
    // A copy, so that a route that changes it spoils no other.
    input_ = input;
    input_json_ = attempt_->workload->to_json(input_);
  }

  Output run(std::uint64_t schedule) {
    if (attempt_->backend == Backend::emulator) {
      gpu::emulator().restart(attempt_->schedule_seed + schedule);
    }
    Output output;
    try {
      output = output_or_refusal([&] { return run_trial(); });
      guards_.check_memory();
    } catch (const gpu::OutOfMemory&) {
      throw;
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const gpu::Error& fault) {
      throw Stopped{{guards_.take_complaint().value_or(fault.what()), true}};
    } catch (const std::exception& error) {
      throw Stopped{{fmt::format("the route threw an exception: {}", error.what())}};
    }
    if (const auto complaint = guards_.take_complaint()) {
      throw Stopped{{*complaint, true}};
    }
    if (!are_identical(attempt_->workload->to_json(input_), input_json_)) {
      throw Stopped{{"an input was changed: the case itself"}};
    }
    return output;
  }

 private:
  Settings guarded_settings() {
    Settings settings = settings_on(*attempt_->route, attempt_->backend);
    settings.guard = &guards_;
    settings.host_share = host_share_of(*attempt_);
    return settings;
  }

  Output run_trial() {
    if (!trial_.run) {
      trial_ = attempt_->route->prepare(context_, input_);
    }
    trial_.run();
    if (attempt_->route->side != Side::host) {
      guards_.check_streams(context_.stream().handle());
    }
    return trial_.output();
  }

  const Attempt* attempt_;
  Guards guards_;
  Context context_;
  Workload::Input input_;
  Json input_json_;
  Trial trial_;
};

class Examiner {
 public:
  explicit Examiner(const Attempt& attempt) : attempt_(&attempt) {}

  [[nodiscard]] std::optional<std::string> once() const {
    const std::byte pattern = patterns.at(attempt_->schedule_seed % patterns.size());
    return describe(alone(pattern, 0), pattern, "");
  }

  // The other input goes first: a result cached from this one would be right.
  [[nodiscard]] std::optional<std::string> thoroughly() const {
    const auto [of_previous, after_previous] = run_after_previous();
    Rig rig(*attempt_, patterns.back());
    rig.prepare(*attempt_->input);
    const Output first = rig.run(0);
    if (is_wrong(first)) {
      if (of_previous && previous_differs() && are_equal(first, *of_previous) &&
          are_equal(first, after_previous)) {
        return describe(first, patterns.back(),
                        "This is also the result that it gave for the input before.");
      }
      return describe(first, patterns.back(),
                      are_equal(first, after_previous)
                          ? ""
                          : "It changes with what memory held before the call.");
    }
    if (is_wrong(after_previous)) {
      if (are_equal(first, after_previous)) {
        return describe(after_previous, patterns.front(), is_marginal);
      }
      const bool is_stale = !is_wrong(alone(patterns.front(), 0));
      return describe(after_previous, patterns.front(),
                      is_stale
                          ? "It is right in a fresh workspace, and wrong after a different input."
                          : "It changes with what memory held before the call.");
    }
    for (std::uint64_t schedule = 1; schedule < schedules; ++schedule) {
      if (const Output again = rig.run(schedule); is_wrong(again)) {
        if (are_equal(first, again)) {
          return describe(again, patterns.back(), is_marginal);
        }
        return describe(again, patterns.back(),
                        is_wrong(alone(patterns.back(), schedule))
                            ? "It changes with the order in which threads run."
                            : "The first run was right, and a second is not.");
      }
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] Output alone(std::byte pattern, std::uint64_t schedule) const {
    Rig rig(*attempt_, pattern);
    rig.prepare(*attempt_->input);
    return rig.run(schedule);
  }

  [[nodiscard]] std::pair<std::optional<Output>, Output> run_after_previous() const {
    const auto& declines = attempt_->route->declines;
    if (!declines || !declines(*attempt_->previous)) {
      Rig rig(*attempt_, patterns.front());
      std::optional<Output> of_previous;
      try {
        rig.prepare(*attempt_->previous);
        of_previous = rig.run(schedules);
      } catch (const Stopped&) {
        // It is for that input's own case to report, unless it has left the card unusable.
        if (uses_card(attempt_->backend)) {
          gpu::Stream(gpu::card()).wait();
        }
      }
      if (of_previous) {
        rig.prepare(*attempt_->input);
        return {of_previous, rig.run(0)};
      }
    }
    return {std::nullopt, alone(patterns.front(), 0)};
  }

  [[nodiscard]] std::optional<std::string> difference(const Output& output) const {
    return first_difference(*attempt_->reference, output, name(attempt_->backend),
                            attempt_->route->stages);
  }
  [[nodiscard]] bool previous_differs() const {
    return !are_identical(attempt_->workload->to_json(*attempt_->previous),
                          attempt_->workload->to_json(*attempt_->input));
  }
  [[nodiscard]] bool is_wrong(const Output& output) const { return difference(output).has_value(); }

  [[nodiscard]] bool are_equal(const Output& a, const Output& b) const {
    return are_alike(*attempt_->reference, a, b);
  }

  [[nodiscard]] std::optional<std::string> describe(const Output& output, std::byte pattern,
                                                    std::string_view cause) const {
    std::optional<std::string> what = difference(output);
    if (!what) {
      return std::nullopt;
    }
    if (const auto mismatch = first_mismatch(*attempt_->reference, output)) {
      what->append("\n").append(surroundings(*mismatch, name(attempt_->backend)));
      cause =
          mismatch->is_filled_with(pattern)
              ? "This value is the pattern that new memory is filled with: it was never written."
              : cause;
    }
    return cause.empty() ? *what : fmt::format("{}\n{}", *what, cause);
  }

  const Attempt* attempt_;
};

std::optional<Finding> examine(const Attempt& attempt) {
  try {
    const Examiner examiner(attempt);
    if (const auto what = attempt.previous == nullptr ? examiner.once() : examiner.thoroughly()) {
      return Finding{*what};
    }
    return std::nullopt;
  } catch (const Stopped& stopped) {
    return stopped.finding;
  } catch (const gpu::OutOfMemory&) {
    throw;
  } catch (const gpu::Error& fault) {
    return Finding{fault.what(), true};
  }
}

}  // namespace

std::optional<Finding> run_attempt(const Attempt& attempt) {
  std::optional<Finding> finding = examine(attempt);
  if (const auto share = host_share_of(attempt); finding && share) {
    finding->what += fmt::format("\nThe host's share was {} per mille.", *share);
  }
  return finding;
}

std::string kind_of(std::string_view what) {
  // "stage[3]: ...", "an input was changed: ...", or "kernel k, block 0, thread 1: race: ...".
  if (!what.starts_with("kernel ")) {
    return std::string(what.substr(0, what.find_first_of("[:(\n")));
  }
  const std::size_t fault = what.find(": ", what.find(", block ")) + 2;
  std::string kind(what.substr(fault, what.find(':', fault) - fault));
  std::erase_if(kind, [](unsigned char letter) { return std::isdigit(letter) != 0; });
  return fmt::format("{}: {}", what.substr(0, what.find(", block ")), kind);
}

}  // namespace lockstep::oracles
