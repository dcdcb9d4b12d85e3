#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <lockstep/context.hpp>

namespace lockstep {

// A test's array in a chosen kind of memory. It may start `skew` elements into its allocation, and
// always ends with it, so that a read past its end is caught.
template <class T>
class Placed {
 public:
  Placed(Context& context, gpu::Memory memory, std::span<const T> values, std::size_t skew = 0)
      : context_(&context), skew_(skew) {
    if (memory == gpu::Memory::pageable) {
      pageable_.reserve(skew + values.size());
      pageable_.resize(skew);
      pageable_.insert(pageable_.end(), values.begin(), values.end());
      return;
    }
    buffer_ = gpu::Buffer<T>(context.device(), skew + values.size(), memory);
    context.upload(values, span());
    context.stream().wait();
  }

  // For results: `count` elements that no correct result is likely to equal.
  static Placed poisoned(Context& context, gpu::Memory memory, std::size_t count) {
    std::vector<T> values(count);
    std::ranges::fill(std::as_writable_bytes(std::span(values)), std::byte{0xC7});
    return {context, memory, values};
  }

  [[nodiscard]] std::span<T> span() {
    return (buffer_.size() > 0 ? buffer_.span() : std::span(pageable_)).subspan(skew_);
  }

  // Waits only for device memory: a call must have finished with the other kinds.
  [[nodiscard]] std::vector<T> values() {
    const std::span<T> all = span();
    if (buffer_.size() == 0 ||
        context_->device().memory_of(buffer_.data()) != gpu::Memory::device) {
      return {all.begin(), all.end()};
    }
    std::vector<T> copy(all.size());
    context_->stream().copy(all, std::span(copy));
    return copy;
  }

 private:
  Context* context_;
  std::size_t skew_;
  std::vector<T> pageable_;
  gpu::Buffer<T> buffer_;
};

}  // namespace lockstep
