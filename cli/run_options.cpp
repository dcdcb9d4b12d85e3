#include "cli/run_options.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/info.h>

#include <algorithm>
#include <set>

namespace lockstep::cli {
namespace {

constexpr int max_default_workers = 8;

}  // namespace

Backends::Backends(const RunOptions& options, const std::vector<Backend>& required) {
  std::set<Backend> demanded(required.begin(), required.end());
  demanded.insert(options.backends.begin(), options.backends.end());
  if (demanded.contains(Backend::reference) || demanded.contains(Backend::automatic)) {
    throw InputError(
        "host, cuda, split and emulator are compared with the reference; name one of those");
  }
  std::vector<oracles::Target> targets;
  for (const Backend backend : {Backend::host, Backend::cuda, Backend::emulator, Backend::split}) {
    if (options.backends.empty() || demanded.contains(backend)) {
      all.push_back(backend);
      targets.push_back({backend});
    }
  }
  const auto reasons = oracles::why_unavailable(targets, runner_settings(options));
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (const auto& reason = reasons[index]) {
      if (demanded.contains(all[index])) {
        throw Unavailable(
            fmt::format("{} is required, but cannot run: {}", name(all[index]), *reason));
      }
      missing[all[index]] = *reason;
    }
  }
}

std::regex row_filter(const std::string& pattern) {
  try {
    return std::regex(pattern);
  } catch (const std::regex_error& error) {
    throw InputError(fmt::format("--filter {:?}: {}", pattern, error.what()));
  }
}

oracles::RunnerSettings runner_settings(const RunOptions& options) {
  if (options.timeout_seconds == 0) {
    throw InputError("--timeout must be at least 1");
  }
  return {options.workers != 0, options.timeout_seconds};
}

oracles::CheckerSettings checker_settings(const RunOptions& options, const Backends& backends) {
  const std::size_t workers =
      options.workers.value_or(std::min(tbb::info::default_concurrency(), max_default_workers));
  return {.backends = backends.all,
          .workers = std::max<std::size_t>(workers, 1),
          .runner = runner_settings(options)};
}

}  // namespace lockstep::cli
