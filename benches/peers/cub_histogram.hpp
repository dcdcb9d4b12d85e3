#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <lockstep/device.hpp>

namespace lockstep::benches {

// cub::DeviceHistogram::HistogramEven on fewer than 2^31 bytes, into 32-bit bins: its fastest form.
// With no scratch, only says how much is needed.
std::size_t cub_histogram(gpu::StreamHandle stream, std::span<std::byte> scratch,
                          std::span<const std::uint8_t> bytes, std::uint32_t* bins);

}  // namespace lockstep::benches
