// What a kernel module calls in the emulator's library.
#pragma once

#include <cstddef>
#include <cstdint>

#include <lockstep/emulator/vector_types.hpp>

#pragma GCC visibility push(default)
namespace lockstep::emulator {

// Where the running thread is. The scheduler sets `lockstep_emulator_place` whenever it switches.
struct Place {
  uint3 thread_index, block_index, block_size, grid_size;
};

// "Strong" accesses, volatile or atomic, are those that threads may use to talk to each other.
enum class AccessKind : std::uint8_t { none, read, write, strong_read, strong_write };

// Checks an access that is about to happen. Outside a kernel, does nothing.
void access(const volatile void* address, std::size_t bytes, AccessKind kind);
void misaligned(const void* address, std::size_t alignment);

// The two halves of an atomic. No other thread runs between them.
std::uint64_t atomic_load(const void* address, std::size_t bytes);
void atomic_store(void* address, std::size_t bytes, std::uint64_t bits);
// Comes before a compare-and-swap. A plain read just before one is only a guess, and no race.
void excuse_guess(const void* address, std::size_t bytes);
bool is_shared(const void* address);

enum class Scope : std::uint8_t { block, device };
void fence(Scope scope);
void yield();
[[noreturn]] void trap();
// Returns only outside a kernel.
void failed_assertion(const char* condition, const char* file, unsigned line);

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
unsigned active_lanes();
std::uint64_t collective(Collective operation, unsigned mask, std::uint64_t value,
                         unsigned source_lane = 0);

}  // namespace lockstep::emulator
#pragma GCC visibility pop
