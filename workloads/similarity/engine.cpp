#include <fmt/core.h>

#include <algorithm>

#include "workloads/similarity/engines.hpp"

namespace lockstep::similarity {
namespace {

constexpr std::size_t max_strings = INT32_MAX;

void check_counts(const Job& job) {
  if (const std::size_t count = std::max(job.queries.count(), job.candidates.count());
      count > max_strings) {
    throw InputError(fmt::format("a set has {} strings, and may have {}", count, max_strings));
  }
}

void check_room(std::size_t room, std::size_t needed, const char* what) {
  if (room != needed) {
    throw InputError(
        fmt::format("there is room for {} {}, but there will be {}", room, what, needed));
  }
}

}  // namespace

struct Engine::State {
  // Null if there is nothing to compute.
  template <class Result>
  Scorer* begin(const Job& job, std::span<Result> results) {
    usage = {};
    const Backend backend =
        context->begin_call({std::as_bytes(job.queries.bytes), std::as_bytes(job.queries.offsets),
                             std::as_bytes(job.candidates.bytes),
                             std::as_bytes(job.candidates.offsets), std::as_bytes(results)});
    if (results.empty() || job.queries.count() == 0 || job.candidates.count() == 0) {
      return nullptr;
    }
    std::unique_ptr<Scorer>& scorer = runs_kernels(backend) ? on_device : on_host;
    if (!scorer && backend == Backend::reference) {
      scorer = reference_scorer(rules);
    } else if (!scorer) {
      scorer = (runs_kernels(backend) ? device_scorer : host_scorer)(*context, rules, usage);
    }
    return scorer.get();
  }

  void matrix(const Job& job, std::span<Score> scores, std::size_t row_stride) {
    check_counts(job);
    const std::size_t rows = job.queries.count();
    const std::size_t columns = job.candidates.count();
    if (row_stride == 0) {
      check_room(scores.size(), rows * columns, "scores");
      row_stride = columns;
    } else if (row_stride < columns) {
      throw InputError(
          fmt::format("a row stride of {} is less than the {} candidates", row_stride, columns));
    } else if (rows * columns > 0 &&
               (scores.size() < columns || (scores.size() - columns) / row_stride < rows - 1)) {
      throw InputError(fmt::format("{} scores cannot hold {} rows of {} with a stride of {}",
                                   scores.size(), rows, columns, row_stride));
    }
    if (Scorer* scorer = begin(job, scores)) {
      scorer->matrix(job, scores, row_stride);
    }
  }

  void top(const Job& job, std::size_t count, std::span<Hit> hits) {
    check_counts(job);
    const std::size_t candidates = job.candidates.count();
    count = std::min(count, job.is_within && candidates > 0 ? candidates - 1 : candidates);
    check_room(hits.size(), job.queries.count() * count, "hits");
    if (Scorer* scorer = begin(job, hits)) {
      scorer->top(job, count, hits);
    }
  }

  Context* context;
  Rules rules;
  Usage usage{};
  std::unique_ptr<Scorer> on_host{}, on_device{};
};

Engine::Engine(Context& context, const Scoring& scoring, Tuning tuning)
    : state_(std::make_unique<State>(State{&context, {scoring, tuning}})) {}
Engine::Engine(Engine&&) noexcept = default;
Engine& Engine::operator=(Engine&&) noexcept = default;
Engine::~Engine() = default;

void Engine::cross(Strings queries, Strings candidates, std::span<Score> scores,
                   std::size_t row_stride) {
  state_->matrix({queries, candidates, false}, scores, row_stride);
}

void Engine::within(Strings set, std::span<Score> scores, std::size_t row_stride) {
  state_->matrix({set, set, true}, scores, row_stride);
}

void Engine::pairs(Strings queries, Strings candidates, std::span<Score> scores) {
  const Job job{queries, candidates, false};
  check_counts(job);
  if (queries.count() != candidates.count()) {
    throw InputError(
        fmt::format("pairs need equal counts, but there are {} queries and {} candidates",
                    queries.count(), candidates.count()));
  }
  check_room(scores.size(), queries.count(), "scores");
  if (Scorer* scorer = state_->begin(job, scores)) {
    scorer->pairs(job, scores);
  }
}

void Engine::top(Strings queries, Strings candidates, std::size_t count, std::span<Hit> hits) {
  state_->top({queries, candidates, false}, count, hits);
}

void Engine::top_within(Strings set, std::size_t count, std::span<Hit> hits) {
  state_->top({set, set, true}, count, hits);
}

Usage Engine::usage() const { return state_->usage; }

}  // namespace lockstep::similarity
