// Small kernels, right and wrong, that all take an array of words and are launched by name.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include <lockstep/stream.hpp>

namespace lockstep::tests {

using SampleKernel = void (*)(gpu::Stream&, const gpu::LaunchShape&, unsigned* words);

struct Sample {
  std::string_view name;
  SampleKernel launch;
};

struct SoundKernels {
  static constexpr const char* library = "lockstep_test_kernels";

  std::span<const Sample> samples;
};

struct FaultyKernels {
  static constexpr const char* library = SoundKernels::library;

  std::span<const Sample> samples;
};

}  // namespace lockstep::tests
