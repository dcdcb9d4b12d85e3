#include "gpu/runtime/threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

namespace lockstep {

namespace {

// oneTBB prints a warning if asked for more threads than this.
unsigned allowed_threads() {
  return std::min<std::size_t>(
      tbb::info::default_concurrency(),
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

}  // namespace

Threads::Threads(unsigned limit)
    : limit_(limit),
      arena_(limit == 0 || (limit > 1 && limit > allowed_threads()) ? tbb::task_arena::automatic
                                                                    : static_cast<int>(limit)) {}

std::size_t Threads::count() const { return static_cast<std::size_t>(arena_.max_concurrency()); }

void Threads::parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count > 1 && limit_ != 1) {
    arena_.execute([&] { tbb::parallel_for(std::size_t{0}, count, body); });
    return;
  }
  for (std::size_t index = 0; index < count; ++index) {
    body(index);
  }
}

}  // namespace lockstep
