#pragma once

#include <map>
#include <mutex>

#include <lockstep/context.hpp>
#include <lockstep/guard.hpp>

namespace lockstep::tests {

// As Settings::guard, it leaves a context only so much of its device's memory.
class SmallDevice final : public Guard, public gpu::Device {
 public:
  explicit SmallDevice(std::size_t free_bytes) : free_bytes_(free_bytes) {}

  // For a context on it, of which a split gives the host a tenth.
  Settings settings(Backend backend, Backend device, std::size_t chunk_bytes) {
    return {.backend = backend,
            .chunk_bytes = chunk_bytes,
            .host_share = 100,
            .device = device,
            .guard = this};
  }

  gpu::Device& wrap(gpu::Device& device) override {
    inner_ = &device;
    return *this;
  }
  [[nodiscard]] std::byte pattern() const override { return {}; }
  std::shared_ptr<void> watch(std::span<const std::byte> /*memory*/, Kind /*kind*/) override {
    return nullptr;
  }

  void* allocate(gpu::Memory memory, std::size_t bytes) override {
    const std::scoped_lock lock(mutex_);
    const std::size_t counted = memory == gpu::Memory::device ? bytes : 0;
    if (counted > free_bytes_) {
      throw gpu::OutOfMemory("the small device is full");
    }
    void* const pointer = inner_->allocate(memory, bytes);
    free_bytes_ -= sizes_[pointer] = counted;
    return pointer;
  }
  void release(gpu::Memory memory, void* pointer) noexcept override {
    const std::scoped_lock lock(mutex_);
    free_bytes_ += sizes_.extract(pointer).mapped();
    inner_->release(memory, pointer);
  }

  [[nodiscard]] const gpu::DeviceInfo& info() const override { return inner_->info(); }
  gpu::Memory memory_of(const void* pointer) override { return inner_->memory_of(pointer); }
  gpu::StreamHandle create_stream() override { return inner_->create_stream(); }
  void destroy_stream(gpu::StreamHandle stream) noexcept override {
    inner_->destroy_stream(stream);
  }
  void copy(gpu::StreamHandle stream, const void* from, void* to, std::size_t bytes) override {
    inner_->copy(stream, from, to, bytes);
  }
  void fill(gpu::StreamHandle stream, void* to, std::size_t bytes, std::uint8_t value) override {
    inner_->fill(stream, to, bytes, value);
  }
  void launch(gpu::StreamHandle stream, const gpu::KernelCall& call,
              const gpu::LaunchShape& shape) override {
    inner_->launch(stream, call, shape);
  }
  void wait_for_stream(gpu::StreamHandle stream) override { inner_->wait_for_stream(stream); }
  gpu::EventHandle create_event(bool timed) override { return inner_->create_event(timed); }
  void destroy_event(gpu::EventHandle event) noexcept override { inner_->destroy_event(event); }
  void record(gpu::StreamHandle stream, gpu::EventHandle event) override {
    inner_->record(stream, event);
  }
  void order_after(gpu::StreamHandle stream, gpu::EventHandle event) override {
    inner_->order_after(stream, event);
  }
  void wait_for_event(gpu::EventHandle event) override { inner_->wait_for_event(event); }
  double seconds_between(gpu::EventHandle start, gpu::EventHandle stop) override {
    return inner_->seconds_between(start, stop);
  }
  bool begin_capture(gpu::StreamHandle /*stream*/) override { return false; }
  gpu::GraphHandle end_capture(gpu::StreamHandle /*stream*/) noexcept override { return nullptr; }
  void launch_graph(gpu::StreamHandle /*stream*/, gpu::GraphHandle /*graph*/) override {}
  void destroy_graph(gpu::GraphHandle /*graph*/) noexcept override {}
  void push_profiler_range(const char* /*name*/) noexcept override {}
  void pop_profiler_range() noexcept override {}

 private:
  gpu::Device* inner_ = nullptr;
  std::mutex mutex_;
  std::size_t free_bytes_;
  std::map<void*, std::size_t> sizes_;
};

}  // namespace lockstep::tests
