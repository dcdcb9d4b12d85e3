#include "gpu/emulator/ordering.hpp"

#include <algorithm>

namespace lockstep::emulator {

Time Ordering::tick(const Thread& thread) {
  if (now_ == UINT32_MAX) {
    throw Fault{&thread, "the emulator follows fewer than 2^32 barriers and fences in a launch"};
  }
  return ++now_;
}

void Ordering::pass_barrier(Block& block) {
  block.synced = tick(block.threads.front());
  if (!flags_.empty()) {
    const Time acquired = std::ranges::max(block.at_barrier, {}, &Thread::acquired)->acquired;
    for (Thread* thread : block.at_barrier) {
      thread->acquired = acquired;
    }
  }
}

void Ordering::sync_lanes(Warp& warp, unsigned lanes) {
  const Time now = tick(*warp.lanes);
  if (lanes == warp.live) {
    warp.all_synced = now;
    return;
  }
  std::array<Time, warp_lanes> seen{};
  for_each_lane(lanes, [&](unsigned lane) {
    std::ranges::transform(seen, warp.synced[lane], seen.begin(), std::ranges::max);
    seen[lane] = now;
  });
  for_each_lane(lanes, [&](unsigned lane) { warp.synced[lane] = seen; });
}

void Ordering::share_acquired(Warp& warp, unsigned lanes) {
  Time acquired = 0;
  for_each_lane(lanes,
                [&](unsigned lane) { acquired = std::max(acquired, warp.lanes[lane].acquired); });
  if (acquired != 0) {
    for_each_lane(lanes, [&](unsigned lane) { warp.lanes[lane].acquired = acquired; });
  }
}

void Ordering::fence(Thread& thread, Scope scope) {
  Block& block = *thread.block;
  block.last_fence = tick(thread);
  const unsigned first_of_warp = thread.index - thread.lane();
  // A fence also covers what its thread has seen of others, and every narrower scope.
  for (std::size_t level = 0; level <= static_cast<std::size_t>(scope); ++level) {
    Fenced& fenced = fenced_[block.index][level];
    fenced.all_threads = block.synced;
    fenced.by_thread.resize(block.warps.size() * warp_lanes);
    for (unsigned lane = 0; lane < warp_lanes; ++lane) {
      Time& time = fenced.by_thread[first_of_warp + lane];
      time = std::max(time, lane_synced(thread, lane));
    }
    fenced.by_thread[thread.index] = block.last_fence;
  }
}

void Ordering::set_flag(const Thread& thread, const void* flag) {
  if (thread.block->last_fence != 0) {
    Time& time = flags_[flag];
    time = std::max(time, thread.block->last_fence);
  }
}

void Ordering::read_flag(Thread& thread, const void* flag) const {
  if (const auto found = flags_.find(flag); found != flags_.end()) {
    thread.acquired = std::max(thread.acquired, found->second);
  }
}

bool Ordering::is_fenced(const Thread& reader, const Access& earlier) const {
  const auto found = fenced_.find(earlier.block);
  if (found == fenced_.end()) {
    return false;
  }
  const Scope scope = earlier.block == reader.block->index ? Scope::block : Scope::device;
  const Fenced& fenced = found->second[static_cast<std::size_t>(scope)];
  return !fenced.by_thread.empty() &&
         earlier.time < std::max(fenced.all_threads, fenced.by_thread[earlier.thread]);
}

}  // namespace lockstep::emulator
