#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "gpu/emulator/ordering.hpp"
#include "gpu/emulator/regions.hpp"

namespace lockstep::emulator {

// Finds two accesses to one byte that nothing orders, unless both read, or both are strong, or
// both write the same value. Throws a Fault that names the other thread.
class RaceChecker {
 public:
  RaceChecker(const Launch& launch, const Ordering& ordering)
      : launch_(&launch), ordering_(&ordering) {}

  // Returns whether the launch had touched none of this memory before.
  bool check(const Thread& thread, Region& region, const void* address, std::size_t bytes,
             AccessKind kind);

  // Makes the thread's plain read of this word, since it last gave way, count as a volatile one.
  void excuse_read(const Thread& thread, Region& region, const void* address, std::size_t bytes);

  // Call before another thread runs.
  void settle(const Thread& thread) {
    if (!guesses_.empty()) {
      report(thread, guesses_.front());
    }
    if (!overwrites_.empty()) {
      settle_overwrites(thread);
    }
  }

 private:
  struct Race {
    const Region* region;
    const std::byte* address;
    AccessKind kind;
    Access earlier;
  };

  // A hook runs before its write, so whether the value is the same is known only later.
  struct Overwrite {
    Race race;
    std::size_t bytes;
    std::array<std::byte, 4> old;
  };

  void check_history(const Thread& thread, History& history, const Region& region,
                     std::span<const std::byte> bytes, AccessKind kind);
  void settle_overwrites(const Thread& thread);
  [[noreturn]] void report(const Thread& thread, const Race& race) const;

  const Launch* launch_;
  const Ordering* ordering_;
  std::vector<Overwrite> overwrites_;
  std::vector<Race> guesses_;  // plain reads beside atomics, which may yet be excused
  unsigned accesses_after_guess_ = 0;
};

}  // namespace lockstep::emulator
