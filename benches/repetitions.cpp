#include "benches/repetitions.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>

#include "benches/throttling.hpp"

namespace lockstep::benches {
namespace {

// A call this slow has its phases timed only once.
constexpr double slow_seconds = 0.2;
// Anything quicker feels the cold caches and sleeping threads that another row has left.
constexpr double sensitive_seconds = 0.02;
constexpr unsigned phase_calls = 5;  // of such a quick call

// Subjects are registered under their indices.
class Collector final : public benchmark::BenchmarkReporter {
 public:
  Collector(std::span<const Subject> subjects, std::vector<Repetition> patterns)
      : subjects_(subjects), patterns_(std::move(patterns)) {}

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Iteration) {
        const std::size_t index = std::stoul(run.run_name.function_name);
        Repetition& repetition = subjects_[index].row->repetitions.emplace_back(patterns_[index]);
        const auto calls = static_cast<double>(repetition.iterations);
        repetition.seconds = std::max(run.real_accumulated_time / calls, 1e-12);
        repetition.cpu_seconds = run.cpu_accumulated_time / calls;
      }
    }
  }

 private:
  std::span<const Subject> subjects_;
  std::vector<Repetition> patterns_;
};

// Returns the seconds of one call.
double warm_up(TimedCall& call, double least_seconds) {
  for (std::uint64_t calls = 1;; calls *= 2) {
    if (const double seconds = call.time(calls); seconds >= least_seconds / 2) {
      return seconds / static_cast<double>(calls);
    }
  }
}

void interleave_repetitions() {
  static std::string program = "lockstep";
  static std::string flag = "--benchmark_enable_random_interleaving=true";
  std::array arguments{program.data(), flag.data()};
  int count = arguments.size();
  benchmark::Initialize(&count, arguments.data());
}

void note_throttling(const Subject& subject) {
  if (Context& context = subject.call->context(); context.placement().host_share < whole_share) {
    subject.row->throttling.merge(throttling(context.device().info()));
  }
}

}  // namespace

void add_repetitions(std::span<const Subject> subjects, const Effort& effort, unsigned process) {
  interleave_repetitions();
  benchmark::ClearRegisteredBenchmarks();
  std::vector<Repetition> patterns;
  std::vector<std::vector<unsigned>> shares(subjects.size());
  for (const Subject& subject : subjects) {
    subject.take_turn();
    const double seconds = warm_up(*subject.call, effort.repetition_seconds);
    const bool is_slow = seconds > slow_seconds;
    const auto calls = static_cast<std::int64_t>(std::ceil(effort.repetition_seconds / seconds));
    const auto repeat = [&subject, &effort, &own = shares[patterns.size()], seconds,
                         calls](benchmark::State& state) {
      subject.take_turn();
      if (seconds < sensitive_seconds) {
        subject.call->time(calls / 4 + 1);
      }
      while (state.KeepRunningBatch(calls)) {
        state.SetIterationTime(subject.call->time(calls));
      }
      own.push_back(subject.call->context().placement().host_share);
      std::ranges::sort(own);
      subject.row->host_share = own[own.size() / 2];
      if (effort.is_detailed) {
        note_throttling(subject);
      }
    };
    benchmark::RegisterBenchmark(std::to_string(patterns.size()).c_str(), repeat)
        ->UseManualTime()
        ->MeasureProcessCPUTime()
        ->Iterations(calls)
        ->Repetitions(
            static_cast<int>(std::clamp(effort.row_seconds / (seconds * static_cast<double>(calls)),
                                        effort.least_repetitions, effort.most_repetitions)));
    patterns.push_back({process, static_cast<std::uint64_t>(calls)});
    if (effort.is_detailed && !subject.row->is_peer &&
        (!is_slow || subject.row->repetitions.empty())) {
      subject.call->time_phases(seconds < sensitive_seconds ? phase_calls : 1, patterns.back());
    }
  }
  if (!subjects.empty()) {
    Collector collector(subjects, std::move(patterns));
    benchmark::RunSpecifiedBenchmarks(&collector, "all");
  }
}

}  // namespace lockstep::benches
