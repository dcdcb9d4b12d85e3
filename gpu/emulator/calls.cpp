#include <lockstep/emulator/calls.hpp>

#include <fmt/core.h>

#include <cstring>

#include "gpu/emulator/coordinates.hpp"
#include "gpu/emulator/grid.hpp"

namespace lockstep::emulator {
namespace {

// nvcc refuses host code that calls any of these, so here that is only a last defence.
Grid& grid() {
  if (Grid::running() == nullptr) {
    fmt::print(stderr, "lockstep: host code called a device function\n");
    std::terminate();
  }
  return *Grid::running();
}

dim3 as_dim3(gpu::Extent extent) {
  return {static_cast<unsigned>(extent.x), static_cast<unsigned>(extent.y),
          static_cast<unsigned>(extent.z)};
}

}  // namespace

uint3 thread_index() { return coordinates(grid().shape().block, grid().thread().index); }
uint3 block_index() { return coordinates(grid().shape().grid, grid().thread().block->index); }
dim3 block_size() { return as_dim3(grid().shape().block); }
dim3 grid_size() { return as_dim3(grid().shape().grid); }
unsigned lane() { return grid().thread().lane(); }

void access(const volatile void* address, std::size_t bytes, AccessKind kind) {
  const void* plain = const_cast<const void*>(address);
  if (Grid* running = Grid::running();
      running != nullptr && !running->is_local(plain) && bytes > 0) {
    running->access(plain, bytes, kind);
  }
}

void misaligned(const void* address, std::size_t alignment) {
  const std::size_t excess = reinterpret_cast<std::uintptr_t>(address) % alignment;
  if (Grid::running() != nullptr && excess != 0) {
    grid().fail(fmt::format("misaligned: the address is {} bytes past a multiple of {}", excess,
                            alignment));
  }
}

std::uint64_t atomic_load(const void* address, std::size_t bytes) {
  misaligned(address, bytes);
  grid().begin_atomic(address, bytes);
  return bytes == 4 ? *static_cast<const std::uint32_t*>(address)
                    : *static_cast<const std::uint64_t*>(address);
}

void atomic_store(void* address, std::size_t bytes, std::uint64_t bits) {
  const bool changed = bytes == 4
                           ? std::exchange(*static_cast<std::uint32_t*>(address), bits) != bits
                           : std::exchange(*static_cast<std::uint64_t*>(address), bits) != bits;
  grid().end_atomic(address, changed);
}

void fence(Scope scope) { grid().fence(scope); }
void yield() { grid().yield(); }
void trap() { grid().fail("it called __trap"); }

BarrierVotes barrier(bool vote, const char* file, int line) {
  const std::uint64_t votes = grid().barrier(vote, {file, line});
  return {static_cast<unsigned>(votes >> 32), static_cast<unsigned>(votes)};
}

std::uint64_t collective(Collective operation, unsigned mask, std::uint64_t value,
                         unsigned source_lane) {
  return grid().collective({operation, mask, source_lane, value});
}

}  // namespace lockstep::emulator
