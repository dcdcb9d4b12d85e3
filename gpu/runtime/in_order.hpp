#pragma once

#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <array>
#include <optional>
#include <utility>

namespace lockstep {

// show(work(item)) for each item that next() gives, until it gives none. Only `work` runs side by
// side, on a few items for each core. A lone item starts no thread.
template <class Next, class Work, class Show>
void run_in_order(const Next& next, const Work& work, const Show& show) {
  auto first = next();
  if (!first) {
    return;
  }
  auto second = next();
  if (!second) {
    show(work(std::move(*first)));
    return;
  }
  std::array ahead{std::move(first), std::move(second)};
  using Item = typename std::invoke_result_t<Next>::value_type;
  using Result = std::invoke_result_t<Work, Item>;
  std::size_t taken = 0;
  const auto take = [&](tbb::flow_control& flow) {
    std::optional<Item> item = taken < ahead.size() ? std::move(ahead[taken++]) : next();
    if (!item) {
      flow.stop();
    }
    return std::move(item).value_or(Item());
  };
  tbb::parallel_pipeline(
      4 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
      tbb::make_filter<void, Item>(tbb::filter_mode::serial_in_order, take) &
          tbb::make_filter<Item, Result>(tbb::filter_mode::parallel, work) &
          tbb::make_filter<Result, void>(tbb::filter_mode::serial_in_order, show));
}

}  // namespace lockstep
