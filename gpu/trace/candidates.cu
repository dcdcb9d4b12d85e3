// Runs of flagged cells are ranked by where they start, and a warp then sums up each.
#include "gpu/runtime/for_each.cuh"
#include "gpu/runtime/prefix_sum.cuh"
#include "gpu/trace/places.cuh"

namespace lockstep::trace {
namespace {

struct RankRuns {
  [[nodiscard]] __device__ std::uint64_t window_of(std::uint64_t cell) const {
    return cell - quotient(cell, contract.windows) * contract.windows;
  }
  [[nodiscard]] __device__ std::uint64_t value(std::uint64_t cell) const {
    if (!cells.is_flagged(contract, cell)) {
      return 0;
    }
    const std::uint64_t window = window_of(cell);
    if (window > 0 && cells.is_flagged(contract, cell - 1)) {
      return 0;
    }
    std::uint64_t length = 1;
    while (length < contract.min_length && window + length < contract.windows &&
           cells.is_flagged(contract, cell + length)) {
      ++length;
    }
    return length == contract.min_length ? 1 : 0;
  }
  __device__ void store(std::uint64_t cell, std::uint64_t rank) const {
    if (window_of(cell) == 0) {
      found_before[quotient(cell, contract.windows)] = rank;
    }
    if (cell < cells.count && value(cell) != 0) {
      run_starts[rank] = cell;
    }
  }
  Contract contract;
  Cells cells;
  std::uint64_t *run_starts, *found_before;
};

struct CapRows {
  [[nodiscard]] __device__ std::uint64_t value(std::uint64_t row) const {
    const std::uint64_t found = found_before[row + 1] - found_before[row];
    return cap == 0 ? found : min(found, cap);
  }
  __device__ void store(std::uint64_t row, std::uint64_t kept) const {
    kept_before[row] = kept;
    if (const std::uint64_t catalog = quotient(row, entities); row == catalog * entities) {
      tallies[catalog].found_before = found_before[row];
      tallies[catalog].kept_before = kept;
    }
  }
  std::uint64_t cap, entities;
  const std::uint64_t* found_before;
  std::uint64_t* kept_before;
  Tally* tallies;
};

__device__ RunSummary over_warp(RunSummary own) {
  const auto sum = [](unsigned long long a, unsigned long long b) { return a + b; };
  own.motifs = gpu::warp_or(own.motifs);
  for (Fixed& most : own.maxima) {
    most = static_cast<Fixed>(~gpu::warp_min(~static_cast<unsigned>(most)));
  }
  own.hits = gpu::warp_reduce(own.hits, sum);
  own.column_hits = gpu::warp_reduce(own.column_hits, sum);
  return own;
}

// Sums up a run from its start. The whole warp must call each.
class RunWalk {
 public:
  __device__ RunWalk(const Job& job, std::uint64_t cell)
      : job_(&job), start_(job, cell), end_(start_.at.window) {}

  // Returns whether the run goes on as far as that window.
  __device__ bool take_cells(std::uint64_t limit) {
    const auto cell_at = [&](std::uint64_t window) {
      return start_.at.cell - start_.at.window + window;
    };
    extend(
        1, limit,
        [&](std::uint64_t window) {
          return job_->cells.is_flagged(job_->terms.contract, cell_at(window));
        },
        [&](std::uint64_t window) {
          return job_->cells.summary(
              job_->terms, start_.catalog,
              {cell_at(window), start_.at.entity, static_cast<std::uint32_t>(window)});
        });
    return end_ == limit;
  }

  // From the start of one.
  __device__ void take_stretches() {
    const std::uint64_t step = job_->stretch_windows();
    const Stretch* const row = job_->long_rows.stretches + start_.row * job_->row_stretches();
    extend(
        step, job_->terms.contract.windows,
        [&](std::uint64_t window) { return row[quotient(window, step)].is_flagged; },
        [&](std::uint64_t window) { return row[quotient(window, step)].summary; });
  }

  [[nodiscard]] __device__ std::uint64_t end() const { return end_; }
  [[nodiscard]] __device__ RunSummary summary() const { return over_warp(own_); }
  [[nodiscard]] __device__ Candidate candidate() const {
    return summary().candidate(job_->terms, start_.at,
                               static_cast<std::uint32_t>(end_ - start_.at.window));
  }

 private:
  template <class IsFlagged, class SummaryAt>
  __device__ void extend(std::uint64_t step, std::uint64_t limit, const IsFlagged& is_flagged,
                         const SummaryAt& summary_at) {
    for (unsigned taken = gpu::warp_lanes; taken == gpu::warp_lanes; end_ += taken * step) {
      const std::uint64_t window = end_ + gpu::lane_index() * step;
      const unsigned stops =
          ~__ballot_sync(gpu::all_lanes, window + step <= limit && is_flagged(window));
      taken = stops == 0 ? gpu::warp_lanes : lowest_bit(stops);
      if (gpu::lane_index() < taken) {
        own_.add(summary_at(window));
      }
    }
  }

  const Job* job_;
  Located start_;
  std::uint64_t end_;
  RunSummary own_;  // this lane's part
};

struct SumUpStretch {
  __device__ void operator()(std::uint64_t thread) const {
    const std::uint64_t stretch = thread / gpu::warp_lanes;
    const std::uint64_t row = quotient(stretch, job.row_stretches());
    const std::uint64_t window = (stretch - row * job.row_stretches()) * job.stretch_windows();
    RunWalk walk(job, row * job.terms.contract.windows + window);
    const bool is_flagged = walk.take_cells(window + job.stretch_windows());
    const RunSummary summary = walk.summary();
    if (gpu::lane_index() == 0) {
      job.long_rows.stretches[stretch] = {summary, is_flagged};
    }
  }
  Job job;
};

// The whole warp must call.
__device__ Candidate candidate_from(const Job& job, std::uint64_t cell) {
  const std::uint64_t windows = job.terms.contract.windows;
  RunWalk walk(job, cell);
  if (job.has_long_rows()) {
    const std::uint64_t step = job.stretch_windows();
    if (!walk.take_cells(min(windows, (quotient(walk.end(), step) + 1) * step))) {
      return walk.candidate();
    }
    walk.take_stretches();
  }
  walk.take_cells(windows);
  return walk.candidate();
}

constexpr unsigned threads = 128;

__global__ void __launch_bounds__(threads) candidates_kernel(const __grid_constant__ Job job) {
  const std::uint64_t found = job.found_before[job.rows()];
  for (std::uint64_t run = gpu::grid_thread_index() / gpu::warp_lanes; run < found;
       run += gpu::grid_threads() / gpu::warp_lanes) {
    const Located start(job, job.run_starts[run]);
    const std::uint64_t place = job.kept_before[start.row] + (run - job.found_before[start.row]);
    if (place < job.kept_before[start.row + 1]) {
      const Candidate candidate = candidate_from(job, start.at.cell);
      if (gpu::lane_index() == 0) {
        job.candidates[place] = candidate;
      }
    }
  }
}

void find_candidates(gpu::Stream& stream, gpu::Workspace& workspace, const Job& job) {
  const gpu::Phase phase(stream, "candidates");
  const Contract& contract = job.terms.contract;
  gpu::prefix_sum(stream, workspace, job.cells.count,
                  RankRuns{contract, job.cells, job.run_starts, job.found_before});
  gpu::prefix_sum(
      stream, workspace, job.rows(),
      CapRows{contract.cap, contract.entities, job.found_before, job.kept_before, job.tallies});
  gpu::for_each(stream, job.rows() * job.row_stretches() * gpu::warp_lanes, SumUpStretch{job});
  gpu::launch<candidates_kernel>(
      stream, {gpu::blocks_for(stream, job.cells.count, {threads, UINT64_MAX, 12}), threads}, job);
}

}  // namespace
}  // namespace lockstep::trace

LOCKSTEP_EXPORT_KERNELS(lockstep::trace::CandidateKernels, lockstep::trace::find_candidates)
