#pragma once

#include <mutex>

#include "workloads/similarity/host_worker.hpp"

namespace lockstep::similarity::on_host {

// Keeps each query's best hits while tiles go by. Many threads may offer tiles at once.
class BestHits {
 public:
  // Each query has `count` places in `hits`.
  BestHits(const Rules& rules, const Job& job, std::size_t count, std::span<Hit> hits);

  // The queries are the tile's held strings, or its streamed ones. A mirrored tile is offered both
  // ways, and counts only above the diagonal.
  void offer_to_held(const Tile& tile, bool is_mirrored);
  void offer_to_streamed(const Tile& tile, bool is_mirrored);
  // Puts the best first.
  void finish(Context& context);

 private:
  struct alignas(64) Lock : std::mutex {};

  [[nodiscard]] std::uint32_t worst_grade(std::uint32_t query);
  void offer(std::uint32_t query, Hit hit);

  int sign_;
  bool skips_itself_;
  std::size_t count_;
  std::span<Hit> hits_;              // a heap for each query, worst on top
  std::vector<std::uint64_t> bars_;  // the rank of each top
  std::array<Lock, 128> locks_;      // each for a stretch of queries, as a task has
};

}  // namespace lockstep::similarity::on_host
