#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <vector>

namespace lockstep {

// Touching a large array for the first time takes longer than filling it, unless its pages are
// huge.
template <class T, class Allocator>
void reserve_in_huge_pages(std::vector<T, Allocator>& array, std::size_t count) {
  if (count <= array.capacity()) {
    return;
  }
  std::vector<T, Allocator> larger;
  larger.reserve(count);
  constexpr std::uintptr_t page = 2 << 20;
  const auto begin = reinterpret_cast<std::uintptr_t>(larger.data());
  const std::uintptr_t first = (begin + page - 1) / page * page;
  if (const std::uintptr_t end = (begin + count * sizeof(T)) / page * page; end > first) {
    madvise(reinterpret_cast<void*>(first), end - first, MADV_HUGEPAGE);
  }
  larger.assign(array.begin(), array.end());
  array.swap(larger);
}

}  // namespace lockstep
