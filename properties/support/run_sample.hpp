#pragma once

#include <algorithm>
#include <stdexcept>
#include <vector>

#include <lockstep/buffer.hpp>

#include "properties/kernels/samples.hpp"

namespace lockstep::tests {

using Words = std::vector<unsigned>;

template <class Table = SoundKernels>
SampleKernel sample(const gpu::Device& device, std::string_view name) {
  const std::span<const Sample> samples = gpu::kernels<Table>(device).samples;
  const auto found = std::ranges::find(samples, name, &Sample::name);
  if (found == samples.end()) {
    throw std::logic_error("there is no sample kernel " + std::string(name));
  }
  return found->launch;
}

template <class Table = SoundKernels>
Words run_sample(gpu::Stream& stream, std::string_view name, const gpu::LaunchShape& shape,
                 const Words& words) {
  const gpu::Buffer<unsigned> buffer(stream, words);
  sample<Table>(stream.device(), name)(stream, shape, buffer.data());
  return buffer.download(stream);
}

}  // namespace lockstep::tests
