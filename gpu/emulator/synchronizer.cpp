#include "gpu/emulator/synchronizer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "gpu/emulator/collectives.hpp"
#include "gpu/emulator/coordinates.hpp"

namespace lockstep::emulator {
namespace {

std::string describe_barrier(CallSite site) {
  return fmt::format("the barrier at {}:{}", std::filesystem::path(site.file).filename().string(),
                     site.line);
}

std::string describe_call(const CollectiveCall& call) {
  return fmt::format("{} with mask {:#010x}", name(call.operation), call.mask);
}

bool same_site(CallSite a, CallSite b) {
  return a.line == b.line && (a.file == b.file || std::strcmp(a.file, b.file) == 0);
}

// The lanes that `member` waits for and that are not in the same collective.
unsigned absent_lanes(const Thread& member) {
  const Warp& warp = *member.warp;
  const unsigned wanted = member.call.mask & warp.live;
  unsigned absent = wanted & ~warp.waiting;
  if (absent == 0) {
    for_each_lane(wanted, [&](unsigned lane) {
      const CollectiveCall& call = warp.lanes[lane].call;
      if (call.mask != member.call.mask || call.operation != member.call.operation) {
        absent |= 1U << lane;
      }
    });
  }
  return absent;
}

}  // namespace

std::string Synchronizer::describe(const Thread& thread) const {
  return describe_thread(*shape_, thread.block->index, thread.index);
}

void Synchronizer::arrive_at_barrier(Thread& thread, bool vote, CallSite site) {
  Block& block = *thread.block;
  if (!block.at_barrier.empty() && !same_site(site, block.barrier_site)) {
    throw Fault{&thread, fmt::format("divergent barrier: it waits at {}, and {} at {}",
                                     describe_barrier(site), describe(*block.at_barrier.front()),
                                     describe_barrier(block.barrier_site))};
  }
  block.barrier_site = site;
  block.at_barrier.push_back(&thread);
  thread.warp->at_barrier |= 1U << thread.lane();
  block.true_votes += vote ? 1 : 0;
  release_barrier_if_full(block);
}

void Synchronizer::release_barrier_if_full(Block& block) {
  if (block.at_barrier.empty() || block.at_barrier.size() < block.live) {
    return;
  }
  // An early return is harmless, unless the barrier was meant to publish what the thread wrote.
  if (block.left_after_writing != nullptr) {
    throw Fault{block.left_after_writing,
                fmt::format("divergent barrier: it wrote shared memory and exited without {}",
                            describe_barrier(block.barrier_site))};
  }
  ordering_->pass_barrier(block);
  for (Thread* thread : block.at_barrier) {
    thread->result = std::uint64_t{block.live} << 32 | block.true_votes;
    thread->wrote_shared = false;
    thread->warp->at_barrier = 0;
  }
  std::swap(block.runnable, block.at_barrier);
  block.true_votes = 0;
  ++counts_->barriers;
}

void Synchronizer::arrive_at_collective(Thread& thread, const CollectiveCall& call) {
  const unsigned own_bit = 1U << thread.lane();
  if ((call.mask & own_bit) == 0) {
    throw Fault{&thread, fmt::format("bad lane mask: lane {} calls {}, which leaves it out",
                                     thread.lane(), describe_call(call))};
  }
  thread.call = call;
  thread.warp->waiting |= own_bit;
  complete_collective_if_full(thread);
}

void Synchronizer::complete_collective_if_full(const Thread& member) {
  if (absent_lanes(member) != 0) {
    return;
  }
  Warp& warp = *member.warp;
  const unsigned lanes = member.call.mask & warp.live;
  if (member.call.operation == Collective::sync) {
    ordering_->sync_lanes(warp, lanes);
  }
  Ordering::share_acquired(warp, lanes);
  compute_results(member.call.operation, warp, lanes);
  for_each_lane(lanes, [&](unsigned lane) { member.block->runnable.push_back(&warp.lanes[lane]); });
  warp.waiting &= ~lanes;
  ++counts_->collectives;
}

bool Synchronizer::try_to_gather(const Thread& member, bool is_patient) {
  Warp& warp = *member.warp;
  if ((warp.gathering >> member.lane() & 1) == 0) {
    return true;
  }
  if (is_patient && (warp.live & ~(warp.gathering | warp.waiting | warp.at_barrier)) != 0) {
    return false;
  }
  const unsigned lanes = lanes_holding(warp, warp.gathering, member.call.value);
  for_each_lane(lanes, [&](unsigned lane) { warp.lanes[lane].result = lanes; });
  warp.gathering &= ~lanes;
  return true;
}

void Synchronizer::exit(Thread& thread) {
  Block& block = *thread.block;
  Warp& warp = *thread.warp;
  --block.live;
  warp.live &= ~(1U << thread.lane());
  if (thread.wrote_shared) {
    block.left_after_writing = &thread;
  }
  for_each_lane(warp.waiting, [&](unsigned lane) {
    if ((warp.waiting >> lane & 1) != 0) {
      complete_collective_if_full(warp.lanes[lane]);
    }
  });
  release_barrier_if_full(block);
}

Fault Synchronizer::explain_deadlock(const Block& block) {
  // Threads at one barrier would have been released, so some lane is in a collective.
  const Warp& warp = *std::ranges::find_if(block.warps, &Warp::waiting);
  const Thread& member = warp.lanes[std::countr_zero(warp.waiting)];
  const Thread& absent = warp.lanes[std::countr_zero(absent_lanes(member))];
  const bool in_collective = (warp.waiting >> absent.lane() & 1) != 0;
  return {&member, fmt::format("{}: lane {} waits in {} for lane {}, which waits {}",
                               in_collective ? "bad lane mask" : "deadlock", member.lane(),
                               describe_call(member.call), absent.lane(),
                               in_collective ? "in " + describe_call(absent.call)
                                             : "at " + describe_barrier(block.barrier_site))};
}

}  // namespace lockstep::emulator
