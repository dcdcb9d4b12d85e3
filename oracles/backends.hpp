#pragma once

#include <optional>
#include <string>
#include <vector>

#include <lockstep/workload.hpp>

namespace lockstep::oracles {

// Why a context with these settings cannot be had here, if it cannot.
std::optional<std::string> why_unavailable(const Settings& settings);

// Throws Unavailable, naming the back end and the reason.
void require(Backend backend);

inline bool runs_on(const Route<Workload::Input>& route, Backend backend) {
  return (route.side == Side::device) == runs_kernels(backend);
}

inline Settings settings_on(const Route<Workload::Input>& route, Backend backend) {
  Settings settings = route.settings;
  settings.backend = backend;
  return settings;
}

}  // namespace lockstep::oracles
