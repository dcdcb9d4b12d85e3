#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "gpu/emulator/block.hpp"

namespace lockstep::emulator {

// Tells a livelock from a long wait. A poll is a volatile read, or an atomic that changes nothing.
// A period ends with any progress: an exit, a write that another block could see, or a first look
// at some memory. A launch is stuck if a period goes on for very many polls, and every warp that
// ran in it was polling, or waiting at barriers for one that was.
class Watchdog {
 public:
  void progress() {
    ++period_;
    polls_ = 0;
  }

  void ran(Thread& thread) const { thread.warp->activity.ran = period_; }
  void met_barrier(Thread& thread) const { thread.warp->activity.met_barrier = period_; }

  void poll(Thread& thread, std::span<const Block> blocks) {
    thread.warp->activity.polled = thread.block->activity.polled = period_;
    if (++polls_ == patience / 2) {
      ++period_;  // forget a warp that waited once and has worked ever since
    }
    if (polls_ < patience) {
      return;
    }
    if (std::ranges::all_of(blocks, [&](const Block& block) { return only_waits(block); })) {
      throw Fault{&thread,
                  "livelock: every running warp polls memory that none of them changes; a block "
                  "that is not resident cannot be waited for"};
    }
    progress();
  }

 private:
  static constexpr std::uint64_t patience = std::uint64_t{1} << 20;

  [[nodiscard]] bool only_waits(const Block& block) const {
    return std::ranges::all_of(block.warps, [&](const Warp& warp) {
      return warp.activity.ran != period_ || warp.activity.polled == period_ ||
             (warp.activity.met_barrier == period_ && block.activity.polled == period_);
    });
  }

  std::uint64_t period_ = 1;
  std::uint64_t polls_ = 0;
};

}  // namespace lockstep::emulator
