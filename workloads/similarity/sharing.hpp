// How `split` and `auto` measure a job, and cut it into parts.
#pragma once

#include <lockstep/placement.hpp>

#include "workloads/similarity/engines.hpp"

namespace lockstep::similarity {

// Each kind of call has its work, and a way to do the whole or a part of it. A part is of strings
// that have been checked.

struct MatrixCall {
  [[nodiscard]] Work work(const Rules& rules) const;
  void run(Scorer& scorer, Part part) const;

  Job job;
  std::span<Score> results;
  std::size_t row_stride;
};

struct PairsCall {
  [[nodiscard]] Work work(const Rules& rules) const;
  void run(Scorer& scorer, Part part) const;

  Job job;
  std::span<Score> results;
};

struct TopCall {
  [[nodiscard]] Work work(const Rules& rules) const;
  void run(Scorer& scorer, Part part) const;

  Job job;
  std::span<Hit> results;
  std::size_t count;
};

}  // namespace lockstep::similarity
