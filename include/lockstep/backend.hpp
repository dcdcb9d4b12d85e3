#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace lockstep {

enum class Backend : std::uint8_t {
  reference,  // the specification as plain loops
  host,       // the tuned CPU engine
  cuda,       // the kernels on a card
  emulator,   // the same kernels on the CPU, with every access checked
  split,      // the host and the device at once, each on a share of the work
  automatic,  // whichever of host, cuda and split has been fastest at this size
};

inline constexpr std::array all_backends{Backend::reference, Backend::host,  Backend::cuda,
                                         Backend::emulator,  Backend::split, Backend::automatic};

constexpr std::string_view name(Backend backend) {
  constexpr std::array<std::string_view, all_backends.size()> names{"reference", "host",  "cuda",
                                                                    "emulator",  "split", "auto"};
  return names.at(static_cast<std::size_t>(backend));
}

// And nothing else.
constexpr bool runs_kernels(Backend backend) {
  return backend == Backend::cuda || backend == Backend::emulator;
}

constexpr bool uses_card(Backend backend) {
  return backend == Backend::cuda || backend == Backend::split;
}

}  // namespace lockstep
