#pragma once

#include <oneapi/tbb/enumerable_thread_specific.h>

#include "gpu/runtime/kept_array.hpp"
#include "workloads/trace/plan.hpp"

namespace lockstep::trace::on_host {

Bounds bounds_of(Context& context, std::span<const Event> events);

// The events that lie outside the grid.
struct Strays {
  std::uint64_t count = 0, first = no_fault;
};
struct Sums {
  Window* first;
  std::uint64_t row_stride;
};
Strays add_events(Context& context, const Terms& terms, std::span<const Event> events, Sums sums);

Digest digest_of(Context& context, DigestMode mode, Stage stage, std::span<const std::byte> bytes);

// Keeps its memory between calls.
class Engine {
 public:
  // Gives each result all but its links.
  void run(Context& context, const Plan& plan, const Batch& batch);

  using Arrays = std::vector<KeptArray<Window>>;

 private:
  struct Lane {
    std::optional<Context> serial;
    Arrays arrays;
  };

  Arrays arrays_;
  tbb::enumerable_thread_specific<Lane> lanes_;  // for many catalogs at once
};

}  // namespace lockstep::trace::on_host
