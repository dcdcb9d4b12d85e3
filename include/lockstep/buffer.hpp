#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include <lockstep/stream.hpp>

namespace lockstep::gpu {

template <class T>
std::size_t bytes_for(std::size_t count) {
  if (count > std::numeric_limits<std::size_t>::max() / sizeof(T)) {
    throw OutOfMemory("cannot allocate " + std::to_string(count) + " elements of " +
                      std::to_string(sizeof(T)) + " bytes");
  }
  return count * sizeof(T);
}

// Owns uninitialised device, pinned or managed memory, aligned to 256 bytes.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;

  Buffer(Device& device, std::size_t count, Memory memory = Memory::device)
      : data_(count == 0 ? nullptr : static_cast<T*>(device.allocate(memory, bytes_for<T>(count))),
              {&device, memory}),
        count_(count) {}

  // A copy of `values`, ready in the stream's order.
  Buffer(Stream& stream, std::span<const T> values, Memory memory = Memory::device)
      : Buffer(stream.device(), values.size(), memory) {
    stream.copy(values, span());
  }

  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return data_ ? count_ : 0; }
  [[nodiscard]] std::span<T> span() const { return {data(), size()}; }

  // The contents after the stream's work so far.
  [[nodiscard]] std::vector<T> download(Stream& stream) const {
    std::vector<T> values(size());
    stream.copy(span(), std::span(values));
    stream.wait();
    return values;
  }

 private:
  struct Release {
    Device* device;
    Memory memory;
    void operator()(T* pointer) const noexcept { device->release(memory, pointer); }
  };

  std::unique_ptr<T, Release> data_;
  std::size_t count_ = 0;
};

// Device memory that outlives a call, so that repeating the call allocates nothing.
// Use one workspace with one stream: that is what keeps a later call from overtaking an earlier.
class Workspace {
 public:
  explicit Workspace(Device& device) : device_(&device) {}

 private:
  friend class Scratch;

  Device* device_;
  std::vector<Buffer<std::byte>> buffers_;
  std::size_t taken_ = 0;
};

// Borrows from a workspace until the end of the scope. Scopes nest; only the innermost may take.
class Scratch {
 public:
  explicit Scratch(Workspace& workspace) : workspace_(&workspace), mark_(workspace.taken_) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { workspace_->taken_ = mark_; }

  // The memory holds whatever its last user left.
  template <class T>
  std::span<T> take(std::size_t count) {
    auto& buffers = workspace_->buffers_;
    if (workspace_->taken_ == buffers.size()) {
      buffers.emplace_back();
    }
    auto& buffer = buffers[workspace_->taken_++];
    if (const std::size_t bytes = bytes_for<T>(count); buffer.size() < bytes) {
      buffer = {};  // first, so that the old and the new need not fit together
      buffer = Buffer<std::byte>(*workspace_->device_, bytes);
    }
    return {reinterpret_cast<T*>(buffer.data()), count};
  }

 private:
  Workspace* workspace_;
  std::size_t mark_;
};

}  // namespace lockstep::gpu
