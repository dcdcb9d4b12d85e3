#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>

#include <lockstep/device.hpp>
#include <lockstep/emulator/vector_types.hpp>

namespace lockstep::emulator {

inline uint3 coordinates(gpu::Extent extent, std::uint32_t index) {
  if (extent.y == 1 && extent.z == 1) {
    return {index, 0, 0};
  }
  return {static_cast<unsigned>(index % extent.x),
          static_cast<unsigned>(index / extent.x % extent.y),
          static_cast<unsigned>(index / extent.x / extent.y)};
}

// "block 3, thread (1, 2, 0)"
inline std::string describe_thread(const gpu::LaunchShape& shape, std::uint32_t block,
                                   std::uint32_t thread) {
  const auto describe = [](gpu::Extent extent, std::uint32_t index) {
    const auto [x, y, z] = coordinates(extent, index);
    return extent.count() == extent.x ? std::to_string(x) : fmt::format("({}, {}, {})", x, y, z);
  };
  return fmt::format("block {}, thread {}", describe(shape.grid, block),
                     describe(shape.block, thread));
}

}  // namespace lockstep::emulator
