// Runs one case on one route, under guard, and says what is wrong.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <lockstep/workload.hpp>

namespace lockstep::oracles {

struct Attempt {
  const Workload* workload;
  const Route<Workload::Input>* route;
  Backend backend;
  const Workload::Input* input;
  const Output* reference;
  std::uint64_t schedule_seed;
  // The case runs once. With a previous input it is thorough: it runs after that one through the
  // same workspace, and then three times, under three schedules, in memory of the other pattern.
  const Workload::Input* previous = nullptr;
};

struct Finding {
  std::string what;
  bool is_device_fault = false;  // after which a card's context may be of no more use
};

// Throws only if the adapter is at fault, or memory runs out.
std::optional<Finding> run_attempt(const Attempt& attempt);

// What two failures have in common if they have one cause: the stage that differs, or the kernel
// and its kind of fault. It holds no value of the input or output.
std::string kind_of(std::string_view what);

}  // namespace lockstep::oracles
