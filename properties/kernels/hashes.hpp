#pragma once

#include <lockstep/stream.hpp>
#include <lockstep/trace_types.hpp>

namespace lockstep::tests {

struct HashKernels {
  static constexpr const char* library = "lockstep_test_kernels";

  // Two digests: of the bytes at once, and of them fed one at a time.
  void (*hash)(gpu::Stream&, std::span<const std::uint8_t>, trace::Digest* digests);
};

}  // namespace lockstep::tests
