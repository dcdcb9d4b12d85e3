#include "gpu/emulator/grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "gpu/emulator/coordinates.hpp"

// Called on the faulting thread's stack where there is one: a place for a debugger's breakpoint.
extern "C" [[gnu::noinline, gnu::visibility("default")]] void lockstep_emulator_fault() {
  asm volatile("");
}

// One serves, as the device runs one launch at a time.
lockstep::emulator::Place lockstep_emulator_place;

namespace lockstep::emulator {
namespace {

// Stepping by this visits every block once.
std::uint64_t coprime_stride(Random& random, std::uint64_t blocks) {
  std::uint64_t stride = 1 + random.below(blocks);
  while (std::gcd(stride, blocks) != 1) {
    ++stride;
  }
  return stride;
}

uint3 as_uint3(gpu::Extent extent) {
  return {static_cast<unsigned>(extent.x), static_cast<unsigned>(extent.y),
          static_cast<unsigned>(extent.z)};
}

}  // namespace

Grid::Grid(const Launch& launch, const Heap& heap, Stacks& stacks, gpu::Counts& counts,
           Random random)
    : launch_(&launch),
      stacks_(&stacks),
      counts_(&counts),
      random_(random),
      regions_(launch, heap, resident_blocks),
      races_(launch, ordering_),
      synchronizer_(launch.shape(), ordering_, counts),
      blocks_(std::min<std::uint64_t>(resident_blocks, shape().grid.count())),
      block_offset_(random_.below(shape().grid.count())),
      block_stride_(coprime_stride(random_, shape().grid.count())) {
  const std::size_t threads = shape().block.count();
  for (unsigned slot = 0; slot < blocks_.size(); ++slot) {
    blocks_[slot].slot = slot;
    blocks_[slot].threads.resize(threads);
    blocks_[slot].warps.resize((threads + warp_lanes - 1) / warp_lanes);
  }
}

void Grid::run() {
  lockstep_emulator_place.block_size = as_uint3(shape().block);
  lockstep_emulator_place.grid_size = as_uint3(shape().grid);
  try {
    std::vector<Block*> resident;
    for (Block& block : blocks_) {
      start_block(block);
      resident.push_back(&block);
    }
    while (!resident.empty()) {
      Block& block = *resident[random_.below(resident.size())];
      run_turn(block);
      if (block.live > 0) {
        continue;
      }
      regions_.retire(block);
      if (blocks_started_ < shape().grid.count()) {
        start_block(block);
      } else {
        std::erase(resident, &block);
      }
    }
  } catch (const Fault& fault) {
    throw gpu::Error(fmt::format(
        "kernel {}, {}: {}", launch_->name(),
        describe_thread(shape(), fault.thread->block->index, fault.thread->index), fault.what));
  }
}

void Grid::start_block(Block& block) {
  block.index = static_cast<std::uint32_t>((block_offset_ + blocks_started_++ * block_stride_) %
                                           shape().grid.count());
  block.coordinates = coordinates(shape().grid, block.index);
  block.live = static_cast<unsigned>(block.threads.size());
  block.left_after_writing = nullptr;
  block.last_fence = 0;
  for (std::uint16_t index = 0; Thread & thread : block.threads) {
    thread.block = &block;
    thread.warp = &block.warps[index / warp_lanes];
    thread.index = index++;
    thread.coordinates = coordinates(shape().block, thread.index);
    thread.started = thread.wrote_shared = false;
    thread.acquired = 0;
    thread.warp->lanes = &thread - thread.lane();
    thread.warp->live |= 1U << thread.lane();
    block.runnable.push_back(&thread);
  }
}

void Grid::run_turn(Block& block) {
  // Short turns interleave blocks finely; long ones let one get far ahead.
  const std::uint64_t longest = std::uint64_t{4} << random_.below(12);
  for (std::uint64_t steps = 1 + random_.below(longest); steps > 0 && block.live > 0; --steps) {
    if (block.runnable.empty()) {
      throw Synchronizer::explain_deadlock(block);
    }
    std::swap(block.runnable[random_.below(block.runnable.size())], block.runnable.back());
    Thread& thread = *block.runnable.back();
    block.runnable.pop_back();
    resume(thread);
  }
}

void Grid::resume(Thread& thread) {
  boost::context::fiber& fiber = thread.fiber.context;
  if (!std::exchange(thread.started, true)) {
    const auto stack =
        stacks_->lend(thread.block->slot * thread.block->threads.size() + thread.index);
    thread.stack = stack.bottom;
    fiber = {std::allocator_arg, stack, [this](boost::context::fiber&& scheduler) {
               scheduler_.context = std::move(scheduler);
               launch_->invoke();
               return std::move(scheduler_.context);
             }};
  }
  watchdog_.ran(thread);
  lockstep_emulator_place.thread_index = thread.coordinates;
  lockstep_emulator_place.block_index = thread.block->coordinates;
  thread_ = &thread;
  running_ = this;
  fiber = std::move(fiber).resume();
  running_ = nullptr;
  if (failure_) {
    std::rethrow_exception(failure_);
  }
  races_.settle(thread);
  if (!fiber) {
    watchdog_.progress();
    synchronizer_.exit(thread);
  }
}

template <class Step>
void Grid::guarded(Step step) {
  try {
    step();
    return;
  } catch (...) {
    failure_ = std::current_exception();
  }
  lockstep_emulator_fault();
  suspend();  // never resumed
}

void Grid::fail(std::string what) {
  guarded([&] { throw Fault{thread_, std::move(what)}; });
  std::terminate();
}

void Grid::check(const void* address, std::size_t bytes, AccessKind kind) {
  Region* region = regions_.find(*thread_, address, bytes, kind);
  if (region == nullptr) {
    return;
  }
  const bool fresh = races_.check(*thread_, *region, address, bytes, kind);
  const bool writes = kind == AccessKind::write || kind == AccessKind::strong_write;
  if (region->is_shared()) {
    thread_->wrote_shared = thread_->wrote_shared || writes;
  } else if (fresh || kind == AccessKind::write) {
    watchdog_.progress();
  }
}

void Grid::access(const void* address, std::size_t bytes, AccessKind kind) {
  if (kind == AccessKind::strong_read) {
    yield();
  }
  guarded([&] {
    if (kind == AccessKind::strong_read) {
      ordering_.read_flag(*thread_, address);
      watchdog_.poll(*thread_, blocks_);
    } else if (kind == AccessKind::strong_write) {
      ordering_.set_flag(*thread_, address);
      watchdog_.progress();
    }
    check(address, bytes, kind);
  });
  if (!launch_->holds_argument(address)) {
    ++(kind == AccessKind::read || kind == AccessKind::strong_read ? counts_->loads
                                                                   : counts_->stores);
  }
}

void Grid::excuse_guess(const void* address, std::size_t bytes) {
  if (is_local(address)) {
    return;
  }
  guarded([&] {
    if (Region* region = regions_.find(*thread_, address, bytes, AccessKind::strong_write)) {
      races_.excuse_read(*thread_, *region, address, bytes);
    }
  });
}

void Grid::begin_atomic(const void* address, std::size_t bytes) {
  if (is_local(address)) {
    fail("an atomic on a thread's local memory");
  }
  yield();
  guarded([&] {
    ordering_.read_flag(*thread_, address);
    check(address, bytes, AccessKind::strong_write);
  });
  ++counts_->atomics;
}

void Grid::end_atomic(const void* address, bool changed) {
  guarded([&] {
    ordering_.set_flag(*thread_, address);
    if (changed) {
      watchdog_.progress();
    } else {
      watchdog_.poll(*thread_, blocks_);
    }
  });
}

void Grid::fence(Scope scope) {
  guarded([&] { ordering_.fence(*thread_, scope); });
}

void Grid::yield() {
  thread_->block->runnable.push_back(thread_);
  suspend();
}

std::uint64_t Grid::barrier(bool vote, CallSite site) {
  watchdog_.met_barrier(*thread_);
  guarded([&] { synchronizer_.arrive_at_barrier(*thread_, vote, site); });
  suspend();
  return thread_->result;
}

std::uint64_t Grid::collective(const CollectiveCall& call) {
  guarded([&] { synchronizer_.arrive_at_collective(*thread_, call); });
  suspend();
  return thread_->result;
}

unsigned Grid::gather(std::uint64_t instruction) {
  // The wait is bounded, because another lane may be spinning until this one goes on.
  constexpr unsigned patience = 256;
  thread_->call.value = instruction;
  thread_->warp->gathering |= 1U << thread_->lane();
  for (unsigned turns = 0; !Synchronizer::try_to_gather(*thread_, turns < patience); ++turns) {
    yield();
  }
  return static_cast<unsigned>(thread_->result);
}

}  // namespace lockstep::emulator
