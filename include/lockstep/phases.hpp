// Named parts of a call. Each is an NVTX range, and is timed only while a PhaseLog is attached.
#pragma once

#include <chrono>
#include <cstddef>
#include <exception>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <lockstep/stream.hpp>

namespace lockstep {

// Belongs to one thread and one device.
class PhaseLog {
 public:
  using Clock = std::chrono::steady_clock;

  struct Times {
    std::map<std::string, double> seconds;  // the total of each phase
    double overlap_seconds = 0;             // their sum, less the time in which any ran
  };

  // Since the last take(). Waits for the device's phases to end.
  Times take();

  void add(std::string name, Clock::time_point start, Clock::time_point stop) {
    spans_.push_back({std::move(name), start, stop});
  }

  // The host's phases from another thread's log.
  void add_all(const PhaseLog& other, const std::string& prefix) {
    for (const auto& [name, start, stop] : other.spans_) {
      add(prefix + name, start, stop);
    }
  }

  // Records the stream's present position, for add_interval.
  std::size_t mark(gpu::Stream& stream) {
    if (events_used_ == events_.size()) {
      events_.emplace_back(stream.device(), gpu::Event::Timing::on);
    }
    stream.record(events_[events_used_]);
    if (events_used_ == 0) {
      first_mark_ = Clock::now();
    }
    return events_used_++;
  }

  void add_interval(const char* name, std::size_t start, std::size_t stop) {
    intervals_.push_back({name, start, stop});
  }

 private:
  struct Span {
    std::string name;
    Clock::time_point start, stop;
  };
  struct Interval {
    const char* name;
    std::size_t start, stop;
  };

  std::vector<Span> spans_;
  std::vector<Interval> intervals_;
  std::vector<gpu::Event> events_;
  std::size_t events_used_ = 0;
  Clock::time_point first_mark_;  // which puts the device's clock beside the host's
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
