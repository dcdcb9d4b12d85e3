#include "gpu/placement/placer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "gpu/placement/card_learner.hpp"
#include "gpu/runtime/cuda_support.hpp"
#include "gpu/runtime/stopwatch.hpp"

namespace lockstep::placement {
namespace {

// Without concurrent access, which some systems lack, the host may not touch managed memory while
// a kernel runs.
bool can_split(const Placer::Call& call) {
  return call.work->pieces > 1 && call.memory != gpu::Memory::managed;
}

Question question_of(const Placer::Call& call) {
  const Settings& settings = call.context->settings();
  const Work& work = *call.work;
  std::string kind;
  const auto add = [&](std::string_view word) {
    kind.append(kind.empty() || word.empty() ? "" : " ").append(word);
  };
  std::ranges::for_each(work.kind, add);
  add(call.memory == gpu::Memory::pinned ? "pinned" : "");
  add(call.memory == gpu::Memory::managed ? "managed" : "");
  add(settings.vectors);
  add(settings.threads == 0 ? "" : fmt::format("threads={}", settings.threads));
  const auto cores =
      static_cast<double>(std::clamp<std::uint64_t>(work.pieces, 1, call.context->thread_count()));
  const double units = std::max(work.units, 1.0);
  return {std::move(kind), units, units / (work.core_rate * cores), can_split(call)};
}

}  // namespace

bool Placer::Habit::fits(const Call& call) const {
  return seconds_left > 0 && size == std::ilogb(call.work->units) && memory == call.memory &&
         std::ranges::equal(kind, call.work->kind);
}

Placement Placer::place(const Call& call) {
  const Settings& settings = call.context->settings();
  if (settings.backend == Backend::automatic) {
    return lacks_device_ ? carry_out(call, whole_share).placement : choose(call);
  }
  if (!can_split(call)) {
    return carry_out(call, settings.host_share > whole_share / 2 ? whole_share : 0).placement;
  }
  return settings.host_share ? carry_out(call, *settings.host_share).placement
                             : learn(call, question_of(call));
}

Placement Placer::choose(const Call& call) {
  if (!habit_.fits(call)) {
    return learn(call, question_of(call));
  }
  const Done done = carry_out(call, habit_.host_share);
  habit_.seconds_left -= done.placement.was_recovered ? Habit::span_seconds : done.timing.seconds;
  return done.placement;
}

Placement Placer::learn(const Call& call, Question question) {
  const Settings& settings = call.context->settings();
  CardLearner* shared = settings.learner == nullptr ? &CardLearner::of(settings) : nullptr;
  Learner& learner = shared == nullptr ? *settings.learner : shared->learner(notices_);
  question.is_cold =
      !call.has_device && settings.device == Backend::cuda && !gpu::is_card_open(settings.card);

  const Plan plan =
      settings.backend == Backend::split ? learner.balance(question) : learner.choose(question);
  if (plan.way != Way::host && !call.has_device && !open_device(*call.context, learner)) {
    Placement on_host = carry_out(call, whole_share).placement;
    on_host.was_recovered = !lacks_device_;
    return on_host;
  }
  if (shared != nullptr && plan.way != Way::host) {
    shared->meet_card(call.context->device().info().name, notices_);
  }
  Done done = carry_out(call, plan.host_share);
  if (done.placement.was_recovered) {
    done.timing = {2 * done.timing.seconds};  // so that it does not tie with the host
  }
  learner.record(question, plan, done.timing);
  habit_.seconds_left = 0;
  if (plan.is_sure && plan.way != Way::split && !done.placement.was_recovered &&
      done.timing.seconds < Habit::span_seconds) {
    habit_ = {{}, std::ilogb(call.work->units), call.memory, plan.host_share, Habit::span_seconds};
    std::ranges::copy(call.work->kind, habit_.kind.begin());
  }
  return done.placement;
}

// A caller that never takes them must not pile them up.
void Placer::note_recovery(const gpu::Error& error) {
  std::string notice = fmt::format("the host did the work, as the device failed: {}", error.what());
  if (constexpr std::size_t max_notices = 8;
      notices_.size() < max_notices && std::ranges::count(notices_, notice) == 0) {
    notices_.push_back(std::move(notice));
  }
}

bool Placer::open_device(Context& context, Learner& learner) {
  try {
    const bool was_open = gpu::is_card_open(context.settings().card);
    const Stopwatch stopwatch;
    context.stream();
    if (!was_open) {
      learner.record_opening(stopwatch.seconds());
    }
    return true;
  } catch (const Unavailable&) {
    lacks_device_ = true;
  } catch (const gpu::Error& error) {
    note_recovery(error);
  }
  return false;
}

bool Placer::run_on_device(const Call& call, Part part) {
  Context& context = *call.context;
  try {
    call.division->run(context, context.settings().device, part);
    return true;
  } catch (const gpu::Error& error) {
    if (context.settings().backend != Backend::automatic) {
      throw;
    }
    note_recovery(error);
  }
  try {
    context.stream().wait();     // a copy on its way must not land on the host's results
  } catch (const gpu::Error&) {  // NOLINT(bugprone-empty-catch): a failed stream does no more
  }
  return false;
}

// One core is left for the thread that drives the device.
Context& Placer::host_side(const Context& context) {
  if (!host_side_) {
    const Settings& settings = context.settings();
    host_side_ = std::make_unique<Context>(Settings{
        .backend = Backend::host,
        .threads = static_cast<unsigned>(std::max<std::size_t>(context.thread_count(), 2) - 1),
        .chunk_bytes = settings.chunk_bytes,
        .vectors = settings.vectors});
  }
  return *host_side_;
}

Placer::Done Placer::carry_out(const Call& call, unsigned host_share) {
  Context& context = *call.context;
  const Division& division = *call.division;
  const Part for_device{host_share, whole_share};

  const Stopwatch stopwatch;
  Done done{{Backend::host, whole_share}};
  if (host_share == whole_share) {
    division.run(context, Backend::host, {});
  } else if (host_share == 0) {
    done.placement = {context.settings().device, 0, !run_on_device(call, {})};
  } else {
    if (division.check) {
      const HostPhase phase(context.phase_log(), "check");
      division.check();
    }
    const Stopwatch together;
    Context& beside = host_side(context);
    PhaseLog host_phases;
    beside.set_phase_log(context.phase_log() == nullptr ? nullptr : &host_phases);
    std::future<double> host_seconds = std::async(std::launch::async, [&] {
      division.run(beside, Backend::host, {0, host_share});
      return together.seconds();
    });
    done.placement = {Backend::split, host_share, !run_on_device(call, for_device)};
    done.timing.device_seconds = together.seconds();
    done.timing.host_seconds = host_seconds.get();
    if (PhaseLog* log = context.phase_log()) {
      log->add_all(host_phases, "host ");
    }
  }
  if (done.placement.was_recovered) {
    division.run(context, Backend::host, for_device);
    done.placement = {Backend::host, whole_share, true};
  }

  done.timing.seconds = stopwatch.seconds();
  return done;
}

}  // namespace lockstep::placement
