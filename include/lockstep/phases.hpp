// Named parts of a call. Each is an NVTX range, and is timed only while a PhaseLog is attached.
#pragma once

#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <lockstep/stream.hpp>

namespace lockstep {

// Belongs to one thread and one device.
class PhaseLog {
 public:
  using Seconds = std::map<std::string, double, std::less<>>;

  // The total of each phase since the last take(). Waits for the device's phases to end.
  Seconds take() {
    for (const auto& [name, start, stop] : std::exchange(intervals_, {})) {
      seconds_[name] += events_[stop].seconds_since(events_[start]);
    }
    events_used_ = 0;
    return std::exchange(seconds_, {});
  }

  void add(const char* name, double seconds) { seconds_[name] += seconds; }

  // Records the stream's present position, for add_interval.
  std::size_t mark(gpu::Stream& stream) {
    if (events_used_ == events_.size()) {
      events_.emplace_back(stream.device(), gpu::Event::Timing::on);
    }
    stream.record(events_[events_used_]);
    return events_used_++;
  }

  void add_interval(const char* name, std::size_t start, std::size_t stop) {
    intervals_.push_back({name, start, stop});
  }

 private:
  struct Interval {
    const char* name;
    std::size_t start, stop;
  };

  Seconds seconds_;
  std::vector<Interval> intervals_;
  std::vector<gpu::Event> events_;
  std::size_t events_used_ = 0;
};

// Times its scope on the host's clock. `log` may be null.
class HostPhase {
 public:
  HostPhase(PhaseLog* log, const char* name);
  HostPhase(const HostPhase&) = delete;
  HostPhase& operator=(const HostPhase&) = delete;
  ~HostPhase();

 private:
  PhaseLog* log_;
  const char* name_;
  std::chrono::steady_clock::time_point start_;
};

namespace gpu {

// Times, on the device's clock, the work that its scope puts on a stream. `name` is a literal.
class Phase {
 public:
  Phase(Stream& stream, const char* name)
      : stream_(&stream),
        log_(stream.phase_log()),
        name_(name),
        start_(log_ == nullptr ? 0 : log_->mark(stream)) {
    stream.device().push_profiler_range(name);
  }
  Phase(const Phase&) = delete;
  Phase& operator=(const Phase&) = delete;

  // A device error that surfaces here is thrown, unless another is already on its way.
  ~Phase() noexcept(false) {
    stream_->device().pop_profiler_range();
    if (log_ != nullptr && std::uncaught_exceptions() == 0) {
      log_->add_interval(name_, start_, log_->mark(*stream_));
    }
  }

 private:
  Stream* stream_;
  PhaseLog* log_;
  const char* name_;
  std::size_t start_;
};

}  // namespace gpu
}  // namespace lockstep
