#include <lockstep/gpu.hpp>

#include "gpu/runtime/portable.hpp"
#include "gpu/runtime/search.cuh"
#include "gpu/similarity/recurrence.hpp"
#include "gpu/similarity/top.hpp"

namespace lockstep::similarity {
namespace {

constexpr unsigned block_threads = 128;
constexpr unsigned loads_in_flight = 8;
constexpr unsigned max_batch = block_threads * loads_in_flight;
constexpr unsigned max_waiting = 512;  // before a batch

struct Waiting {
  std::uint64_t unsorted[max_waiting + max_batch];
  std::uint64_t sorted[max_waiting + max_batch];
  unsigned count;
};

// Merges the waiting ranks into the list. No two ranks are equal. The whole block must call.
__device__ void merge(Waiting& waiting, unsigned newcomers, std::span<std::uint64_t> list) {
  const auto listed = static_cast<std::uint32_t>(list.size());
  for (unsigned index = threadIdx.x; index < newcomers; index += block_threads) {
    const std::uint64_t rank = waiting.unsorted[index];
    unsigned place = 0;
    for (unsigned other = 0; other < newcomers; ++other) {
      place += waiting.unsorted[other] < rank ? 1 : 0;
    }
    waiting.sorted[place] = rank;
  }
  __syncthreads();
  std::uint64_t* places = waiting.unsorted;
  for (unsigned index = threadIdx.x; index < newcomers; index += block_threads) {
    places[index] = index + gpu::first_not_before(0U, listed, [&](std::uint32_t other) {
                      return list[other] < waiting.sorted[index];
                    });
  }
  __syncthreads();
  // Old ranks only move back, so the last go first.
  for (std::int64_t end = listed; end > static_cast<std::int64_t>(places[0]);
       end -= block_threads) {
    const std::int64_t from = end - 1 - threadIdx.x;
    const std::uint64_t rank = from >= 0 ? list[from] : 0;
    const std::int64_t to = from + gpu::first_not_before(0U, newcomers, [&](unsigned other) {
                              return waiting.sorted[other] < rank;
                            });
    __syncthreads();
    if (from < to && to < listed) {
      list[to] = rank;
    }
    __syncthreads();
  }
  for (unsigned index = threadIdx.x; index < newcomers && places[index] < listed;
       index += block_threads) {
    list[places[index]] = waiting.sorted[index];
  }
  if (threadIdx.x == 0) {
    waiting.count = 0;
  }
  __syncthreads();
}

// Offers rank_at(0) to rank_at(count - 1) to the list. The whole block must call.
template <class RankAt>
__device__ void offer_all(std::span<std::uint64_t> list, std::uint64_t count,
                          const RankAt& rank_at) {
  __shared__ Waiting waiting;
  if (threadIdx.x == 0) {
    waiting.count = 0;
  }
  __syncthreads();
  std::uint64_t bar = list.back();
  // Until the list is full everything passes, and sorting is quadratic, so batches start small.
  unsigned batch = bar == worst_rank ? block_threads / 2 : max_batch;
  for (std::uint64_t first = 0; first < count; batch = min(2 * batch, max_batch)) {
    const std::uint64_t end = min(first + batch, count);
    std::array<std::uint64_t, loads_in_flight> ranks{};
    for (unsigned load = 0; load < loads_in_flight; ++load) {
      const std::uint64_t index = first + load * block_threads + threadIdx.x;
      ranks[load] = index < end ? rank_at(index) : worst_rank;
    }
    for (const std::uint64_t rank : ranks) {
      if (rank < bar) {
        waiting.unsorted[atomicAdd(&waiting.count, 1)] = rank;
      }
    }
    first = end;
    __syncthreads();
    const unsigned newcomers = waiting.count;
    __syncthreads();
    if (newcomers >= (first == count ? 1 : min(list.size(), std::size_t{max_waiting}))) {
      merge(waiting, newcomers, list);
      bar = list.back();
    }
  }
}

__global__ void __launch_bounds__(block_threads) offer_kernel(Shortlists lists, ScoreTile tile) {
  const std::uint32_t row = blockIdx.x / lists.lists;
  const std::uint32_t share = divide_up(tile.candidates, lists.lists);
  const std::uint32_t first = min(blockIdx.x % lists.lists * share, tile.candidates);
  const Score* scores = &tile.scores[std::uint64_t{row} * tile.candidates + first];
  offer_all({&lists.ranks[std::uint64_t{blockIdx.x} * lists.count], lists.count},
            min(share, tile.candidates - first), [&](std::uint64_t index) {
              const auto candidate =
                  static_cast<std::uint32_t>(tile.first_candidate + first + index);
              const bool is_itself = tile.skips_itself && candidate == tile.first_query + row;
              return is_itself ? worst_rank : rank_of({candidate, scores[index]}, lists.sign);
            });
}

__global__ void __launch_bounds__(block_threads) finish_kernel(Shortlists lists, Hit* hits) {
  std::uint64_t* first_list = &lists.ranks[std::uint64_t{blockIdx.x} * lists.lists * lists.count];
  offer_all({first_list, lists.count}, std::uint64_t{lists.lists - 1} * lists.count,
            [&](std::uint64_t index) { return first_list[lists.count + index]; });
  for (std::uint32_t index = threadIdx.x; index < lists.count; index += block_threads) {
    hits[std::uint64_t{blockIdx.x} * lists.count + index] = hit_of(first_list[index], lists.sign);
  }
}

void offer(gpu::Stream& stream, const Shortlists& lists, const ScoreTile& tile) {
  const gpu::Phase phase(stream, "select");
  gpu::launch<offer_kernel>(stream, {std::uint64_t{lists.rows} * lists.lists, block_threads}, lists,
                            tile);
}

void finish(gpu::Stream& stream, const Shortlists& lists, Hit* hits) {
  const gpu::Phase phase(stream, "select");
  gpu::launch<finish_kernel>(stream, {lists.rows, block_threads}, lists, hits);
}

}  // namespace
}  // namespace lockstep::similarity

LOCKSTEP_EXPORT_KERNELS(lockstep::similarity::TopKernels, similarity::offer, similarity::finish)
