// The short way to launch kernels from an adapter. Like gpu.hpp, it is for code that is built for
// both the card and the emulator.
#pragma once

#include <ranges>
#include <span>
#include <string>
#include <vector>

#include <lockstep/gpu.hpp>

namespace lockstep::gpu {

// One run of a workload on a device. Its arrays are device memory, and last until the run ends.
// A repeated run allocates nothing. Each copy and each kernel is a phase for `bench`.
class Job {
 public:
  Job(Stream& stream, Workspace& workspace) : stream_(&stream), scratch_(workspace) {}

  // Uninitialised.
  template <class T>
  std::span<T> allocate(std::size_t count) {
    static_assert(detail::is_plain_data<T>, "a device array's elements must be plain data");
    return scratch_.take<T>(count);
  }

  template <class T>
  std::span<T> zeros(std::size_t count) {
    const std::span<T> array = allocate<T>(count);
    stream_->fill_bytes(array, 0);
    return array;
  }

  template <std::ranges::contiguous_range Values>
  auto upload(const Values& values) {
    const auto array = allocate<std::ranges::range_value_t<Values>>(std::ranges::size(values));
    const Phase phase(*stream_, "upload");
    stream_->copy(std::as_bytes(std::span(values)), std::as_writable_bytes(array));
    return array;
  }

  // Kernel<<<grid, block, shared_bytes>>>(arguments...), checked.
  template <auto Kernel, class... Arguments>
  void launch(const LaunchShape& shape, Arguments&&... arguments) {
    static const std::string name(detail::kernel_name(detail::signature<Kernel>()));
    const Phase phase(*stream_, name.c_str());
    gpu::launch<Kernel>(*stream_, shape, std::forward<Arguments>(arguments)...);
  }

  // It waits for the work so far.
  template <class T>
  std::vector<std::remove_const_t<T>> download(std::span<T> array) {
    std::vector<std::remove_const_t<T>> values(array.size());
    {
      const Phase phase(*stream_, "download");
      stream_->copy(std::as_bytes(array), std::as_writable_bytes(std::span(values)));
    }
    stream_->wait();
    return values;
  }

  [[nodiscard]] Stream& stream() const { return *stream_; }

 private:
  Stream* stream_;
  Scratch scratch_;
};

}  // namespace lockstep::gpu
