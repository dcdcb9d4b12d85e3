#pragma once

#include <oneapi/tbb/task_arena.h>

#include <cstddef>
#include <functional>

namespace lockstep {

// A limit on oneTBB's threads. None starts until there is work for two.
class Threads {
 public:
  // 0 is every core.
  explicit Threads(unsigned limit);

  [[nodiscard]] std::size_t count() const;
  void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

 private:
  unsigned limit_;
  tbb::task_arena arena_;
};

}  // namespace lockstep
