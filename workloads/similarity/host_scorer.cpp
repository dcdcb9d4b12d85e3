// The four shapes on the host's threads. A task holds a window of one set and streams some chunks
// of the other.
#include <oneapi/tbb/enumerable_thread_specific.h>

#include <algorithm>

#include "gpu/runtime/offsets.hpp"
#include "workloads/similarity/engines.hpp"
#include "workloads/similarity/host_top.hpp"

namespace lockstep::similarity {
namespace {

using on_host::Tile;
using on_host::Worker;

// A chunk's edges and a tile's scores stay in the second-level cache.
constexpr std::size_t tuned_chunk_symbols = 2048;
constexpr std::size_t max_chunk_strings = 64;
constexpr double cells_worth_a_thread = 2e6;

template <class Visit>
void for_each_score(const Tile& tile, Visit visit) {
  const std::span<const std::uint32_t> held = tile.held;
  for (std::uint32_t string = tile.streamed.first; string < tile.streamed.end; ++string) {
    const Score* scores = tile.scores_of(string);
    for (std::size_t index = 0; index < held.size(); ++index) {
      visit(held[index], string, scores[index]);
    }
  }
}

// A string costs a few symbols more than it has.
double symbols_of(Strings set) {
  return static_cast<double>(covered_bytes(set.offsets, set.bytes.size()) + 8 * set.count());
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
        for_each_score(tile, [=](std::size_t held, std::size_t streamed, Score score) {
          out[held * held_stride + streamed * streamed_stride] = score;
        });
        return;
      }
      for_each_score(tile, [=](std::size_t held, std::size_t streamed, Score score) {
        if (held <= streamed) {
          out[held * row_stride + streamed] = out[streamed * row_stride + held] = score;
        }
      });
    });
  }

  void pairs(const Job& job, std::span<Score> scores) override {
    const Longest longest = begin(job);
    const std::size_t count = scores.size();
    const double queries = symbols_of(job.queries);
    const double cells = queries * (symbols_of(job.candidates) / static_cast<double>(count) + 256) +
                         static_cast<double>(longest.query) * longest.candidate;
    std::size_t step = divide_up(count, 64 * (threads_for(cells) - 1) + 1);
    if (std::max(longest.query, longest.candidate) <= on_host::longest_in_a_pair_lane &&
        rules_->recurrence.mode == Mode::bits) {
      step = std::max(step, on_host::max_lanes);
    }
    run_tasks(divide_up(count, step), [&](Worker& worker, std::size_t task) {
      worker.score_pairs(job,
                         {static_cast<std::uint32_t>(task * step),
                          static_cast<std::uint32_t>(std::min(count, (task + 1) * step))},
                         scores.data());
    });
  }

  void top(const Job& job, std::size_t count, std::span<Hit> hits) override {
    begin(job);
    on_host::BestHits best(*rules_, job, count, hits);
    const bool is_mirrored = job.is_within && rules_->is_symmetric;
    for_each_tile(job, is_mirrored, [&](const Tile& tile) {
      if (is_mirrored || holds_queries_) {
        best.offer_to_held(tile, is_mirrored);
      }
      if (is_mirrored || !holds_queries_) {
        best.offer_to_streamed(tile, is_mirrored);
      }
    });
    best.finish(*context_);
  }

 private:
  Longest begin(const Job& job) {
    const HostPhase phase(context_->phase_log(), "prepare");
    const Longest longest = check_strings(*context_, *rules_, job);
    // Held strings fill the lanes, and held candidates store their scores side by side.
    bool is_better = job.candidates.count() < 8 * on_host::max_lanes &&
                     job.queries.count() > job.candidates.count();
    // A string too long to stream past many is held, and the short ones stream past it.
    const auto [shorter, longer] = std::minmax(longest.query, longest.candidate);
    if (longer > on_host::max_rows_side_by_side && shorter <= on_host::max_rows_side_by_side) {
      is_better = longest.query == longer;
    }
    holds_queries_ =
        rules_->tuning.held == Held::automatic ? is_better : rules_->tuning.held == Held::queries;
    return longest;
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

  void cut_chunks(Strings streamed) {
    const std::size_t max_symbols = context_->chunk_bytes_or(tuned_chunk_symbols);
    chunks_.assign(1, 0);
    std::size_t symbols = 0;
    for (std::uint32_t index = 0; index < streamed.count(); ++index) {
      symbols += streamed[index].size();
      if (symbols >= max_symbols || index + 1 - chunks_.back() == max_chunk_strings ||
          index + 1 == streamed.count()) {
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
    cut_chunks(streamed);
    const std::size_t chunks = chunks_.size() - 1;
    // Holding a symbol costs as much as streaming many past it.
    const double cells = symbols_of(held) * (symbols_of(streamed) + 64);
    const std::size_t threads = threads_for(cells);

    std::size_t window = divide_up(held.count(), std::max(divide_up(2 * threads - 1, chunks),
                                                          std::size_t{is_mirrored ? 16U : 1U}));
    if (window > 4 || chunks >= threads) {
      window = std::min(divide_up(window, on_host::max_lanes) * on_host::max_lanes,
                        on_host::max_held_strings);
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
            use(worker.score({streamed, strings}));
          }
        }
      }
    });
  }

  Context* context_;
  const Rules* rules_;
  Usage* usage_;
  tbb::enumerable_thread_specific<Worker> workers_;
  std::vector<std::uint32_t> chunks_;
  bool holds_queries_ = false;
};

}  // namespace

std::unique_ptr<Scorer> host_scorer(Context& context, const Rules& rules, Usage& usage) {
  return std::make_unique<HostScorer>(context, rules, usage);
}

}  // namespace lockstep::similarity
