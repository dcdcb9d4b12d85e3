#include "benches/peers/cub_histogram.hpp"

#include <cub/device/device_histogram.cuh>

namespace lockstep::benches {

std::size_t cub_histogram(gpu::StreamHandle stream, std::span<std::byte> scratch,
                          std::span<const std::uint8_t> bytes, std::uint32_t* bins) {
  std::size_t scratch_bytes = scratch.size();
  const cudaError_t status = cub::DeviceHistogram::HistogramEven(
      scratch.data(), scratch_bytes, bytes.data(), bins, 257, 0, 256,
      static_cast<int>(bytes.size()), static_cast<cudaStream_t>(stream));
  if (status != cudaSuccess) {
    throw gpu::Error(std::string("cub::DeviceHistogram::HistogramEven: ") +
                     cudaGetErrorString(status));
  }
  return scratch_bytes;
}

}  // namespace lockstep::benches
