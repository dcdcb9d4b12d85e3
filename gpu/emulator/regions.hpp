#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "gpu/emulator/block.hpp"
#include "gpu/emulator/heap.hpp"
#include "gpu/emulator/launch.hpp"
#include "gpu/emulator/shadow.hpp"

namespace lockstep::emulator {

// An allocation or a variable that a launch has touched.
struct Region {
  // What one resident block keeps of a shared variable.
  struct Copy {
    std::vector<std::byte> parked;  // empty until the block has used it and given way
    Shadow shadow;
  };

  [[nodiscard]] bool is_shared() const { return !copies.empty(); }
  [[nodiscard]] std::size_t offset_of(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) -
           reinterpret_cast<std::uintptr_t>(bytes.data());
  }
  // "offset 8 of shared `tile` (64 bytes)"
  [[nodiscard]] std::string describe(const void* address) const;

  std::string name;
  std::span<std::byte> bytes;
  Shadow shadow{};
  std::vector<Copy> copies{};
  const Block* occupant = nullptr;  // whose copy is in `bytes`
};

// What each address means to the threads of one launch.
class Regions {
 public:
  Regions(const Launch& launch, const Heap& heap, unsigned resident_blocks)
      : launch_(&launch), heap_(&heap), resident_blocks_(resident_blocks) {}

  // The region that holds the whole access, with the thread's copy in place if it is shared.
  // Null for a constant or an argument. Throws a Fault for memory that the thread may not touch.
  Region* find(const Thread& thread, const void* address, std::size_t bytes, AccessKind kind) {
    Region* region = recent_[0];
    if (!holds(region, address, bytes)) {
      region =
          holds(recent_[1], address, bytes) ? recent_[1] : search(thread, address, bytes, kind);
      if (region == nullptr) {
        return nullptr;
      }
      recent_ = {region, recent_[0]};
    }
    if (region->is_shared() && region->occupant != thread.block) {
      swap_in(*region, *thread.block);
    }
    return region;
  }

  void retire(const Block& block);

 private:
  static bool holds(const Region* region, const void* address, std::size_t bytes) {
    return region != nullptr && region->offset_of(address) < region->bytes.size() &&
           bytes <= region->bytes.size() - region->offset_of(address);
  }

  Region* search(const Thread& thread, const void* address, std::size_t bytes, AccessKind kind);
  Region* add_region_near(const Thread& thread, const void* address);
  static void swap_in(Region& region, const Block& block);

  const Launch* launch_;
  const Heap* heap_;
  unsigned resident_blocks_;
  std::size_t static_shared_bytes_ = 0;
  std::deque<Region> regions_;
  std::array<Region*, 2> recent_{};
};

const char* name(AccessKind kind);

}  // namespace lockstep::emulator
