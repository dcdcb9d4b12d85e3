#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

#include <lockstep/device.hpp>

namespace lockstep::oracles {

// Which work is sure to be done when, by vector clocks. It does not depend on how fast anything
// ran.
class StreamOrder {
 public:
  void add_work(gpu::StreamHandle stream) {
    const std::size_t number = number_of(stream);
    streams_[number][number] = ++issued_[number];
  }
  // A later stream may have the same handle.
  void forget(gpu::StreamHandle stream) { numbers_.erase(stream); }
  void forget_event(gpu::EventHandle event) { events_.erase(event); }

  void record(gpu::StreamHandle stream, gpu::EventHandle event) {
    events_[event] = streams_[number_of(stream)];
  }
  void order_after(gpu::StreamHandle stream, gpu::EventHandle event) {
    merge(streams_[number_of(stream)], events_[event]);
  }
  void wait_for_stream(gpu::StreamHandle stream) { merge(host_, streams_[number_of(stream)]); }
  void wait_for_event(gpu::EventHandle event) { merge(host_, events_[event]); }
  void wait_for_all() { host_ = issued_; }

  // Whether waiting for this stream would leave no work undone.
  bool is_joined_to(gpu::StreamHandle stream) {
    Clock known = host_;
    merge(known, streams_[number_of(stream)]);
    return known == issued_;
  }

 private:
  using Clock = std::map<std::size_t, std::uint64_t>;  // pieces of work, by stream

  static void merge(Clock& clock, const Clock& other) {
    for (const auto& [stream, work] : other) {
      clock[stream] = std::max(clock[stream], work);
    }
  }

  std::size_t number_of(gpu::StreamHandle stream) {
    return numbers_.try_emplace(stream, next_number_++).first->second;
  }

  std::map<gpu::StreamHandle, std::size_t> numbers_;
  std::size_t next_number_ = 0;
  std::map<std::size_t, Clock> streams_;
  std::map<gpu::EventHandle, Clock> events_;
  Clock issued_, host_;
};

}  // namespace lockstep::oracles
