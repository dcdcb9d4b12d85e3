#include <fmt/format.h>

#include "cli/chosen_card.hpp"
#include "cli/commands.hpp"
#include "oracles/backends.hpp"

namespace lockstep::cli {
namespace {

std::string describe(const gpu::DeviceInfo& device) {
  return fmt::format("{}, {} multiprocessors, {} GiB", device.name, device.multiprocessors,
                     device.memory_bytes >> 30);
}

std::string describe_host() {
  std::vector<std::string> supported;
  for (const HostVectors& vectors : host_vectors()) {
    if (vectors.supported) {
      supported.push_back(vectors.name);
    }
  }
  return fmt::format("the tuned CPU engines; vectors: {}", fmt::join(supported, ", "));
}

void list_backends() {
  const auto row = [](Backend backend, std::string_view text) {
    fmt::print("  {:<10} {}\n", name(backend), text);
  };
  fmt::print("back ends\n");
  row(Backend::reference, "the specifications as plain loops");
  row(Backend::host, describe_host());
  for (const Backend backend : {Backend::cuda, Backend::emulator}) {
    if (const auto reason = oracles::why_unavailable({.backend = backend})) {
      row(backend, "missing: " + *reason);
    } else if (backend == Backend::emulator) {
      row(backend, describe(gpu::emulator().info()));
    } else {
      for (int card = 0; card < gpu::card_count(); ++card) {
        row(backend, fmt::format("card {}: {}", chosen_card().value_or(card),
                                 describe(gpu::card(card).info())));
      }
    }
  }
  const bool has_card = !oracles::why_unavailable({.backend = Backend::split});
  row(Backend::split, has_card ? "host and cuda at once" : "missing: it needs cuda");
  row(Backend::automatic, has_card ? "whichever of host, cuda and split has been fastest" : "host");
}

}  // namespace

Status list(const Registry& registry) {
  constexpr std::array sides{"host route", "device route", "split route"};
  list_backends();
  for (const Workload* workload : registry.select({})) {
    fmt::print("\nworkload {}\n", workload->name);
    for (const auto& route : workload->routes) {
      fmt::print("  {:<13} {}\n", sides.at(static_cast<std::size_t>(route.side)), route.name);
    }
    for (const auto& shape : workload->shapes) {
      fmt::print("  {:<13} {}\n", "shape", shape.name);
    }
    for (const auto& ladder : workload->ladders) {
      fmt::print("  {:<13} {}\n", "ladder", ladder.name);
    }
  }
  return Status::passed;
}

}  // namespace lockstep::cli
