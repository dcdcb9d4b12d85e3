#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <lockstep/buffer.hpp>

#include "gpu/runtime/threads.hpp"

namespace lockstep::gpu {

// Moves pageable memory through pinned slots. The driver does the same with one thread, which
// cannot fill the link; here several threads copy some slots while the card copies others.
class StagingRing {
 public:
  static constexpr std::size_t tuned_slot_bytes = std::size_t{2} << 20;

  StagingRing(Device& device, std::size_t slot_bytes) : device_(&device), slot_bytes_(slot_bytes) {}

  // Returns when `from` has been read. `to` is ready in the stream's order.
  void upload(Threads& threads, Stream& stream, std::span<const std::byte> from,
              std::span<std::byte> to);
  // As Stream::copy, it returns when pageable memory has been written.
  void download(Threads& threads, Stream& stream, std::span<const std::byte> from,
                std::span<std::byte> to);

 private:
  static constexpr std::size_t slots_per_thread = 2;
  static constexpr std::size_t max_threads = 16;

  struct Slot {
    std::span<std::byte> bytes;
    Event drained;
  };

  void grow(std::size_t slot_count);
  [[nodiscard]] bool is_worth_staging(std::span<const std::byte> on_host,
                                      std::span<const std::byte> on_device) const;
  // Calls move(an idle slot, its part's offset, its size) for each part of `total` bytes.
  template <class Move>
  void for_each_part(Threads& threads, std::size_t total, const Move& move);

  Device* device_;
  std::size_t slot_bytes_;
  std::vector<Buffer<std::byte>> memory_;
  std::vector<Slot> slots_;
};

}  // namespace lockstep::gpu
