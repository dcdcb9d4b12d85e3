#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "gpu/emulator/block.hpp"

namespace lockstep::emulator {

struct Access {
  std::uint32_t block = 0;
  Time time = 0;
  std::uint16_t thread = 0;
  AccessKind kind = AccessKind::none;
  std::uint8_t padding = 0;  // without it, GCC copies eleven bytes in moves that stall
};

// Which earlier accesses of a launch a thread is sure to see.
//
// Barriers and __syncwarp are followed exactly. For fences, a vector clock for each of thousands
// of threads would cost too much, so each flag and thread keeps one time: an access is seen if a
// fence covered it and the reader has read any flag set after a later fence. That can miss a race
// in one schedule, but reports none that is not there.
class Ordering {
 public:
  [[nodiscard]] Access stamp(const Thread& thread, AccessKind kind) const {
    return {thread.block->index, now_, thread.index, kind};
  }

  [[nodiscard]] bool sees(const Thread& thread, const Access& earlier) const {
    if (earlier.block == thread.block->index &&
        (earlier.thread == thread.index || earlier.time < thread.block->synced ||
         (earlier.thread / warp_lanes == thread.index / warp_lanes &&
          earlier.time < lane_synced(thread, earlier.thread % warp_lanes)))) {
      return true;
    }
    return earlier.time < thread.acquired && is_fenced(thread, earlier);
  }

  void pass_barrier(Block& block);
  void sync_lanes(Warp& warp, unsigned lanes);
  // What one lane learned from a flag, the others learn through any collective.
  static void share_acquired(Warp& warp, unsigned lanes);

  void fence(Thread& thread, Scope scope);
  void set_flag(const Thread& thread, const void* flag);
  void read_flag(Thread& thread, const void* flag) const;

 private:
  // A block's accesses before these times have been fenced at one scope.
  struct Fenced {
    Time all_threads = 0;
    std::vector<Time> by_thread;
  };

  static Time lane_synced(const Thread& thread, unsigned other_lane) {
    return std::max(thread.warp->all_synced, thread.warp->synced[thread.lane()][other_lane]);
  }

  [[nodiscard]] bool is_fenced(const Thread& reader, const Access& earlier) const;
  Time tick(const Thread& thread);

  Time now_ = 1;
  std::unordered_map<std::uint32_t, std::array<Fenced, 2>> fenced_;  // by block, then Scope
  std::unordered_map<const void*, Time> flags_;
};

}  // namespace lockstep::emulator
