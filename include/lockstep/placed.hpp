#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include <lockstep/context.hpp>
#include <lockstep/guard.hpp>

namespace lockstep {

// A route's array in a chosen kind of memory, which the harness then guards.
template <class T>
class Placed {
 public:
  // An input, which must not change. It starts `skew` elements into its allocation and ends with
  // it, so that a read past its end is caught.
  Placed(Context& context, gpu::Memory memory, std::span<const T> values, std::size_t skew = 0)
      : Placed(context, memory, values, skew, 0) {
    watch(span(), Guard::Kind::input);
  }

  // For results: `count` elements that no correct result is likely to equal.
  static Placed poisoned(Context& context, gpu::Memory memory, std::size_t count) {
    const Guard* guard = context.settings().guard;
    // The device guards its own allocations.
    const std::size_t band =
        guard != nullptr && memory == gpu::Memory::pageable ? 64 / sizeof(T) + 1 : 0;
    std::vector<T> values(band + count + band);
    std::ranges::fill(std::as_writable_bytes(std::span(values)),
                      guard != nullptr ? guard->pattern() : std::byte{0xC7});
    Placed placed(context, memory, values, 0, band);
    placed.watch(placed.all().first(band), Guard::Kind::band);
    placed.watch(placed.all().last(band), Guard::Kind::band);
    return placed;
  }

  [[nodiscard]] std::span<T> span() { return all().subspan(band_, all().size() - 2 * band_); }

  // Waits only for device memory: a call must have finished with the other kinds.
  [[nodiscard]] std::vector<T> values() {
    const std::span<T> own = span();
    if (buffer_.size() == 0 ||
        context_->device().memory_of(buffer_.data()) != gpu::Memory::device) {
      return {own.begin(), own.end()};
    }
    std::vector<T> copy(own.size());
    context_->stream().copy(own, std::span(copy));
    return copy;
  }

  Placed(Placed&&) noexcept = default;
  // The memory would go before its watches.
  Placed& operator=(Placed&&) = delete;
  ~Placed() = default;

 private:
  Placed(Context& context, gpu::Memory memory, std::span<const T> values, std::size_t skew,
         std::size_t band)
      : context_(&context), skew_(skew), band_(band) {
    if (memory == gpu::Memory::pageable) {
      pageable_.reserve(skew + values.size());
      pageable_.resize(skew);
      pageable_.insert(pageable_.end(), values.begin(), values.end());
      return;
    }
    buffer_ = gpu::Buffer<T>(context.device(), skew + values.size(), memory);
    context.upload(values, all());
    context.stream().wait();
  }

  std::span<T> all() {
    return (buffer_.size() > 0 ? buffer_.span() : std::span(pageable_)).subspan(skew_);
  }

  void watch(std::span<T> memory, Guard::Kind kind) {
    if (Guard* guard = context_->settings().guard; guard != nullptr && !memory.empty()) {
      watches_.push_back(guard->watch(std::as_bytes(memory), kind));
    }
  }

  Context* context_;
  std::size_t skew_, band_;
  std::vector<T> pageable_;
  gpu::Buffer<T> buffer_;
  std::vector<std::shared_ptr<void>> watches_;
};

}  // namespace lockstep
