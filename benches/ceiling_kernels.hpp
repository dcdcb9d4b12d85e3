#pragma once

#include <cstdint>
#include <span>

#include <lockstep/stream.hpp>

namespace lockstep::benches {

// Each writes to `sink` only so that its work cannot be optimised away.
struct CeilingKernels {
  static constexpr const char* library = "lockstep_ceiling_kernels";
  static constexpr std::uint64_t threads_per_multiprocessor = 1024;
  static constexpr std::uint64_t operations_per_round = 256;  // in each thread

  // The size is a multiple of 16 bytes.
  void (*read)(gpu::Stream&, std::span<const std::byte>, unsigned* sink);
  void (*do_logic)(gpu::Stream&, unsigned rounds, unsigned* sink);
  void (*do_nothing)(gpu::Stream&);
};

}  // namespace lockstep::benches
