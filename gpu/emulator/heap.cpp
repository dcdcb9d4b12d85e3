#include "gpu/emulator/heap.hpp"

#include <fmt/core.h>

#include <cstring>

namespace lockstep::emulator {
namespace {

// Unused addresses around each allocation, so that an overrun lands in no other.
constexpr std::size_t gap_bytes = std::size_t{64} << 10;

// Every wait for a kernel unlocks and locks all device memory, which is far quicker in huge pages.
std::size_t page_bytes_for(std::size_t bytes) {
  return bytes >= huge_page_bytes / 4 ? huge_page_bytes : page_bytes;
}

std::size_t round_up(std::size_t number, std::size_t unit) {
  return (number + unit - 1) / unit * unit;
}

std::size_t whole_pages(std::size_t bytes) { return round_up(bytes, page_bytes_for(bytes)); }

std::size_t offset_in(const Pages& pages, const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(pages.data());
}

}  // namespace

bool Heap::Arena::holds(const void* address) const {
  return offset_in(pages, address) < capacity_bytes;
}

Heap::Unlocked::Unlocked(Heap& heap) : pages_(&heap.device_.pages) {
  if (!heap.device_.by_offset.empty()) {
    const auto& [offset, last] = *heap.device_.by_offset.rbegin();
    bytes_ = offset + whole_pages(last.bytes.size());
  }
  pages_->open(0, bytes_);
}

Heap::Unlocked::Unlocked(Heap& heap, const void* address) : pages_(&heap.device_.pages) {
  if (const Allocation* own = heap.device_.holds(address) ? heap.near(address) : nullptr) {
    offset_ = offset_in(*pages_, own->bytes.data());
    bytes_ = whole_pages(own->bytes.size());
    pages_->open(offset_, bytes_);
  }
}

Heap::Unlocked::~Unlocked() {
  if (bytes_ > 0) {
    pages_->close(offset_, bytes_);
  }
}

void* Heap::allocate(gpu::Memory memory, std::size_t bytes) {
  if (memory == gpu::Memory::pageable) {
    throw InputError("a device does not allocate pageable memory");
  }
  Arena& arena = memory == gpu::Memory::device ? device_ : host_;
  const std::size_t reserved = whole_pages(std::min(bytes, capacity_bytes));
  const auto base = reinterpret_cast<std::uintptr_t>(arena.pages.data());
  const auto place_after = [&](std::size_t end) {
    return round_up(base + end + gap_bytes, page_bytes_for(bytes)) - base;
  };
  std::size_t offset = place_after(0);
  for (const auto& [taken, allocation] : arena.by_offset) {
    if (offset + reserved + gap_bytes <= taken) {
      break;
    }
    offset = place_after(taken + whole_pages(allocation.bytes.size()));
  }
  if (offset + reserved > capacity_bytes) {
    throw gpu::OutOfMemory(fmt::format("allocation of {} bytes: the emulator has {} GiB in all",
                                       bytes, capacity_bytes >> 30));
  }
  std::byte* data = arena.pages.data() + offset;
  arena.pages.set_apart(offset, reserved, true);
  arena.pages.open(offset, reserved);
  if (page_bytes_for(bytes) == huge_page_bytes) {
    arena.pages.prefer_huge(offset, reserved);
  }
  std::memset(data, poison, bytes);
  if (memory == gpu::Memory::device) {
    arena.pages.close(offset, reserved);
  }
  arena.by_offset.emplace(offset, Allocation{{data, bytes}, memory});
  return data;
}

void Heap::release(void* pointer) noexcept {
  Arena& arena = device_.holds(pointer) ? device_ : host_;
  const std::size_t offset = offset_in(arena.pages, pointer);
  if (const auto freed = arena.by_offset.extract(offset)) {
    const std::size_t reserved = whole_pages(freed.mapped().bytes.size());
    arena.pages.discard(offset, reserved);
    arena.pages.close(offset, reserved);
    arena.pages.set_apart(offset, reserved, false);
  }
}

const Allocation* Heap::near(const void* address) const {
  const Arena& arena = device_.holds(address) ? device_ : host_;
  if (!arena.holds(address)) {
    return nullptr;
  }
  const std::size_t offset = offset_in(arena.pages, address);
  auto found = arena.by_offset.upper_bound(offset + gap_bytes / 2);
  if (found == arena.by_offset.begin()) {
    return nullptr;
  }
  --found;
  const bool close_by = offset < found->first + found->second.bytes.size() + gap_bytes / 2;
  return close_by ? &found->second : nullptr;
}

gpu::Memory Heap::memory_of(const void* address) const {
  if (const Allocation* allocation = near(address)) {
    return allocation->memory;
  }
  if (device_.holds(address)) {
    return gpu::Memory::device;
  }
  return host_.holds(address) ? gpu::Memory::pinned : gpu::Memory::pageable;
}

void Heap::check_range(const char* call, const void* first, std::size_t bytes) const {
  if (memory_of(first) == gpu::Memory::pageable) {
    return;
  }
  const Allocation* allocation = near(first);
  if (allocation == nullptr) {
    throw gpu::Error(fmt::format("{}: the memory is not allocated", call));
  }
  const std::ptrdiff_t offset = static_cast<const std::byte*>(first) - allocation->bytes.data();
  const std::size_t size = allocation->bytes.size();
  if (offset < 0 || bytes > size || static_cast<std::size_t>(offset) > size - bytes) {
    throw gpu::Error(fmt::format("{}: {} bytes at offset {} leave an allocation of {} bytes", call,
                                 bytes, offset, size));
  }
}

}  // namespace lockstep::emulator
