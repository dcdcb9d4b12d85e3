#include <fmt/core.h>

#include <algorithm>

#include "workloads/similarity/sharing.hpp"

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
  // A scorer, made when it is first needed, and what it used in this call.
  struct Side {
    std::unique_ptr<Scorer> scorer;
    Usage usage;
  };

  Scorer& scorer_for(Context& own, Backend backend) {
    Side& on_cpu = &own == context ? on_host : beside_device;
    Side& side = runs_kernels(backend) ? on_device : on_cpu;
    if (!side.scorer && backend == Backend::reference) {
      side.scorer = reference_scorer(own, rules);
    } else if (!side.scorer) {
      side.scorer = (runs_kernels(backend) ? device_scorer : host_scorer)(own, rules, side.usage);
    }
    return *side.scorer;
  }

  template <class Call>
  void run(const Call& call) {
    const Job& job = call.job;
    on_host.usage = on_device.usage = beside_device.usage = {};
    const Backend backend =
        context->begin_call({std::as_bytes(job.queries.bytes), std::as_bytes(job.queries.offsets),
                             std::as_bytes(job.candidates.bytes),
                             std::as_bytes(job.candidates.offsets), std::as_bytes(call.results)});
    if (call.results.empty() || job.queries.count() == 0 || job.candidates.count() == 0) {
      return;
    }
    if (const auto work = context->work_to_place([&] { return call.work(rules); })) {
      context->place(
          *work, {[&](Context& own, Backend on, Part part) { call.run(scorer_for(own, on), part); },
                  [&] { check_strings(*context, rules, job); }});
    } else {
      call.run(scorer_for(*context, backend), {});
    }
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
    run(MatrixCall{job, scores, row_stride});
  }

  void top(const Job& job, std::size_t count, std::span<Hit> hits) {
    check_counts(job);
    const std::size_t candidates = job.candidates.count();
    count = std::min(count, job.is_within && candidates > 0 ? candidates - 1 : candidates);
    check_room(hits.size(), job.queries.count() * count, "hits");
    run(TopCall{job, hits, count});
  }

  Context* context;
  Rules rules;
  Side on_host{}, on_device{}, beside_device{};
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
  state_->run(PairsCall{job, scores});
}

void Engine::top(Strings queries, Strings candidates, std::size_t count, std::span<Hit> hits) {
  state_->top({queries, candidates, false}, count, hits);
}

void Engine::top_within(Strings set, std::size_t count, std::span<Hit> hits) {
  state_->top({set, set, true}, count, hits);
}

Usage Engine::usage() const {
  Usage total;
  for (const State::Side* side : {&state_->on_host, &state_->on_device, &state_->beside_device}) {
    total = {total.tiers | side->usage.tiers, total.spread || side->usage.spread};
  }
  return total;
}

}  // namespace lockstep::similarity
