#pragma once

#include <optional>

#include <lockstep/route.hpp>

#include "benches/ceilings.hpp"
#include "benches/run_file.hpp"
#include "gpu/placement/learner.hpp"

namespace lockstep::benches {

// A trial with a context of its own. A device that fails is an error here, even under `auto`.
class TimedCall {
 public:
  // Without a learner in the settings it has its own, so that no saved profile sways its times.
  TimedCall(Settings settings, const std::function<Trial(Context&)>& prepare);

  Context& context() { return context_; }
  [[nodiscard]] Output output() const { return trial_.output(); }

  // Until `auto` or a split has made up its mind; once for anything else.
  void settle();
  // The seconds that so many calls take.
  double time(std::uint64_t calls);
  // These make calls of their own, so that their bookkeeping costs the main figure nothing.
  void time_phases(unsigned calls, Repetition& into);
  Traffic traffic();

 private:
  Settings with_learner(Settings settings);
  void run();

  placement::Learner learner_{placement::Learner::Manner::eager};
  Context context_;
  Trial trial_;
  std::vector<gpu::Event> events_;
};

}  // namespace lockstep::benches
