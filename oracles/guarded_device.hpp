#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include <lockstep/stream.hpp>

#include "oracles/stream_order.hpp"

namespace lockstep::oracles {

// Another device, with new memory filled with a pattern, guard bands round it on a card, and a
// record of what has been waited for. The emulator needs no bands: it checks each access.
class GuardedDevice final : public gpu::Device {
 public:
  using Complain = std::function<void(std::string)>;

  GuardedDevice(gpu::Device& inner, std::byte pattern, Complain complain);

  // Complains if a wait for this stream would leave work undone.
  void check_streams(gpu::StreamHandle own);
  void check_bands();
  // After all work so far on the device's streams, without counting as a wait.
  std::vector<std::byte> read(std::span<const std::byte> memory);

  [[nodiscard]] const gpu::DeviceInfo& info() const override { return inner_->info(); }
  void* allocate(gpu::Memory memory, std::size_t bytes) override;
  void release(gpu::Memory memory, void* pointer) noexcept override;
  gpu::Memory memory_of(const void* pointer) override { return inner_->memory_of(pointer); }

  gpu::StreamHandle create_stream() override;
  void destroy_stream(gpu::StreamHandle stream) noexcept override;
  void copy(gpu::StreamHandle stream, const void* from, void* to, std::size_t bytes) override;
  void fill(gpu::StreamHandle stream, void* to, std::size_t bytes, std::uint8_t value) override;
  void launch(gpu::StreamHandle stream, const gpu::KernelCall& call,
              const gpu::LaunchShape& shape) override;
  void wait_for_stream(gpu::StreamHandle stream) override;

  gpu::EventHandle create_event(bool timed) override { return inner_->create_event(timed); }
  void destroy_event(gpu::EventHandle event) noexcept override;
  void record(gpu::StreamHandle stream, gpu::EventHandle event) override;
  void order_after(gpu::StreamHandle stream, gpu::EventHandle event) override;
  void wait_for_event(gpu::EventHandle event) override;
  double seconds_between(gpu::EventHandle start, gpu::EventHandle stop) override {
    return inner_->seconds_between(start, stop);
  }

  bool begin_capture(gpu::StreamHandle stream) override { return inner_->begin_capture(stream); }
  gpu::GraphHandle end_capture(gpu::StreamHandle stream) noexcept override {
    return inner_->end_capture(stream);
  }
  void launch_graph(gpu::StreamHandle stream, gpu::GraphHandle graph) override;
  void destroy_graph(gpu::GraphHandle graph) noexcept override { inner_->destroy_graph(graph); }

  void push_profiler_range(const char* name) noexcept override {
    inner_->push_profiler_range(name);
  }
  void pop_profiler_range() noexcept override { inner_->pop_profiler_range(); }

 private:
  template <class... Arguments>
  void note(void (StreamOrder::*event)(Arguments...), Arguments... arguments) {
    const std::scoped_lock lock(mutex_);
    (order_.*event)(arguments...);
  }
  void check_bands_of(const std::byte* first, std::size_t bytes);

  gpu::Device* inner_;
  gpu::Stream own_stream_;
  std::byte pattern_;
  std::size_t band_bytes_;
  Complain complain_;
  std::recursive_mutex mutex_;
  StreamOrder order_;
  std::vector<gpu::StreamHandle> streams_;
  std::map<const std::byte*, std::size_t> allocations_;
};

}  // namespace lockstep::oracles
