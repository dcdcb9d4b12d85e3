// Runs of flagged cells are ranked by where they start, and a warp then sums up each.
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

// The whole warp must call.
__device__ Candidate candidate_from(const Job& job, const Located& start) {
  const Contract& contract = job.terms.contract;
  RunSummary own;
  std::uint32_t length = 0;
  for (unsigned taken = gpu::warp_lanes; taken == gpu::warp_lanes; length += taken) {
    const std::uint64_t step = std::uint64_t{length} + gpu::lane_index();
    const bool is_flagged = start.at.window + step < contract.windows &&
                            job.cells.is_flagged(contract, start.at.cell + step);
    const unsigned stops = ~__ballot_sync(gpu::all_lanes, is_flagged);
    taken = stops == 0 ? gpu::warp_lanes : lowest_bit(stops);
    if (gpu::lane_index() < taken) {
      own.add(job.cells.summary(job.terms, start.catalog,
                                {start.at.cell + step, start.at.entity,
                                 static_cast<std::uint32_t>(start.at.window + step)}));
    }
  }
  return over_warp(own).candidate(job.terms, start.at, length);
}

constexpr unsigned threads = 128;

__global__ void __launch_bounds__(threads) candidates_kernel(const __grid_constant__ Job job) {
  const std::uint64_t found = job.found_before[job.rows()];
  for (std::uint64_t run = gpu::grid_thread_index() / gpu::warp_lanes; run < found;
       run += gpu::grid_threads() / gpu::warp_lanes) {
    const Located start(job, job.run_starts[run]);
    const std::uint64_t place = job.kept_before[start.row] + (run - job.found_before[start.row]);
    if (place < job.kept_before[start.row + 1]) {
      const Candidate candidate = candidate_from(job, start);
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
  gpu::launch<candidates_kernel>(
      stream, {gpu::blocks_for(stream, job.cells.count, {threads, UINT64_MAX, 12}), threads}, job);
}

}  // namespace
}  // namespace lockstep::trace

LOCKSTEP_EXPORT_KERNELS(lockstep::trace::CandidateKernels, lockstep::trace::find_candidates)
