#include "gpu/emulator/launch.hpp"

#include <fmt/core.h>

#include <cstring>
#include <numeric>

namespace lockstep::emulator {
namespace {

constexpr gpu::Extent max_grid(0x7FFFFFFF, 65535, 65535);
constexpr gpu::Extent max_block(1024, 1024, 64);
constexpr std::uint64_t max_block_threads = 1024;
constexpr std::size_t max_argument_bytes = 32764;

bool fits(gpu::Extent size, gpu::Extent most) {
  return size.x - 1 < most.x && size.y - 1 < most.y && size.z - 1 < most.z;
}

std::string why_refused(const gpu::KernelCall& call, const gpu::LaunchShape& shape) {
  const auto& [grid, block, shared_bytes] = shape;
  if (!fits(grid, max_grid)) {
    return fmt::format("a card refuses a grid of {} x {} x {} blocks", grid.x, grid.y, grid.z);
  }
  if (!fits(block, max_block) || block.count() > max_block_threads) {
    return fmt::format("a card refuses a block of {} x {} x {} threads", block.x, block.y, block.z);
  }
  if (shared_bytes > max_shared_bytes) {
    return fmt::format("a card refuses {} bytes of shared memory", shared_bytes);
  }
  const std::size_t bytes = std::reduce(call.argument_bytes.begin(), call.argument_bytes.end());
  if (bytes > max_argument_bytes) {
    return fmt::format("a card refuses {} bytes of arguments", bytes);
  }
  if (grid.count() > UINT32_MAX) {
    return "the emulator runs fewer than 2^32 blocks";
  }
  return {};
}

template <class T>
bool holds(const std::vector<T>& array, const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) -
             reinterpret_cast<std::uintptr_t>(array.data()) <
         array.size() * sizeof(T);
}

}  // namespace

Launch::Launch(const gpu::KernelCall& call, const gpu::LaunchShape& shape,
               const KernelModule& module)
    : name_(call.name),
      shape_(shape),
      module_(&module),
      function_(call.function),
      invoke_(call.invoke) {
  if (const std::string reason = why_refused(call, shape); !reason.empty()) {
    throw gpu::Error(fmt::format("launch of {}: {}", name_, reason));
  }
  std::vector<std::size_t> first_lines;
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const std::size_t first = first_lines.emplace_back(arguments_.size());
    arguments_.resize(first + call.argument_bytes[index] / sizeof(Line) + 1);
    std::memcpy(static_cast<void*>(&arguments_[first]), call.arguments[index],
                call.argument_bytes[index]);
  }
  for (const std::size_t first : first_lines) {
    pointers_.push_back(&arguments_[first]);
  }
}

bool Launch::holds_argument(const void* address) const {
  return holds(arguments_, address) || holds(pointers_, address);
}

}  // namespace lockstep::emulator
