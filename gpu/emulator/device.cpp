// gpu::Device on the CPU. One lock covers it all, and kernels run on whichever thread waits.
#include <fmt/core.h>

#include <cstring>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include <lockstep/device.hpp>

#include "gpu/emulator/grid.hpp"
#include "gpu/emulator/heap.hpp"
#include "gpu/emulator/kernel_module.hpp"
#include "gpu/emulator/queue.hpp"

namespace lockstep::emulator {
namespace {

using gpu::EventHandle;
using gpu::Memory;
using gpu::StreamHandle;

class Device final : public gpu::Emulator {
 public:
  [[nodiscard]] const gpu::DeviceInfo& info() const override { return info_; }

  void* allocate(Memory memory, std::size_t bytes) override {
    const std::scoped_lock lock(mutex_);
    return heap_.allocate(memory, bytes);
  }

  void release(Memory /*memory*/, void* pointer) noexcept override {
    const std::scoped_lock lock(mutex_);
    for (const auto& [handle, queue] : queues_) {
      finish_quietly(queue);
    }
    heap_.release(pointer);
  }

  Memory memory_of(const void* pointer) override {
    const std::scoped_lock lock(mutex_);
    return heap_.memory_of(pointer);
  }

  StreamHandle create_stream() override {
    const std::scoped_lock lock(mutex_);
    auto queue = std::make_shared<Queue>();
    return queues_.emplace(queue.get(), queue).first->first;
  }

  void destroy_stream(StreamHandle stream) noexcept override {
    const std::scoped_lock lock(mutex_);
    finish_quietly(queues_.extract(stream).mapped());
  }

  void copy(StreamHandle stream, const void* from, void* to, std::size_t bytes) override {
    const std::scoped_lock lock(mutex_);
    heap_.check_range("copy from", from, bytes);
    heap_.check_range("copy to", to, bytes);
    counts_.bytes_copied += bytes;
    const auto& queue = queue_of(stream);
    if (heap_.memory_of(from) == Memory::pageable) {
      const auto* first = static_cast<const std::byte*>(from);
      queue->push([this, to, staged = std::vector(first, first + bytes)] {
        const auto opened = unlock(to);
        std::memcpy(to, staged.data(), staged.size());
      });
    } else {
      queue->push([=, this] {
        const auto source = unlock(from);
        const auto target = unlock(to);
        std::memmove(to, from, bytes);
      });
    }
    if (heap_.memory_of(to) == Memory::pageable) {
      wait({queue, queue->end()});
    }
  }

  void fill(StreamHandle stream, void* to, std::size_t bytes, std::uint8_t value) override {
    const std::scoped_lock lock(mutex_);
    if (heap_.memory_of(to) == Memory::pageable) {
      throw gpu::Error("fill: a device cannot write pageable memory");
    }
    heap_.check_range("fill", to, bytes);
    push_or_capture(stream, [=, this] {
      const auto opened = unlock(to);
      std::memset(to, value, bytes);
    });
  }

  void launch(StreamHandle stream, const gpu::KernelCall& call,
              const gpu::LaunchShape& shape) override {
    const std::scoped_lock lock(mutex_);
    const auto module = std::ranges::find_if(
        modules_, [&](const auto& entry) { return entry.second.holds(call.function); });
    if (module == modules_.end()) {
      throw gpu::Error(fmt::format("launch of {}: not the emulator's build of it", call.name));
    }
    auto launch = std::make_shared<const Launch>(call, shape, module->second);
    push_or_capture(stream, [this, launch, random = Random(seed_, counts_.launches++)] {
      if (!all_unlocked_) {
        all_unlocked_.emplace(heap_);
      }
      Grid(*launch, heap_, stacks_, counts_, random).run();
    });
  }

  void wait_for_stream(StreamHandle stream) override {
    const std::scoped_lock lock(mutex_);
    const auto& queue = queue_of(stream);
    wait({queue, queue->end()});
  }

  EventHandle create_event(bool /*timed*/) override { return new Marker; }

  void destroy_event(EventHandle event) noexcept override {
    const std::scoped_lock lock(mutex_);
    delete static_cast<Marker*>(event);
  }

  void record(StreamHandle stream, EventHandle event) override {
    const std::scoped_lock lock(mutex_);
    const auto& queue = queue_of(stream);
    *static_cast<Marker*>(event) = {queue, queue->end()};
  }

  void order_after(StreamHandle stream, EventHandle event) override {
    const std::scoped_lock lock(mutex_);
    queue_of(stream)->push([marker = *static_cast<Marker*>(event)] { marker.reach(); });
  }

  void wait_for_event(EventHandle event) override {
    const std::scoped_lock lock(mutex_);
    wait(*static_cast<Marker*>(event));
  }

  double seconds_between(EventHandle /*start*/, EventHandle /*stop*/) override { return 0; }

  // As on a card, the default stream cannot be captured.
  bool begin_capture(StreamHandle stream) override {
    const std::scoped_lock lock(mutex_);
    return stream != nullptr && captures_.try_emplace(stream, std::make_unique<Graph>()).second;
  }

  gpu::GraphHandle end_capture(StreamHandle stream) noexcept override {
    const std::scoped_lock lock(mutex_);
    const auto capture = captures_.extract(stream);
    return capture.empty() ? nullptr : capture.mapped().release();
  }

  void launch_graph(StreamHandle stream, gpu::GraphHandle graph) override {
    const std::scoped_lock lock(mutex_);
    for (const std::function<void()>& work : *static_cast<const Graph*>(graph)) {
      queue_of(stream)->push(work);
    }
  }

  void destroy_graph(gpu::GraphHandle graph) noexcept override {
    delete static_cast<Graph*>(graph);
  }

  void push_profiler_range(const char* /*name*/) noexcept override {}
  void pop_profiler_range() noexcept override {}

  void restart(std::uint64_t seed) override {
    const std::scoped_lock lock(mutex_);
    seed_ = seed;
    counts_ = {};
  }

  gpu::Counts counts() override {
    const std::scoped_lock lock(mutex_);
    return counts_;
  }

  const void* exported(void* module_entry, const char* table_type) override {
    const std::scoped_lock lock(mutex_);
    return modules_.try_emplace(module_entry, module_entry).first->second.exported(table_type);
  }

 private:
  using Graph = std::vector<std::function<void()>>;

  void push_or_capture(StreamHandle stream, std::function<void()> work) {
    if (const auto capture = captures_.find(stream); capture != captures_.end()) {
      capture->second->push_back(std::move(work));
    } else {
      queue_of(stream)->push(std::move(work));
    }
  }

  const std::shared_ptr<Queue>& queue_of(StreamHandle stream) {
    if (captures_.contains(stream)) {
      throw gpu::Error("only launches and fills can be captured in a graph");
    }
    const auto found = queues_.find(stream);
    if (found == queues_.end()) {
      throw gpu::Error("the stream is not one of the emulator's");
    }
    return found->second;
  }

  // Unlocking everything is slow, so only a kernel does that, until the end of the wait.
  Heap::Unlocked unlock(const void* address) { return {heap_, all_unlocked_ ? nullptr : address}; }

  void run(const Marker& marker) {
    try {
      marker.reach();
    } catch (...) {
      all_unlocked_.reset();
      throw;
    }
    all_unlocked_.reset();
  }

  void wait(const Marker& marker) {
    if (unreported_) {
      std::rethrow_exception(std::exchange(unreported_, nullptr));
    }
    run(marker);
  }

  // A destructor cannot throw, so a fault that it meets is kept for the next wait, as on a card.
  // While another exception is on its way, the fault is most likely its consequence.
  void finish_quietly(const std::shared_ptr<Queue>& queue) noexcept {
    const bool unwinding = std::uncaught_exceptions() > 0;
    try {
      run({queue, queue->end()});
    } catch (...) {
      if (!unwinding && !unreported_) {
        unreported_ = std::current_exception();
      }
    }
  }

  gpu::DeviceInfo info_{Backend::emulator, "Lockstep emulator", multiprocessors,
                        Heap::capacity_bytes, max_shared_bytes};
  std::mutex mutex_;
  Heap heap_;
  std::optional<Heap::Unlocked> all_unlocked_;
  Stacks stacks_;
  std::map<void*, KernelModule> modules_;
  std::map<StreamHandle, std::shared_ptr<Queue>> queues_{{nullptr, std::make_shared<Queue>()}};
  std::map<StreamHandle, std::unique_ptr<Graph>> captures_;
  std::uint64_t seed_ = 0;
  gpu::Counts counts_;
  std::exception_ptr unreported_;
};

}  // namespace
}  // namespace lockstep::emulator

extern "C" [[gnu::visibility("default")]] lockstep::gpu::Emulator* lockstep_emulator() {
  // Never destroyed: a caller's static buffers may outlive any static of ours.
  static auto* const device = new lockstep::emulator::Device;
  return device;
}
