#pragma once

#include <regex>

#include "cli/commands.hpp"
#include "oracles/checker.hpp"

namespace lockstep::cli {

// The back ends to run, and why those that are missing are. Throws Unavailable for a demanded one.
struct Backends {
  explicit Backends(const RunOptions& options, const std::vector<Backend>& required = {});

  std::vector<Backend> all;
  std::map<Backend, std::string> missing;
};

// Throws InputError if it is not a regular expression.
std::regex row_filter(const std::string& pattern);

oracles::RunnerSettings runner_settings(const RunOptions& options);
oracles::CheckerSettings checker_settings(const RunOptions& options, const Backends& backends);

}  // namespace lockstep::cli
