#pragma once

#include <boost/context/stack_context.hpp>

#include <cstddef>

#include "gpu/emulator/pages.hpp"

namespace lockstep::emulator {

// The stacks of all resident threads, kept from launch to launch.
class Stacks {
 public:
  static constexpr std::size_t max_threads = 4096;
  // With the guard page, an odd number of pages, which spreads the stacks over the caches' sets.
  static constexpr std::size_t stack_bytes = std::size_t{256} << 10;

  // Boost.Context's StackAllocator, for a stack that it does not own.
  struct Loan {
    [[nodiscard]] boost::context::stack_context allocate() const {
      boost::context::stack_context context;
      context.size = static_cast<std::size_t>(top - bottom);
      context.sp = top;
      return context;
    }
    static void deallocate(boost::context::stack_context& /*context*/) noexcept {}

    std::byte* bottom;
    std::byte* top;
  };

  Loan lend(std::size_t index) {
    for (; opened_ <= index; ++opened_) {
      pages_.open(offset_of(opened_), stack_bytes);
    }
    std::byte* bottom = pages_.data() + offset_of(index);
    // Staggered tops keep the hottest frames out of each other's cache lines.
    return {bottom, bottom + stack_bytes - index % 8 * 256};
  }

 private:
  static constexpr std::size_t offset_of(std::size_t index) {
    return index * (stack_bytes + page_bytes) + page_bytes;
  }

  Pages pages_{max_threads * (stack_bytes + page_bytes)};
  std::size_t opened_ = 0;
};

}  // namespace lockstep::emulator
