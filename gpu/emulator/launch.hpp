#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <lockstep/device.hpp>

#include "gpu/emulator/kernel_module.hpp"

namespace lockstep::emulator {

// A launch as it waits in a stream, with its own copy of the arguments.
class Launch {
 public:
  // Throws gpu::Error for a launch that a card would refuse.
  Launch(const gpu::KernelCall& call, const gpu::LaunchShape& shape, const KernelModule& module);
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch() = default;

  // Runs the kernel's body once, on the calling fiber.
  void invoke() const { invoke_(function_, pointers_.data()); }
  [[nodiscard]] bool holds_argument(const void* address) const;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const gpu::LaunchShape& shape() const { return shape_; }
  [[nodiscard]] const KernelModule& module() const { return *module_; }

 private:
  struct alignas(128) Line {
    std::byte bytes[128];
  };

  std::string name_;
  gpu::LaunchShape shape_;
  const KernelModule* module_;
  const void* function_;
  void (*invoke_)(const void*, void* const*);
  std::vector<Line> arguments_;
  std::vector<void*> pointers_;
};

}  // namespace lockstep::emulator
