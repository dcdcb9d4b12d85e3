#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <lockstep/context.hpp>
#include <lockstep/output.hpp>

namespace lockstep {

// One input, ready to run. `check` runs it once, and `bench` times `run` alone.
struct Trial {
  std::function<void()> run;
  std::function<Output()> output;  // of the last run
};

// A device route runs on `cuda` and `emulator`. One for both sides runs on `split`, and as a split
// with the emulator; `check` gives each case another share, and `bench` times it under `auto` too.
enum class Side : std::uint8_t { host, device, both };

// GCC 12 crashes on a braced list of routes unless it has already worked this out.
static_assert(std::is_nothrow_default_constructible_v<std::vector<std::string>>);

// One way through a back end that must give the reference's bytes.
template <class Input>
struct Route {
  std::string name;
  Side side;
  // The context and the input outlive the trial. One context serves all of a route's cases.
  std::function<Trial(Context&, const Input&)> prepare;
  // The stages that it computes, if not all.
  std::vector<std::string> stages{};
  // For its context. The harness sets the back end.
  Settings settings{};
  // Why it does not take this input, which is then shown as not run.
  std::function<std::optional<std::string>(const Input&)> declines{};
  // Its kernels use what the emulator lacks, so there it is shown as not run.
  bool is_cuda_only = false;
};

// Route::prepare from a function Output(Context&, const Input&) that does everything.
template <class Function>
auto in_one_step(const Function& function) {
  return [function](Context& context, const auto& input) {
    const auto output = std::make_shared<Output>();
    return Trial{[=, &context, &input] { *output = function(context, input); },
                 [=] { return *output; }};
  };
}

// An input to time, and the routes to time it on.
template <class Input>
struct Shape {
  std::string name;
  std::function<Input()> make;        // may throw Unavailable
  std::vector<std::string> routes{};  // none is all
  // The reference takes seconds on it: `check` leaves its pin alone, and `bench --quick` and the
  // emulator skip it.
  bool is_large = false;
  // Its stages hold only a seeded sample of the results, and its rows say so.
  bool is_sampled = false;
};

// Inputs of one kind at every power of two, for `tune`.
template <class Input>
struct Ladder {
  std::string name;
  std::function<Input(std::uint64_t work)> make;
  std::string route;  // for both sides
  unsigned least_power, most_power;
};

// The least that a card must do for an input, which `bench` holds against the card's ceilings.
struct Demand {
  double memory_bytes = 0;
  double logic_operations = 0;  // 32-bit instructions that are not multiply-adds
};

}  // namespace lockstep
