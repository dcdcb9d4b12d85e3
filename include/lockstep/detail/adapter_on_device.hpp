// The part of adapter.hpp for the card's and the emulator's builds.
#pragma once

#include <lockstep/job.hpp>

namespace lockstep::detail {

// The harness's build says what is wrong with an adapter.
template <class A>
Output run_job(gpu::Stream& stream, gpu::Workspace& workspace, const void* input) {
  if constexpr (HasRun<A>) {
    gpu::Job job(stream, workspace);
    return A::run(job, *static_cast<const typename A::Input*>(input));
  } else {
    return {};
  }
}

}  // namespace lockstep::detail

// These builds are spared the JSON library, which is slow to compile.
#define LOCKSTEP_FIELDS(...)
#define LOCKSTEP_WORKLOAD(A) \
  LOCKSTEP_EXPORT_KERNELS(lockstep::detail::RunTable<A>, lockstep::detail::run_job<A>)
