// What a kernel module calls in the emulator's library.
#pragma once

#include <cstddef>
#include <cstdint>

#include <lockstep/emulator/vector_types.hpp>

#pragma GCC visibility push(default)
namespace lockstep::emulator {

// Constant for the life of a fiber, so the compiler may call each once.
[[gnu::const]] uint3 thread_index();
[[gnu::const]] uint3 block_index();
[[gnu::const]] dim3 block_size();
[[gnu::const]] dim3 grid_size();

// "Strong" accesses, volatile or atomic, are those that threads may use to talk to each other.
enum class AccessKind : std::uint8_t { none, read, write, strong_read, strong_write };

// Checks an access that is about to happen. Outside a kernel, does nothing.
void access(const volatile void* address, std::size_t bytes, AccessKind kind);
void misaligned(const void* address, std::size_t alignment);

// The two halves of an atomic. No other thread runs between them.
std::uint64_t atomic_load(const void* address, std::size_t bytes);
void atomic_store(void* address, std::size_t bytes, std::uint64_t bits);

enum class Scope : std::uint8_t { block, device };
void fence(Scope scope);
void yield();
[[noreturn]] void trap();

struct BarrierVotes {
  unsigned threads;
  unsigned true_votes;
};
BarrierVotes barrier(bool vote, const char* file, int line);

enum class Collective : std::uint8_t {
  sync,
  shuffle,
  ballot,
  match_any,
  match_all,
  sum,
  signed_min,
  signed_max,
  unsigned_min,
  unsigned_max,
  bit_and,
  bit_or,
  bit_xor,
};
unsigned lane();
std::uint64_t collective(Collective operation, unsigned mask, std::uint64_t value,
                         unsigned source_lane = 0);

}  // namespace lockstep::emulator
#pragma GCC visibility pop
