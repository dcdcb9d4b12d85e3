#include <lockstep/phases.hpp>

#include "gpu/runtime/cuda_support.hpp"

namespace lockstep {

HostPhase::HostPhase(PhaseLog* log, const char* name) : log_(log), name_(name) {
  gpu::push_nvtx_range(name);
  if (log_ != nullptr) {
    start_ = std::chrono::steady_clock::now();
  }
}

HostPhase::~HostPhase() {
  if (log_ != nullptr) {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
    log_->add(name_, elapsed.count());
  }
  gpu::pop_nvtx_range();
}

}  // namespace lockstep
