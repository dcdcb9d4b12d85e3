// The state of a resident block, its warps and its threads.
#pragma once

#include <boost/context/fiber.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <lockstep/emulator/calls.hpp>

namespace lockstep::emulator {

inline constexpr unsigned warp_lanes = 32;

// Logical time within a launch. It moves on at each barrier, __syncwarp and fence.
using Time = std::uint32_t;

struct Block;
struct Warp;

struct CollectiveCall {
  Collective operation{};
  unsigned mask = 0;
  unsigned source_lane = 0;
  std::uint64_t value = 0;
};

struct CallSite {
  const char* file = "";
  int line = 0;
};

struct Thread {
  [[nodiscard]] unsigned lane() const { return index % warp_lanes; }

  // A fault abandons fibers in mid-kernel. Destroying one would unwind through code that was
  // compiled not to throw, so this union keeps the destructor from running.
  union Fiber {
    Fiber() : context() {}
    Fiber(Fiber&& /*other*/) noexcept : context() {}
    ~Fiber() {}  // NOLINT(modernize-use-equals-default): that would be deleted
    boost::context::fiber context;
  };

  Block* block = nullptr;
  Warp* warp = nullptr;
  std::uint16_t index = 0;
  uint3 coordinates{};
  bool started = false;
  bool wrote_shared = false;  // since the last barrier
  Time acquired = 0;          // it has seen a flag that was set after a fence at this time
  std::byte* stack = nullptr;
  Fiber fiber;
  CollectiveCall call;
  std::uint64_t result = 0;
};

// In which of the watchdog's periods something last happened.
struct Activity {
  std::uint64_t ran = 0;
  std::uint64_t polled = 0;
  std::uint64_t met_barrier = 0;
};

struct Warp {
  Thread* lanes = nullptr;
  unsigned live = 0;     // lanes that have not exited
  unsigned waiting = 0;  // lanes in a collective
  unsigned at_barrier = 0;
  unsigned gathering = 0;  // lanes in __activemask
  Time all_synced = 0;
  // Lane a has seen what lane b did before synced[a][b].
  std::array<std::array<Time, warp_lanes>, warp_lanes> synced{};
  Activity activity;
};

struct Block {
  unsigned slot = 0;  // which of the resident blocks it is
  std::uint32_t index = 0;
  uint3 coordinates{};
  std::vector<Thread> threads;
  std::vector<Warp> warps;
  std::vector<Thread*> runnable;
  unsigned live = 0;

  std::vector<Thread*> at_barrier;
  CallSite barrier_site;
  unsigned true_votes = 0;
  Thread* left_after_writing = nullptr;  // exited since the last barrier, with shared writes
  Time synced = 0;
  Time last_fence = 0;
  Activity activity;
};

template <class Visit>
void for_each_lane(unsigned mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) {
    visit(static_cast<unsigned>(std::countr_zero(mask)));
  }
}

// Something that a kernel did wrong, without the names of the kernel and the thread.
struct Fault {
  const Thread* thread;
  std::string what;
};

}  // namespace lockstep::emulator
