#include <lockstep/phases.hpp>

#include <algorithm>

#include "gpu/runtime/cuda_support.hpp"

namespace lockstep {

PhaseLog::Times PhaseLog::take() {
  using Seconds = std::chrono::duration<double>;
  const auto time_of = [&](std::size_t event) {
    const Seconds offset(events_[event].seconds_since(events_.front()));
    return first_mark_ + std::chrono::round<Clock::duration>(offset);
  };
  for (const auto& [name, start, stop] : std::exchange(intervals_, {})) {
    add(name, time_of(start), time_of(stop));
  }
  events_used_ = 0;
  std::ranges::sort(spans_, {}, &Span::start);
  Times times;
  Clock::time_point reached = Clock::time_point::min();
  for (const auto& [name, start, stop] : std::exchange(spans_, {})) {
    times.seconds[name] += Seconds(stop - start).count();
    times.overlap_seconds +=
        Seconds(std::clamp(reached, start, std::max(start, stop)) - start).count();
    reached = std::max(reached, stop);
  }
  return times;
}

HostPhase::HostPhase(PhaseLog* log, const char* name) : log_(log), name_(name) {
  gpu::push_nvtx_range(name);
  if (log_ != nullptr) {
    start_ = std::chrono::steady_clock::now();
  }
}

HostPhase::~HostPhase() {
  if (log_ != nullptr) {
    log_->add(name_, start_, std::chrono::steady_clock::now());
  }
  gpu::pop_nvtx_range();
}

}  // namespace lockstep
