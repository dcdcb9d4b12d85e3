#pragma once

#include <memory>

#include "workloads/similarity/job.hpp"

namespace lockstep::similarity {

// The arguments' sizes have been checked; the strings have not.
class Scorer {
 public:
  Scorer() = default;
  Scorer(const Scorer&) = delete;
  Scorer& operator=(const Scorer&) = delete;
  virtual ~Scorer() = default;

  virtual void matrix(const Job& job, std::span<Score> scores, std::size_t row_stride) = 0;
  virtual void pairs(const Job& job, std::span<Score> scores) = 0;
  // Each query has room for `count` hits, which is at least 1 and no more than it has candidates.
  virtual void top(const Job& job, std::size_t count, std::span<Hit> hits) = 0;
};

// The arguments must outlive the scorer, which adds to `usage`.
std::unique_ptr<Scorer> reference_scorer(Context& context, const Rules& rules);
std::unique_ptr<Scorer> host_scorer(Context& context, const Rules& rules, Usage& usage);
std::unique_ptr<Scorer> device_scorer(Context& context, const Rules& rules, Usage& usage);

}  // namespace lockstep::similarity
