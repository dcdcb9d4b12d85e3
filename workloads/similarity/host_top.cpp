#include "workloads/similarity/host_top.hpp"

#include <algorithm>
#include <atomic>

#include "gpu/runtime/in_parts.hpp"

namespace lockstep::similarity::on_host {
namespace {

constexpr std::size_t hits_in_a_task = 16384;

// The part of a rank that comes from the score.
std::uint32_t grade_of(Score score, int sign) {
  return static_cast<std::uint32_t>(rank_of({0, score}, sign) >> 32);
}

// Calls visit(index) for each score whose grade is no worse than bar(index). Few are, so whole
// blocks are tested first, in a loop that the compiler turns into vectors.
template <int Sign, class Bar, class Visit>
void for_each_passing(const Score* scores, std::size_t count, const Bar& bar, const Visit& visit) {
  for (std::size_t first = 0; first < count; first += max_lanes) {
    unsigned passing = 0;
#pragma GCC unroll 1
    for (std::size_t index = first; index < first + max_lanes; ++index) {
      passing += grade_of(scores[index], Sign) <= bar(index) ? 1 : 0;
    }
    for (std::size_t index = first; passing != 0 && index < std::min(count, first + max_lanes);
         ++index) {
      if (grade_of(scores[index], Sign) <= bar(index)) {
        visit(index);
      }
    }
  }
}

template <class... Arguments>
void for_each_passing(int sign, const Arguments&... arguments) {
  sign < 0 ? for_each_passing<-1>(arguments...) : for_each_passing<1>(arguments...);
}

}  // namespace

BestHits::BestHits(const Rules& rules, const Job& job, std::size_t count, std::span<Hit> hits)
    : sign_(rules.recurrence.sign),
      skips_itself_(job.is_within),
      count_(count),
      hits_(hits),
      bars_(job.queries.count(), worst_rank) {
  std::ranges::fill(hits, hit_of(worst_rank, sign_));
}

std::uint32_t BestHits::worst_grade(std::uint32_t query) {
  return static_cast<std::uint32_t>(std::atomic_ref(bars_[query]).load(std::memory_order_relaxed) >>
                                    32);
}

void BestHits::offer(std::uint32_t query, Hit hit) {
  const auto rank = [sign = sign_](Hit other) { return rank_of(other, sign); };
  const std::atomic_ref bar(bars_[query]);
  if (rank(hit) >= bar.load(std::memory_order_relaxed) ||
      (skips_itself_ && query == hit.candidate)) {
    return;
  }
  const std::scoped_lock lock(locks_[query * locks_.size() / bars_.size()]);
  if (const auto heap = hits_.subspan(query * count_, count_); rank(hit) < rank(heap.front())) {
    // In one pass, where pop_heap and push_heap would take two.
    std::size_t place = 0;
    for (std::size_t child = 1; child < count_; place = child, child = 2 * child + 1) {
      child += rank(heap[child]) < rank(heap[std::min(child + 1, count_ - 1)]) ? 1 : 0;
      if (rank(heap[child]) < rank(hit)) {
        break;
      }
      heap[place] = heap[child];
    }
    heap[place] = hit;
    bar.store(rank(heap.front()), std::memory_order_relaxed);
  }
}

void BestHits::offer_to_held(const Tile& tile, bool is_mirrored) {
  std::array<std::uint32_t, max_held_strings> bars{};
  std::ranges::transform(tile.held, bars.begin(),
                         [&](std::uint32_t query) { return worst_grade(query); });
  for (std::uint32_t streamed = tile.streamed.first; streamed < tile.streamed.end; ++streamed) {
    const Score* scores = tile.scores_of(streamed);
    for_each_passing(
        sign_, scores, tile.held.size(), [&](std::size_t index) { return bars[index]; },
        [&](std::size_t index) {
          if (const std::uint32_t query = tile.held[index]; !is_mirrored || query < streamed) {
            offer(query, {streamed, scores[index]});
            bars[index] = worst_grade(query);
          }
        });
  }
}

void BestHits::offer_to_streamed(const Tile& tile, bool is_mirrored) {
  for (std::uint32_t query = tile.streamed.first; query < tile.streamed.end; ++query) {
    const Score* scores = tile.scores_of(query);
    std::uint32_t bar = worst_grade(query);
    for_each_passing(
        sign_, scores, tile.held.size(), [&](std::size_t /*index*/) { return bar; },
        [&](std::size_t index) {
          if (!is_mirrored || tile.held[index] < query) {
            offer(query, {tile.held[index], scores[index]});
            bar = worst_grade(query);
          }
        });
  }
}

void BestHits::finish(Context& context) {
  in_parts(context, bars_.size(), hits_in_a_task / count_, [&](std::size_t first, std::size_t end) {
    for (std::size_t query = first; query < end; ++query) {
      std::ranges::sort(hits_.subspan(query * count_, count_), {},
                        [this](Hit hit) { return rank_of(hit, sign_); });
    }
  });
}

}  // namespace lockstep::similarity::on_host
