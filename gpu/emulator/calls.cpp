#include <lockstep/emulator/calls.hpp>

#include <execinfo.h>
#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <string_view>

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

template <class Visit>
auto with_word(const void* address, std::size_t bytes, Visit visit) {
  void* word = const_cast<void*>(address);
  if (bytes == 2) {
    return visit(*static_cast<std::uint16_t*>(word));
  }
  return bytes == 4 ? visit(*static_cast<std::uint32_t*>(word))
                    : visit(*static_cast<std::uint64_t*>(word));
}

}  // namespace

unsigned lane() { return grid().thread().lane(); }

// Lanes are at the same instruction if the same chain of calls led there.
unsigned active_lanes() {
  std::array<void*, 32> callers{};
  backtrace(callers.data(), callers.size());
  const std::string_view chain(reinterpret_cast<const char*>(callers.data()), sizeof callers);
  return grid().gather(std::hash<std::string_view>{}(chain));
}

void access(const volatile void* address, std::size_t bytes, AccessKind kind) {
  const void* plain = const_cast<const void*>(address);
  if (Grid* running = Grid::running();
      running != nullptr && !running->is_local(plain) && !Grid::is_place(plain) && bytes > 0) {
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
  return with_word(address, bytes, [](auto word) -> std::uint64_t { return word; });
}

void atomic_store(void* address, std::size_t bytes, std::uint64_t bits) {
  const auto changes = [&](auto& word) { return std::exchange(word, bits) != bits; };
  grid().end_atomic(address, with_word(address, bytes, changes));
}

void excuse_guess(const void* address, std::size_t bytes) {
  misaligned(address, bytes);
  grid().excuse_guess(address, bytes);
}

bool is_shared(const void* address) { return grid().is_shared(address); }

void fence(Scope scope) { grid().fence(scope); }
void yield() { grid().yield(); }
void trap() { grid().fail("it called __trap"); }

void failed_assertion(const char* condition, const char* file, unsigned line) {
  if (Grid::running() != nullptr) {
    grid().fail(fmt::format("assertion `{}` failed at {}:{}", condition,
                            std::filesystem::path(file).filename().string(), line));
  }
}

BarrierVotes barrier(bool vote, const char* file, int line) {
  const std::uint64_t votes = grid().barrier(vote, {file, line});
  return {static_cast<unsigned>(votes >> 32), static_cast<unsigned>(votes)};
}

std::uint64_t collective(Collective operation, unsigned mask, std::uint64_t value,
                         unsigned source_lane) {
  return grid().collective({operation, mask, source_lane, value});
}

}  // namespace lockstep::emulator
