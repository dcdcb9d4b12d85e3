#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>

#include <lockstep/device.hpp>

#include "gpu/emulator/pages.hpp"

namespace lockstep::emulator {

// Fills whatever a card leaves undefined.
inline constexpr std::uint8_t poison = 0xA5;

struct Allocation {
  std::span<std::byte> bytes;
  gpu::Memory memory;
};

// The emulator's allocations. Host code that touches device memory crashes, as with a card.
class Heap {
 public:
  static constexpr std::size_t capacity_bytes = std::size_t{8} << 30;

  // Device memory can be touched while one of these exists.
  class Unlocked {
   public:
    explicit Unlocked(Heap& heap);
    // Only the allocation that holds this address, if it is device memory.
    Unlocked(Heap& heap, const void* address);
    Unlocked(const Unlocked&) = delete;
    Unlocked& operator=(const Unlocked&) = delete;
    ~Unlocked();

   private:
    const Pages* pages_;
    std::size_t offset_ = 0, bytes_ = 0;
  };

  void* allocate(gpu::Memory memory, std::size_t bytes);
  void release(void* pointer) noexcept;

  // The allocation that holds this address, or has it in the gap on either side. May be null.
  [[nodiscard]] const Allocation* near(const void* address) const;
  // Freed memory is still of its kind.
  [[nodiscard]] gpu::Memory memory_of(const void* address) const;
  // Throws unless the range is the host's own or lies in one allocation.
  void check_range(const char* call, const void* first, std::size_t bytes) const;

 private:
  struct Arena {
    [[nodiscard]] bool holds(const void* address) const;

    Pages pages{capacity_bytes};
    std::map<std::size_t, Allocation> by_offset;
  };

  Arena device_;
  Arena host_;  // pinned and managed
};

}  // namespace lockstep::emulator
