// The four shapes on the host's threads. A task holds a window of one set and streams some chunks
// of the other.
#include <oneapi/tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>

#include "workloads/similarity/engines.hpp"
#include "workloads/similarity/host_worker.hpp"

namespace lockstep::similarity {
namespace {

using on_host::Worker;

// A chunk's edges and a tile's scores stay in the second-level cache.
constexpr std::size_t tuned_chunk_symbols = 2048;
constexpr std::size_t max_chunk_strings = 64;
constexpr std::size_t max_window_strings = 1024;
constexpr double cells_worth_a_thread = 2e6;

// The scores that a worker has just computed.
struct Tile {
  template <class Visit>
  void for_each(Visit visit) const {
    const std::span<const std::uint32_t> order = worker->order();
    for (std::uint32_t string = streamed.first; string < streamed.end; ++string) {
      const Score* scores = worker->scores_of(string - streamed.first);
      for (std::size_t index = 0; index < order.size(); ++index) {
        visit(order[index], string, scores[index]);
      }
    }
  }

  const Worker* worker;
  Range streamed;
};

double sum_of(std::span<const std::uint32_t> lengths) {
  return static_cast<double>(std::accumulate(lengths.begin(), lengths.end(), std::uint64_t{0}));
}

class HostScorer final : public Scorer {
 public:
  HostScorer(Context& context, const Rules& rules, Usage& usage)
      : context_(&context),
        rules_(&rules),
        usage_(&usage),
        workers_(std::cref(rules), (rules.recurrence.mode == Mode::bits
                                        ? on_host::bit_kernels
                                        : on_host::cell_kernels)(context.settings().vectors)) {}

  void matrix(const Job& job, std::span<Score> scores, std::size_t row_stride) override {
    begin(job);
    const bool is_mirrored = job.is_within && rules_->is_symmetric;
    const std::size_t held_stride = holds_queries_ ? row_stride : 1;
    const std::size_t streamed_stride = holds_queries_ ? 1 : row_stride;
    for_each_tile(job, is_mirrored, [&, out = scores.data()](const Tile& tile) {
      if (!is_mirrored) {
        tile.for_each([=](std::size_t held, std::size_t streamed, Score score) {
          out[held * held_stride + streamed * streamed_stride] = score;
        });
        return;
      }
      tile.for_each([=](std::size_t held, std::size_t streamed, Score score) {
        if (held <= streamed) {
          out[held * row_stride + streamed] = out[streamed * row_stride + held] = score;
        }
      });
    });
  }

  void pairs(const Job& job, std::span<Score> scores) override {
    begin(job);
    const std::size_t count = scores.size();
    const double cells =
        std::inner_product(query_lengths_.begin(), query_lengths_.end(), candidate_lengths_.begin(),
                           0.0, std::plus(), [](double a, double b) { return a * b + 1000; });
    const std::size_t step = divide_up(count, std::min(count, 64 * (threads_for(cells) - 1) + 1));
    run_tasks(divide_up(count, step), [&](Worker& worker, std::size_t task) {
      for (auto pair = static_cast<std::uint32_t>(task * step);
           pair < std::min(count, (task + 1) * step); ++pair) {
        const bool holds_query = rules_->tuning.held == Held::automatic
                                     ? query_lengths_[pair] > candidate_lengths_[pair]
                                     : holds_queries_;
        worker.hold({holds_query ? job.queries : job.candidates, {pair, pair + 1}}, holds_query);
        worker.score({holds_query ? job.candidates : job.queries, {pair, pair + 1}});
        scores[pair] = *worker.scores_of(0);
      }
    });
  }

  // Each query's hits are a heap of ranks, worst on top, until the end.
  void top(const Job& job, std::size_t count, std::span<Hit> hits) override {
    begin(job);
    const int sign = rules_->recurrence.sign;
    const auto rank = [sign](Hit hit) { return rank_of(hit, sign); };
    std::ranges::fill(hits, hit_of(worst_rank, sign));
    bars_.assign(job.queries.count(), worst_rank);
    const auto offer = [&](std::uint32_t query, Hit hit) {
      const std::atomic_ref bar(bars_[query]);
      if (rank(hit) >= bar.load(std::memory_order_relaxed) ||
          (job.is_within && query == hit.candidate)) {
        return;
      }
      const std::scoped_lock lock(heap_locks_[query % heap_locks_.size()]);
      if (const auto heap = hits.subspan(query * count, count); rank(hit) < rank(heap.front())) {
        std::ranges::pop_heap(heap, {}, rank);
        heap.back() = hit;
        std::ranges::push_heap(heap, {}, rank);
        bar.store(rank(heap.front()), std::memory_order_relaxed);
      }
    };
    const bool is_mirrored = job.is_within && rules_->is_symmetric;
    for_each_tile(job, is_mirrored, [&](const Tile& tile) {
      if (is_mirrored || holds_queries_) {
        tile.for_each([&](std::uint32_t held, std::uint32_t streamed, Score score) {
          if (!is_mirrored || held < streamed) {
            offer(held, {streamed, score});
          }
        });
      }
      if (is_mirrored || !holds_queries_) {
        tile.for_each([&](std::uint32_t held, std::uint32_t streamed, Score score) {
          if (!is_mirrored || held < streamed) {
            offer(streamed, {held, score});
          }
        });
      }
    });
    for (std::size_t first = 0; first < hits.size(); first += count) {
      std::ranges::sort_heap(hits.subspan(first, count), {}, rank);
    }
  }

 private:
  void begin(const Job& job) {
    const HostPhase phase(context_->phase_log(), "prepare");
    check_strings(*rules_, job, lengths_);
    query_lengths_ = std::span(lengths_).first(job.queries.count());
    candidate_lengths_ = std::span(lengths_).last(job.candidates.count());
    // Held strings fill the lanes, and held candidates store their scores side by side.
    bool is_better = job.candidates.count() < 8 * on_host::max_lanes &&
                     job.queries.count() > job.candidates.count();
    // A string too long to stream past many is held, and the short ones stream past it.
    const auto [shorter, longer] =
        std::minmax({std::ranges::max(query_lengths_), std::ranges::max(candidate_lengths_)});
    if (longer > on_host::max_rows_side_by_side && shorter <= on_host::max_rows_side_by_side) {
      is_better = std::ranges::max(query_lengths_) == longer;
    }
    holds_queries_ =
        rules_->tuning.held == Held::automatic ? is_better : rules_->tuning.held == Held::queries;
  }

  [[nodiscard]] std::size_t threads_for(double cells) const {
    const double worth =
        cells / cells_worth_a_thread / (rules_->recurrence.mode == Mode::bits ? 8 : 1);
    if (worth < 2 && context_->settings().chunk_bytes == 0) {
      return 1;
    }
    return context_->thread_count();
  }

  template <class Task>
  void run_tasks(std::size_t count, const Task& task) {
    const HostPhase phase(context_->phase_log(), "sweep");
    const auto run = [&](std::size_t index) { task(workers_.local(), index); };
    context_->parallel_for(count, std::cref(run));
    for (Worker& worker : workers_) {
      const Usage usage = std::exchange(worker.usage, {});
      *usage_ = {usage_->tiers | usage.tiers, usage_->spread || usage.spread};
    }
  }

  void cut_chunks(std::span<const std::uint32_t> lengths) {
    const std::size_t max_symbols = context_->chunk_bytes_or(tuned_chunk_symbols);
    chunks_.assign(1, 0);
    std::size_t symbols = 0;
    for (std::uint32_t index = 0; index < lengths.size(); ++index) {
      symbols += lengths[index];
      if (symbols >= max_symbols || index + 1 - chunks_.back() == max_chunk_strings ||
          index + 1 == lengths.size()) {
        chunks_.push_back(index + 1);
        symbols = 0;
      }
    }
  }

  // With `is_mirrored`, tiles wholly below the diagonal are left out.
  template <class Use>
  void for_each_tile(const Job& job, bool is_mirrored, const Use& use) {
    const Strings held = holds_queries_ ? job.queries : job.candidates;
    const Strings streamed = holds_queries_ ? job.candidates : job.queries;
    cut_chunks(holds_queries_ ? candidate_lengths_ : query_lengths_);
    const std::size_t chunks = chunks_.size() - 1;
    const double cells = sum_of(query_lengths_) * sum_of(candidate_lengths_);
    const std::size_t threads = threads_for(cells);

    std::size_t window = divide_up(held.count(), std::max(divide_up(2 * threads - 1, chunks),
                                                          std::size_t{is_mirrored ? 16U : 1U}));
    if (window > 4 || chunks >= threads) {
      window =
          std::min(divide_up(window, on_host::max_lanes) * on_host::max_lanes, max_window_strings);
    }
    const std::size_t windows = divide_up(held.count(), window);
    const std::size_t bands = threads == 1 ? 1 : std::min(chunks, divide_up(32 * threads, windows));
    const std::size_t tasks = windows * bands;
    run_tasks(threads == 1 ? 1 : tasks, [&](Worker& worker, std::size_t first_task) {
      for (std::size_t task = first_task; task < (threads == 1 ? tasks : first_task + 1); ++task) {
        const auto first = static_cast<std::uint32_t>(task / bands * window);
        worker.hold(
            {held, {first, static_cast<std::uint32_t>(std::min(first + window, held.count()))}},
            holds_queries_);
        for (std::size_t chunk = task % bands; chunk < chunks; chunk += bands) {
          const Range strings{std::max(chunks_[chunk], is_mirrored ? first : 0),
                              chunks_[chunk + 1]};
          if (strings.first < strings.end) {
            worker.score({streamed, strings});
            use(Tile{&worker, strings});
          }
        }
      }
    });
  }

  Context* context_;
  const Rules* rules_;
  Usage* usage_;
  tbb::enumerable_thread_specific<Worker> workers_;
  std::vector<std::uint32_t> lengths_, chunks_;
  std::span<const std::uint32_t> query_lengths_, candidate_lengths_;
  bool holds_queries_ = false;
  std::vector<std::uint64_t> bars_;  // each query's worst hit so far
  std::array<std::mutex, 256> heap_locks_;
};

}  // namespace

std::unique_ptr<Scorer> host_scorer(Context& context, const Rules& rules, Usage& usage) {
  return std::make_unique<HostScorer>(context, rules, usage);
}

}  // namespace lockstep::similarity
