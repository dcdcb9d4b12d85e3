// Everything here is inline, because the emulator's modules link to nothing in the program.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <type_traits>

#include <lockstep/device.hpp>

namespace lockstep {
class PhaseLog;
}

namespace lockstep::gpu {

namespace detail {

template <void (Device::*Destroy)(void*) noexcept>
struct DestroyHandle {
  Device* device;
  void operator()(void* handle) const noexcept { (device->*Destroy)(handle); }
};

}  // namespace detail

class Event {
 public:
  enum class Timing : std::uint8_t { off, on };

  explicit Event(Device& device, Timing timing = Timing::off)
      : handle_(device.create_event(timing == Timing::on), {&device}) {}

  // Returns when the work before the last record is done; at once if it was never recorded.
  void wait() const { device().wait_for_event(handle()); }

  // Waits for this event. Both events need Timing::on. The emulator has no clock, and gives 0.
  [[nodiscard]] double seconds_since(const Event& start) const {
    wait();
    return device().seconds_between(start.handle(), handle());
  }

  [[nodiscard]] EventHandle handle() const { return handle_.get(); }

 private:
  [[nodiscard]] Device& device() const { return *handle_.get_deleter().device; }

  std::unique_ptr<void, detail::DestroyHandle<&Device::destroy_event>> handle_;
};

struct LinkCounter {
  std::atomic<std::uint64_t> uploaded_bytes = 0, downloaded_bytes = 0;
};

// Work on one stream runs in order, some time before wait() returns.
class Stream {
 public:
  explicit Stream(Device& device)
      : owned_(device.create_stream(), {&device}), handle_(owned_.get()) {}

  // Borrows the caller's stream.
  Stream(Device& device, StreamHandle handle) : owned_(nullptr, {&device}), handle_(handle) {}

  // Copies between any two kinds of memory. Pageable memory is done with when this returns.
  template <class T>
  void copy(std::span<const std::type_identity_t<T>> from, std::span<T> to) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (from.size() != to.size()) {
      throw InputError("cannot copy " + std::to_string(from.size()) + " elements into " +
                       std::to_string(to.size()));
    }
    if (!to.empty()) {
      device().copy(handle_, from.data(), to.data(), to.size_bytes());
      count_copy(from.data(), to.data(), to.size_bytes());
    }
  }

  template <class T>
  void fill_bytes(std::span<T> to, std::uint8_t value) {
    if (!to.empty()) {
      device().fill(handle_, to.data(), to.size_bytes(), value);
    }
  }

  void record(const Event& event) { device().record(handle_, event.handle()); }
  // Later work on this stream starts only after the event. The host does not wait.
  void order_after(const Event& event) { device().order_after(handle_, event.handle()); }
  void wait() { device().wait_for_stream(handle_); }

  [[nodiscard]] Device& device() const { return *owned_.get_deleter().device; }
  [[nodiscard]] StreamHandle handle() const { return handle_; }

  // Where gpu::Phase records its times. Null turns timing off.
  void set_phase_log(PhaseLog* log) { phase_log_ = log; }
  [[nodiscard]] PhaseLog* phase_log() const { return phase_log_; }
  // Where copies to and from the device are counted. Null turns that off.
  void set_link_counter(LinkCounter* counter) { link_counter_ = counter; }
  [[nodiscard]] LinkCounter* link_counter() const { return link_counter_; }

 private:
  void count_copy(const void* from, const void* to, std::size_t bytes) {
    if (link_counter_ == nullptr) {
      return;
    }
    const bool is_up = device().memory_of(to) == Memory::device;
    if (is_up != (device().memory_of(from) == Memory::device)) {
      (is_up ? link_counter_->uploaded_bytes : link_counter_->downloaded_bytes) += bytes;
    }
  }

  std::unique_ptr<void, detail::DestroyHandle<&Device::destroy_stream>> owned_;
  StreamHandle handle_;
  PhaseLog* phase_log_ = nullptr;
  LinkCounter* link_counter_ = nullptr;
};

}  // namespace lockstep::gpu
