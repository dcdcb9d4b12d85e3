// The stages that take each cell by itself.
#include "gpu/runtime/for_each.cuh"
#include "gpu/trace/places.cuh"

namespace lockstep::trace {
namespace {

struct FindResidual {
  __device__ void operator()(std::uint64_t cell) const {
    const Located own(job, cell);
    const bool learns = job.terms.contract.learn_baseline;
    if (job.cells.set_residual(
            job.terms, learns ? job.baselines[own.row] : stated_baseline(job.terms.contract),
            learns ? job.cells.levels[cell] : checked_level(job, cell), cell)) {
      atomicAdd(&job.tallies[own.catalog].saturated, 1ULL);
    }
  }
  Job job;
};

template <bool Detects, bool SumsColumns>
struct Detect {
  __device__ void operator()(std::uint64_t cell) const {
    const Located own(job, cell);
    if constexpr (Detects) {
      job.cells.detect(job.terms, job.terms.contract.profile, own.at,
                       job.cells.has_calm_past(job.terms, own.at));
    }
    if (const unsigned long long hits = job.cells.hits[cell]; SumsColumns && hits > 0) {
      atomicAdd(&job.cells.column_hits[own.catalog * job.terms.contract.windows + own.at.window],
                hits);
    }
  }
  Job job;
};

template <class Each>
void for_each_cell(gpu::Stream& stream, const char* name, const Each& each) {
  const gpu::Phase phase(stream, name);
  gpu::for_each(stream, each.job.cells.count, each);
}

void find_residuals(gpu::Stream& stream, const Job& job) {
  for_each_cell(stream, "residual", FindResidual{job});
}

void find_consensus(gpu::Stream& stream, const Job& job) {
  if (job.is_fused) {
    for_each_cell(stream, "detector and column sums", Detect<true, true>{job});
  } else {
    for_each_cell(stream, "detector", Detect<true, false>{job});
    for_each_cell(stream, "column sums", Detect<false, true>{job});
  }
}

}  // namespace
}  // namespace lockstep::trace

LOCKSTEP_EXPORT_KERNELS(lockstep::trace::CellKernels, lockstep::trace::find_residuals,
                        lockstep::trace::find_consensus)
