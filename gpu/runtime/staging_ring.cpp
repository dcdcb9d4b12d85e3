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

bool StagingRing::is_worth_staging(std::span<const std::byte> on_host,
                                   std::span<const std::byte> on_device) const {
  return on_host.size() > slot_bytes_ && on_host.size() == on_device.size() &&
         device_->memory_of(on_host.data()) == Memory::pageable;
}

template <class Move>
void StagingRing::for_each_part(Threads& threads, std::size_t total, const Move& move) {
  const std::size_t chunks = (total + slot_bytes_ - 1) / slot_bytes_;
  const std::size_t feeders = std::min({threads.count(), max_threads, chunks});
  grow(feeders * slots_per_thread);

  std::atomic<std::size_t> next_chunk = 0;
  threads.parallel_for(feeders, [&](std::size_t feeder) {
    for (std::size_t turn = 0, chunk = next_chunk++; chunk < chunks; ++turn, chunk = next_chunk++) {
      const Slot& slot = slots_[feeder * slots_per_thread + turn % slots_per_thread];
      const std::size_t offset = chunk * slot_bytes_;
      slot.drained.wait();
      move(slot, offset, std::min(slot_bytes_, total - offset));
    }
  });
}

void StagingRing::upload(Threads& threads, Stream& stream, std::span<const std::byte> from,
                         std::span<std::byte> to) {
  if (!is_worth_staging(from, to)) {
    stream.copy(from, to);
    return;
  }
  for_each_part(threads, from.size(), [&](const Slot& slot, std::size_t offset, std::size_t bytes) {
    std::memcpy(slot.bytes.data(), &from[offset], bytes);
    stream.copy(slot.bytes.first(bytes), to.subspan(offset, bytes));
    stream.record(slot.drained);
  });
}

void StagingRing::download(Threads& threads, Stream& stream, std::span<const std::byte> from,
                           std::span<std::byte> to) {
  if (!is_worth_staging(to, from)) {
    stream.copy(from, to);
    return;
  }
  for_each_part(threads, to.size(), [&](const Slot& slot, std::size_t offset, std::size_t bytes) {
    stream.copy(from.subspan(offset, bytes), slot.bytes.first(bytes));
    stream.record(slot.drained);
    slot.drained.wait();
    std::memcpy(&to[offset], slot.bytes.data(), bytes);
  });
}

}  // namespace lockstep::gpu
