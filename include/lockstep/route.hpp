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

// A device route runs on both `cuda` and `emulator`.
enum class Side : std::uint8_t { host, device };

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
  std::function<Input()> make;  // may throw Unavailable
  std::vector<std::string> routes;
  // The reference takes seconds on it, so `check` leaves its pin alone and `bench --quick` skips
  // it.
  bool is_large = false;
  // Its stages hold only a seeded sample of the results, and its rows say so.
  bool is_sampled = false;
};

}  // namespace lockstep
