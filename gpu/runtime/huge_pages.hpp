#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace lockstep {

// Touching a large array for the first time takes longer than filling it, unless its pages are
// huge.
inline void prefer_huge_pages(void* first, std::size_t bytes) {
  constexpr std::size_t page_bytes = std::size_t{2} << 20;
  if (std::align(page_bytes, page_bytes, first, bytes) != nullptr) {
    madvise(first, bytes / page_bytes * page_bytes, MADV_HUGEPAGE);
  }
}

template <class T, class Allocator>
void reserve_in_huge_pages(std::vector<T, Allocator>& array, std::size_t count) {
  if (count <= array.capacity()) {
    return;
  }
  std::vector<T, Allocator> larger;
  larger.reserve(count);
  prefer_huge_pages(larger.data(), count * sizeof(T));
  larger.assign(array.begin(), array.end());
  array.swap(larger);
}

// Returns the new elements.
template <class T>
std::span<T> grow_in_huge_pages(std::vector<T>& array, std::size_t more) {
  if (more > array.capacity() - array.size()) {
    reserve_in_huge_pages(array, array.size() + std::max(more, array.size()));
  }
  array.resize(array.size() + more);
  return std::span(array).last(more);
}

}  // namespace lockstep
