#include "benches/timed_call.hpp"

#include <algorithm>

#include "gpu/runtime/stopwatch.hpp"

namespace lockstep::benches {

TimedCall::TimedCall(Settings settings, const std::function<Trial(Context&)>& prepare)
    : context_(with_learner(std::move(settings))), trial_(prepare(context_)) {
  if (context_.settings().backend == Backend::cuda) {
    events_.emplace_back(context_.device(), gpu::Event::Timing::on);
    events_.emplace_back(context_.device(), gpu::Event::Timing::on);
  }
}

Settings TimedCall::with_learner(Settings settings) {
  settings.learner = settings.learner == nullptr ? &learner_ : settings.learner;
  return settings;
}

void TimedCall::run() {
  trial_.run();
  if (context_.placement().was_recovered) {
    throw gpu::Error(context_.take_notices().back());
  }
}

void TimedCall::settle() {
  const Settings& settings = context_.settings();
  const bool learns = settings.backend == Backend::automatic ||
                      (settings.backend == Backend::split && !settings.host_share);
  constexpr unsigned most_calls = 200;
  unsigned calls = 0;
  do {
    time(1);
  } while (learns && !settings.learner->is_sure() && ++calls < most_calls);
}

double TimedCall::time(std::uint64_t calls) {
  if (events_.empty()) {
    const Stopwatch stopwatch;
    for (std::uint64_t call = 0; call < calls; ++call) {
      run();
    }
    return stopwatch.seconds();
  }
  // Events on an idle stream enclose the whole call, its host code included.
  double seconds = 0;
  for (std::uint64_t call = 0; call < calls; ++call) {
    context_.stream().record(events_.front());
    run();
    context_.stream().record(events_.back());
    seconds += events_.back().seconds_since(events_.front());
  }
  return seconds;
}

// The phases of the median call, which therefore add up.
void TimedCall::time_phases(unsigned calls, Repetition& into) {
  PhaseLog log;
  std::vector<std::pair<double, PhaseLog::Times>> samples;
  context_.set_phase_log(&log);
  for (unsigned call = 0; call < calls; ++call) {
    const double seconds = time(1);
    samples.emplace_back(seconds, log.take());
  }
  context_.set_phase_log(nullptr);
  std::ranges::sort(samples, {}, [](const auto& sample) { return sample.first; });
  const PhaseLog::Times& median = samples.at((calls - 1) / 2).second;
  into.phases = median.seconds;
  into.overlap_seconds = median.overlap_seconds;
}

Traffic TimedCall::traffic() {
  gpu::LinkCounter counter;
  context_.stream().set_link_counter(&counter);
  time(1);
  context_.stream().set_link_counter(nullptr);
  return {static_cast<double>(counter.uploaded_bytes),
          static_cast<double>(counter.downloaded_bytes)};
}

}  // namespace lockstep::benches
