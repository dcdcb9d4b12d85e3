#pragma once

#include <optional>
#include <string>
#include <vector>

#include <lockstep/workload.hpp>

namespace lockstep::oracles {

// Why a context with these settings cannot be had here, if it cannot.
std::optional<std::string> why_unavailable(const Settings& settings);

// Likewise for a route.
std::optional<std::string> why_unavailable(const Route<Workload::Input>& route, Backend backend);

// Throws Unavailable, naming the back end and the reason.
void require(Backend backend);

inline bool runs_on(const Route<Workload::Input>& route, Backend backend) {
  if (route.side == Side::both || backend == Backend::split) {
    return route.side == Side::both && (backend == Backend::split || backend == Backend::emulator);
  }
  return (route.side == Side::device) == runs_kernels(backend);
}

inline std::optional<std::string> why_not_built(const Route<Workload::Input>& route,
                                                Backend backend) {
  if (route.is_cuda_only && backend == Backend::emulator) {
    return "it is registered for cuda alone";
  }
  return std::nullopt;
}

inline Settings settings_on(const Route<Workload::Input>& route, Backend backend) {
  Settings settings = route.settings;
  settings.backend = backend;
  if (route.side == Side::both && backend == Backend::emulator) {
    settings.backend = Backend::split;
    settings.device = Backend::emulator;
  }
  return settings;
}

}  // namespace lockstep::oracles
