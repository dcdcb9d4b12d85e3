#include "oracles/backends.hpp"

#include <fmt/core.h>

#include "gpu/runtime/json_file.hpp"

namespace lockstep::oracles {

std::optional<std::string> why_unavailable(const Settings& settings) {
  try {
    const Context context(settings);
    return std::nullopt;
  } catch (const Unavailable& missing) {
    return without_folders(missing.what());
  } catch (const gpu::Error& unusable) {
    return unusable.what();
  }
}

std::optional<std::string> why_unavailable(const Route<Workload::Input>& route, Backend backend) {
  const auto reason = why_not_built(route, backend);
  return reason ? reason : why_unavailable(settings_on(route, backend));
}

void require(Backend backend) {
  if (const auto reason = why_unavailable({.backend = backend})) {
    throw Unavailable(fmt::format("{} is required, but cannot run: {}", name(backend), *reason));
  }
}

}  // namespace lockstep::oracles
