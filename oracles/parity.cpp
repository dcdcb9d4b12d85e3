#include <lockstep/parity.hpp>

#include <fmt/core.h>

#include <algorithm>

#include "oracles/attempt.hpp"
#include "oracles/backends.hpp"
#include "oracles/compare.hpp"

namespace lockstep {

Parity check_parity(const Workload& workload, const Workload::Input& input,
                    const std::vector<Backend>& required) {
  const Output reference = oracles::output_or_refusal([&] { return workload.reference(input); });
  Parity parity;
  for (const Backend backend : {Backend::host, Backend::emulator, Backend::cuda, Backend::split}) {
    bool has_run = false;
    for (const auto& route : workload.routes) {
      if (!oracles::runs_on(route, backend)) {
        continue;
      }
      const std::string who = fmt::format("{}, route {}", name(backend), route.name);
      std::optional<std::string> excuse = oracles::why_unavailable(route, backend);
      if (!excuse && route.declines) {
        excuse = route.declines(input);
      }
      has_run = has_run || !excuse;
      if (excuse) {
        parity.not_run.push_back(fmt::format("{}: {}", who, *excuse));
      } else if (const auto finding = oracles::run_attempt(
                     {&workload, &route, backend, &input, &reference, 0, &input})) {
        parity.failed.push_back(fmt::format("{}: {}", who, finding->what));
      } else {
        parity.passed.push_back(who);
      }
    }
    if (!has_run && std::ranges::count(required, backend) > 0) {
      parity.failed.push_back(fmt::format(
          "{} is required, but did not run: {}", name(backend),
          oracles::why_unavailable({.backend = backend}).value_or("no route takes it")));
    }
  }
  return parity;
}

}  // namespace lockstep
