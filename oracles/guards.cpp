#include "oracles/guards.hpp"

#include <fmt/core.h>

namespace lockstep::oracles {

gpu::Device& Guards::wrap(gpu::Device& device) {
  device_ = std::make_unique<GuardedDevice>(
      device, pattern_, [this](std::string what) { complain(std::move(what)); });
  return *device_;
}

std::shared_ptr<void> Guards::watch(std::span<const std::byte> memory, Kind kind) {
  const auto watched = watched_.insert(watched_.end(), {memory, kind, read(memory)});
  const auto end_watch = [this, watched](const void* /*unused*/) {
    try {
      check(*watched);
    } catch (const std::exception& error) {
      complain(error.what());
    }
    watched_.erase(watched);
  };
  return {nullptr, end_watch};
}

void Guards::check_streams(gpu::StreamHandle own) {
  if (device_) {
    device_->check_streams(own);
  }
}

void Guards::check_memory() {
  if (device_) {
    device_->read({});
    device_->check_bands();
  }
  for (const Watched& watched : watched_) {
    check(watched);
  }
}

void Guards::complain(std::string what) {
  if (!complaint_) {
    complaint_ = std::move(what);
  }
}

std::vector<std::byte> Guards::read(std::span<const std::byte> memory) {
  return device_ ? device_->read(memory) : std::vector(memory.begin(), memory.end());
}

void Guards::check(const Watched& watched) {
  const std::vector<std::byte> now = read(watched.memory);
  if (now == watched.bytes) {
    return;
  }
  const auto [before, after] = std::ranges::mismatch(watched.bytes, now);
  complain(watched.kind == Kind::band
               ? "a guard band was written: next to an output in pageable memory"
               : fmt::format("an input was changed: byte {} of {} was {:#04x}, and is {:#04x}",
                             after - now.begin(), now.size(), std::to_integer<int>(*before),
                             std::to_integer<int>(*after)));
}

}  // namespace lockstep::oracles
