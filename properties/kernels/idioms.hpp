#pragma once

#include <span>

#include "properties/kernels/samples.hpp"

namespace lockstep::tests {

struct IdiomKernels {
  static constexpr const char* library = SoundKernels::library;

  std::span<const Sample> samples;
  // The sample `weigh` multiplies four words by a constant 2 x 2 array, and keeps their sum.
  void (*set_weights)(gpu::Stream&, std::span<const unsigned> weights, std::size_t first);
  void (*read_sum)(gpu::Stream&, std::span<unsigned> sum, std::size_t first);
};

}  // namespace lockstep::tests
