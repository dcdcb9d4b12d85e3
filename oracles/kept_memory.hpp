#pragma once

#include <algorithm>
#include <deque>

#include <lockstep/device.hpp>

namespace lockstep::oracles {

// Freed memory of one card, for the next allocation of just that size. A case allocates the same
// sizes on route after route, and a card takes far longer to allocate than to run a small case.
class KeptMemory {
 public:
  struct Block {
    gpu::Memory memory;
    std::size_t bytes;
    void* pointer;
  };

  void* allocate(gpu::Device& card, gpu::Memory memory, std::size_t bytes) {
    const auto found = std::ranges::find_if(blocks_, [&](const Block& block) {
      return block.memory == memory && block.bytes == bytes;
    });
    if (found == blocks_.end()) {
      return card.allocate(memory, bytes);
    }
    void* pointer = found->pointer;
    blocks_.erase(found);
    return pointer;
  }

  // No work may still be using it.
  void release(gpu::Device& card, Block block) {
    if (block.bytes <= max_bytes) {
      blocks_.push_front(block);
      if (blocks_.size() <= max_blocks) {
        return;
      }
      block = blocks_.back();
      blocks_.pop_back();
    }
    card.release(block.memory, block.pointer);
  }

 private:
  static constexpr std::size_t max_blocks = 64;
  static constexpr std::size_t max_bytes = std::size_t{16} << 20;

  std::deque<Block> blocks_;
};

}  // namespace lockstep::oracles
