#pragma once

#include <lockstep/device.hpp>

#include "gpu/emulator/block.hpp"
#include "gpu/emulator/ordering.hpp"

namespace lockstep::emulator {

// Barriers and warp collectives. A thread that arrives is put back among its block's runnable
// threads, with its result, once the others have arrived too. Misuse throws a Fault.
class Synchronizer {
 public:
  Synchronizer(const gpu::LaunchShape& shape, Ordering& ordering, gpu::Counts& counts)
      : shape_(&shape), ordering_(&ordering), counts_(&counts) {}

  void arrive_at_barrier(Thread& thread, bool vote, CallSite site);
  void arrive_at_collective(Thread& thread, const CollectiveCall& call);
  // For __activemask: gives each lane that is gathering at the member's instruction the mask of
  // them all. A patient member does so only when no other lane could still come.
  static bool try_to_gather(const Thread& member, bool is_patient);
  // As on a card, nothing waits for a thread that has exited.
  void exit(Thread& thread);

  // Why a block whose threads are all waiting cannot go on.
  static Fault explain_deadlock(const Block& block);

 private:
  void release_barrier_if_full(Block& block);
  void complete_collective_if_full(const Thread& member);
  [[nodiscard]] std::string describe(const Thread& thread) const;

  const gpu::LaunchShape* shape_;
  Ordering* ordering_;
  gpu::Counts* counts_;
};

}  // namespace lockstep::emulator
