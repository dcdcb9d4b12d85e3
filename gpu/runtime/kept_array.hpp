#pragma once

#include <memory>
#include <span>

#include "gpu/runtime/huge_pages.hpp"

namespace lockstep {

// Host memory that is kept between calls. It is never cleared, so the threads that fill it are the
// first to touch it.
template <class T>
class KeptArray {
 public:
  std::span<T> take(std::size_t count) {
    if (count > size_) {
      *this = {};  // first, so that the old and the new need not fit together
      const std::size_t roomy = count + count / 8;
      values_ = std::make_unique_for_overwrite<T[]>(roomy);
      size_ = roomy;
      prefer_huge_pages(values_.get(), size_ * sizeof(T));
    }
    return {values_.get(), count};
  }

 private:
  std::unique_ptr<T[]> values_;
  std::size_t size_ = 0;
};

}  // namespace lockstep
