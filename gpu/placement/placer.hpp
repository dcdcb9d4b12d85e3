#pragma once

#include <memory>
#include <string>
#include <vector>

#include <lockstep/context.hpp>

#include "gpu/placement/learner.hpp"

namespace lockstep::placement {

// Runs one context's calls on the host, on its device, or on both.
class Placer {
 public:
  struct Call {
    Context* context;
    const Work* work;
    const Division* division;
    gpu::Memory memory;  // of its arrays
    bool has_device;     // the context has already opened it
  };

  Placement place(const Call& call);
  std::vector<std::string> take_notices() { return std::exchange(notices_, {}); }

 private:
  struct Done {
    Placement placement;
    Timing timing{};
  };

  // Asking the learner takes a twentieth of a quick call's time, so a plan that it is sure of
  // serves like calls for a while.
  struct Habit {
    static constexpr double span_seconds = 2e-4;

    [[nodiscard]] bool fits(const Call& call) const;

    std::array<std::string, std::tuple_size_v<decltype(Work::kind)>> kind{};
    int size = 0;
    gpu::Memory memory{};
    unsigned host_share = whole_share;
    double seconds_left = 0;
  };

  Placement choose(const Call& call);
  Placement learn(const Call& call, Question question);
  void note_recovery(const gpu::Error& error);
  // Returns whether there is a device to use.
  bool open_device(Context& context, Learner& learner);
  Done carry_out(const Call& call, unsigned host_share);
  // Returns false if the device failed, and the host may take over.
  bool run_on_device(const Call& call, Part part);
  Context& host_side(const Context& context);

  std::unique_ptr<Context> host_side_;  // of a split, whose device side has the caller's context
  std::vector<std::string> notices_;
  Habit habit_;
  bool lacks_device_ = false;
};

}  // namespace lockstep::placement
