#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <lockstep/device.hpp>

namespace lockstep {

// How the harness watches a context's memory. Routes meet it only through Placed.
class Guard {
 public:
  enum class Kind : std::uint8_t { input, band };

  Guard() = default;
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  virtual ~Guard() = default;

  // The device to use in place of this one.
  virtual gpu::Device& wrap(gpu::Device& device) = 0;
  // What fills new memory in this run.
  [[nodiscard]] virtual std::byte pattern() const = 0;
  // The memory must keep its present bytes until the result is destroyed, and must outlive it.
  virtual std::shared_ptr<void> watch(std::span<const std::byte> memory, Kind kind) = 0;
};

}  // namespace lockstep
