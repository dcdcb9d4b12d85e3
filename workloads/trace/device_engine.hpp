#pragma once

#include "gpu/runtime/graph.hpp"
#include "workloads/trace/plan.hpp"

namespace lockstep::trace::on_device {

// The events must be resident.
Bounds bounds_of(Context& context, std::span<const Event> events);

// Whether they are on the host, and too many to be copied at once.
bool goes_up_in_pieces(Context& context, std::span<const Event> events);

// Large arrays are the context's. It keeps what a graph must find unchanged.
class Engine {
 public:
  explicit Engine(gpu::Device& device) : workspace_(device), side_(device), found_(device) {}

  // Gives each result all but its links. Throws OutOfMemory if one grid does not fit.
  void run(Context& context, const Plan& plan, const Batch& batch);
  [[nodiscard]] std::uint64_t replays() const { return replays_; }

 private:
  friend class Call;

  gpu::Workspace workspace_;
  // Candidates come down on it, and become episodes, while the stages are hashed.
  gpu::Stream side_;
  gpu::Event found_;
  // Pinned.
  gpu::Buffer<Tally> tallies_;
  gpu::Buffer<Candidate> candidates_;
  gpu::Buffer<Digest> digests_;
  gpu::Graph finding_, hashing_;
  std::uint64_t replays_ = 0;
};

}  // namespace lockstep::trace::on_device
