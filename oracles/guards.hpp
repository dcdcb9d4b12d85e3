#pragma once

#include <list>
#include <optional>
#include <string>
#include <utility>

#include <lockstep/guard.hpp>

#include "oracles/guarded_device.hpp"

namespace lockstep::oracles {

// The guards of one context. They must outlive it.
class Guards final : public Guard {
 public:
  explicit Guards(std::byte pattern) : pattern_(pattern) {}

  gpu::Device& wrap(gpu::Device& device) override;
  [[nodiscard]] std::byte pattern() const override { return pattern_; }
  std::shared_ptr<void> watch(std::span<const std::byte> memory, Kind kind) override;

  // As a call returns.
  void check_streams(gpu::StreamHandle own);
  // Waits for the device.
  void check_memory();
  // The first since the last call.
  std::optional<std::string> take_complaint() { return std::exchange(complaint_, std::nullopt); }

 private:
  struct Watched {
    std::span<const std::byte> memory;
    Kind kind;
    std::vector<std::byte> bytes;
  };

  void complain(std::string what);
  std::vector<std::byte> read(std::span<const std::byte> memory);
  void check(const Watched& watched);

  std::byte pattern_;
  std::optional<std::string> complaint_;
  std::unique_ptr<GuardedDevice> device_;
  std::list<Watched> watched_;
};

}  // namespace lockstep::oracles
