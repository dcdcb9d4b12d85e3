#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <utility>

namespace lockstep::emulator {

// A stream's work. Nothing runs until something waits for it, so a missing wait shows.
class Queue {
 public:
  void push(std::function<void()> work) { pending_.push_back(std::move(work)); }

  [[nodiscard]] std::uint64_t end() const { return started_ + pending_.size(); }
  [[nodiscard]] bool reached(std::uint64_t position) const { return started_ >= position; }

  // After a failure the rest of the queue is dropped, and the stream is usable again.
  void run_until(std::uint64_t position) {
    try {
      while (!reached(position)) {
        const auto work = std::move(pending_.front());
        pending_.pop_front();
        ++started_;
        work();
      }
    } catch (...) {
      started_ = end();
      pending_.clear();
      throw;
    }
  }

 private:
  std::deque<std::function<void()>> pending_;
  std::uint64_t started_ = 0;
};

// A recorded event. With no queue it has never been recorded.
struct Marker {
  [[nodiscard]] bool reached() const { return !queue || queue->reached(position); }

  void reach() const {
    if (queue) {
      queue->run_until(position);
    }
  }

  std::shared_ptr<Queue> queue;
  std::uint64_t position = 0;
};

}  // namespace lockstep::emulator
