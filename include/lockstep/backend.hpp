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
  automatic,  // cuda for data on a card, otherwise host; never the emulator
};

constexpr std::string_view name(Backend backend) {
  constexpr std::array<std::string_view, 5> names{"reference", "host", "cuda", "emulator", "auto"};
  return names.at(static_cast<std::size_t>(backend));
}

constexpr bool runs_kernels(Backend backend) {
  return backend == Backend::cuda || backend == Backend::emulator;
}

}  // namespace lockstep
