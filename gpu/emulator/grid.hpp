#pragma once

#include <cstdint>
#include <exception>
#include <vector>

#include <lockstep/device.hpp>
#include <lockstep/random.hpp>

#include "gpu/emulator/block.hpp"
#include "gpu/emulator/race_checker.hpp"
#include "gpu/emulator/regions.hpp"
#include "gpu/emulator/stacks.hpp"
#include "gpu/emulator/synchronizer.hpp"
#include "gpu/emulator/watchdog.hpp"

extern "C" [[gnu::visibility("default")]] lockstep::emulator::Place lockstep_emulator_place;

namespace lockstep::emulator {

inline constexpr unsigned multiprocessors = 2;
inline constexpr unsigned resident_blocks = 4;

// Runs one launch on the calling OS thread, a fiber for each GPU thread, in a seeded order.
class Grid {
 public:
  Grid(const Launch& launch, const Heap& heap, Stacks& stacks, gpu::Counts& counts, Random random);

  // Throws gpu::Error for the first fault.
  void run();

  // The launch whose kernel is calling, or null for host code.
  static Grid* running() { return running_; }

  // The rest is called on a GPU thread's fiber.

  [[nodiscard]] const gpu::LaunchShape& shape() const { return launch_->shape(); }
  [[nodiscard]] Thread& thread() const { return *thread_; }

  [[nodiscard]] bool is_local(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) -
               reinterpret_cast<std::uintptr_t>(thread_->stack) <
           Stacks::stack_bytes;
  }

  // Whether it is threadIdx or one of its kin.
  static bool is_place(const void* address) {
    return reinterpret_cast<std::uintptr_t>(address) -
               reinterpret_cast<std::uintptr_t>(&lockstep_emulator_place) <
           sizeof(Place);
  }

  [[nodiscard]] bool is_shared(const void* address) const {
    return !launch_->module().shared_near(address).bytes.empty();
  }

  void access(const void* address, std::size_t bytes, AccessKind kind);
  void excuse_guess(const void* address, std::size_t bytes);
  void begin_atomic(const void* address, std::size_t bytes);
  void end_atomic(const void* address, bool changed);
  void fence(Scope scope);
  void yield();
  std::uint64_t barrier(bool vote, CallSite site);
  std::uint64_t collective(const CollectiveCall& call);
  unsigned gather(std::uint64_t instruction);
  [[noreturn]] void fail(std::string what);

 private:
  void start_block(Block& block);
  void run_turn(Block& block);
  void resume(Thread& thread);
  void suspend() { scheduler_.context = std::move(scheduler_.context).resume(); }
  void check(const void* address, std::size_t bytes, AccessKind kind);

  // Kernels are compiled not to expect exceptions, so one is carried to the scheduler instead.
  template <class Step>
  void guarded(Step step);

  [[gnu::tls_model("initial-exec")]] static inline thread_local Grid* running_ = nullptr;

  const Launch* launch_;
  Stacks* stacks_;
  gpu::Counts* counts_;
  Random random_;
  Ordering ordering_;
  Regions regions_;
  RaceChecker races_;
  Synchronizer synchronizer_;
  Watchdog watchdog_;

  std::vector<Block> blocks_;
  std::uint64_t blocks_started_ = 0;
  std::uint64_t block_offset_;
  std::uint64_t block_stride_;

  Thread* thread_ = nullptr;
  Thread::Fiber scheduler_;
  std::exception_ptr failure_;
};

}  // namespace lockstep::emulator
