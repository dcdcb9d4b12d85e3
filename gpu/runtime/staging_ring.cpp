#include "gpu/runtime/staging_ring.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

namespace lockstep::gpu {

void StagingRing::grow(std::size_t slot_count) {
  if (slots_.size() >= slot_count) {
    return;
  }
  const std::size_t bytes = (slot_count - slots_.size()) * slot_bytes_;
  const auto memory = memory_.emplace_back(*device_, bytes, Memory::pinned).span();
  for (std::size_t offset = 0; offset < bytes; offset += slot_bytes_) {
    slots_.push_back({memory.subspan(offset, slot_bytes_), Event(*device_)});
  }
}

void StagingRing::upload(Threads& threads, Stream& stream, std::span<const std::byte> from,
                         std::span<std::byte> to) {
  if (from.size() <= slot_bytes_ || from.size() != to.size() ||
      device_->memory_of(from.data()) != Memory::pageable) {
    stream.copy(from, to);
    return;
  }
  const std::size_t chunks = (from.size() + slot_bytes_ - 1) / slot_bytes_;
  const std::size_t feeders = std::min({threads.count(), max_threads, chunks});
  grow(feeders * slots_per_thread);

  std::atomic<std::size_t> next_chunk = 0;
  threads.parallel_for(feeders, [&](std::size_t feeder) {
    for (std::size_t turn = 0, chunk = next_chunk++; chunk < chunks; ++turn, chunk = next_chunk++) {
      const Slot& slot = slots_[feeder * slots_per_thread + turn % slots_per_thread];
      const std::size_t offset = chunk * slot_bytes_;
      const std::size_t bytes = std::min(slot_bytes_, from.size() - offset);
      slot.drained.wait();
      std::memcpy(slot.bytes.data(), &from[offset], bytes);
      stream.copy(slot.bytes.first(bytes), to.subspan(offset, bytes));
      stream.record(slot.drained);
    }
  });
}

}  // namespace lockstep::gpu
