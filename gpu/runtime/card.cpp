// gpu::Device on the CUDA runtime.
#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <climits>
#include <map>
#include <mutex>
#include <set>

#include <lockstep/device.hpp>

#include "gpu/runtime/cuda_support.hpp"

namespace lockstep::gpu {
namespace {

std::string describe(cudaError_t status) {
  return fmt::format("{} ({})", cudaGetErrorString(status), cudaGetErrorName(status));
}

void check(cudaError_t status, std::string_view call, std::string_view subject = {}) {
  if (status == cudaSuccess) {
    return;
  }
  cudaGetLastError();  // reported here, so the caller's own checks must not meet it again
  const auto message =
      fmt::format("{}{}{}: {}", call, subject.empty() ? "" : " of ", subject, describe(status));
  if (status == cudaErrorMemoryAllocation) {
    throw OutOfMemory(message);
  }
  throw Error(message);
}

// For a call that may fail without harm.
bool succeeds(cudaError_t status) {
  if (status != cudaSuccess) {
    cudaGetLastError();
  }
  return status == cudaSuccess;
}

#define LOCKSTEP_CUDA(function, ...) check(function(__VA_ARGS__), #function)

// Selects a card for one call, and leaves the thread's own choice as it was.
// A failure here shows in the call itself.
class Selected {
 public:
  explicit Selected(int ordinal) noexcept : ordinal_(ordinal), previous_(ordinal) {
    cudaGetDevice(&previous_);
    if (previous_ != ordinal_) {
      cudaSetDevice(ordinal_);
    }
  }
  Selected(const Selected&) = delete;
  Selected& operator=(const Selected&) = delete;
  ~Selected() {
    if (previous_ != ordinal_) {
      cudaSetDevice(previous_);
    }
  }

 private:
  int ordinal_;
  int previous_;
};

cudaStream_t as_stream(StreamHandle handle) { return static_cast<cudaStream_t>(handle); }
cudaEvent_t as_event(EventHandle handle) { return static_cast<cudaEvent_t>(handle); }

// Saturates, so that CUDA refuses a size that does not fit.
dim3 as_dim3(Extent extent) {
  const auto narrow = [](std::uint64_t size) {
    return static_cast<unsigned>(std::min<std::uint64_t>(size, UINT_MAX));
  };
  return {narrow(extent.x), narrow(extent.y), narrow(extent.z)};
}

class Card final : public Device {
 public:
  explicit Card(int ordinal) : ordinal_(ordinal) {
    cudaDeviceProp properties{};
    LOCKSTEP_CUDA(cudaGetDeviceProperties, &properties, ordinal);
    info_ = {Backend::cuda, properties.name, static_cast<unsigned>(properties.multiProcessorCount),
             properties.totalGlobalMem, properties.sharedMemPerBlockOptin};
    std::array<char, 32> bus_id{};
    LOCKSTEP_CUDA(cudaDeviceGetPCIBusId, bus_id.data(), bus_id.size(), ordinal);
    info_.bus_id = bus_id.data();
  }

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }

  void* allocate(Memory memory, std::size_t bytes) override {
    const Selected selected(ordinal_);
    const auto size = fmt::format("{} bytes", bytes);
    void* pointer = nullptr;
    switch (memory) {
      case Memory::device:
        check(cudaMalloc(&pointer, bytes), "cudaMalloc", size);
        break;
      case Memory::pinned:
        check(cudaMallocHost(&pointer, bytes), "cudaMallocHost", size);
        break;
      case Memory::managed:
        check(cudaMallocManaged(&pointer, bytes), "cudaMallocManaged", size);
        break;
      case Memory::pageable:
        throw InputError("a device does not allocate pageable memory");
    }
    return pointer;
  }

  void release(Memory memory, void* pointer) noexcept override {
    const Selected selected(ordinal_);
    cudaDeviceSynchronize();  // the free calls only may wait
    if (memory == Memory::pinned) {
      cudaFreeHost(pointer);
    } else {
      cudaFree(pointer);
    }
  }

  Memory memory_of(const void* pointer) override {
    const Selected selected(ordinal_);
    cudaPointerAttributes attributes{};
    LOCKSTEP_CUDA(cudaPointerGetAttributes, &attributes, pointer);
    switch (attributes.type) {
      case cudaMemoryTypeHost:
        return Memory::pinned;
      case cudaMemoryTypeManaged:
        return Memory::managed;
      case cudaMemoryTypeDevice:
        if (attributes.device != ordinal_) {
          throw InputError(fmt::format("the memory is on card {}, but the call runs on card {}",
                                       attributes.device, ordinal_));
        }
        return Memory::device;
      default:
        return Memory::pageable;
    }
  }

  StreamHandle create_stream() override {
    const Selected selected(ordinal_);
    cudaStream_t stream = nullptr;
    // A blocking stream, so that it sees what the caller left on the default stream.
    LOCKSTEP_CUDA(cudaStreamCreate, &stream);
    return stream;
  }

  void destroy_stream(StreamHandle stream) noexcept override {
    cudaStreamDestroy(as_stream(stream));
  }

  void copy(StreamHandle stream, const void* from, void* to, std::size_t bytes) override {
    const Selected selected(ordinal_);
    LOCKSTEP_CUDA(cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, as_stream(stream));
    // CUDA says only that such a copy might be synchronous.
    if (memory_of(to) == Memory::pageable) {
      wait_for_stream(stream);
    }
  }

  void fill(StreamHandle stream, void* to, std::size_t bytes, std::uint8_t value) override {
    const Selected selected(ordinal_);
    LOCKSTEP_CUDA(cudaMemsetAsync, to, value, bytes, as_stream(stream));
  }

  void launch(StreamHandle stream, const KernelCall& call, const LaunchShape& shape) override {
    const Selected selected(ordinal_);
    if (shape.shared_bytes > 0) {
      grant_all_shared_memory(call);
    }
    check(cudaLaunchKernel(call.function, as_dim3(shape.grid), as_dim3(shape.block),
                           const_cast<void**>(call.arguments.data()), shape.shared_bytes,
                           as_stream(stream)),
          "cudaLaunchKernel", call.name);
  }

  void wait_for_stream(StreamHandle stream) override {
    const Selected selected(ordinal_);
    LOCKSTEP_CUDA(cudaStreamSynchronize, as_stream(stream));
  }

  EventHandle create_event(bool timed) override {
    const Selected selected(ordinal_);
    cudaEvent_t event = nullptr;
    LOCKSTEP_CUDA(cudaEventCreateWithFlags, &event,
                  timed ? cudaEventDefault : cudaEventDisableTiming);
    return event;
  }

  void destroy_event(EventHandle event) noexcept override { cudaEventDestroy(as_event(event)); }

  void record(StreamHandle stream, EventHandle event) override {
    const Selected selected(ordinal_);
    LOCKSTEP_CUDA(cudaEventRecord, as_event(event), as_stream(stream));
  }

  void order_after(StreamHandle stream, EventHandle event) override {
    const Selected selected(ordinal_);
    LOCKSTEP_CUDA(cudaStreamWaitEvent, as_stream(stream), as_event(event));
  }

  void wait_for_event(EventHandle event) override {
    LOCKSTEP_CUDA(cudaEventSynchronize, as_event(event));
  }

  double seconds_between(EventHandle start, EventHandle stop) override {
    float milliseconds = 0;
    LOCKSTEP_CUDA(cudaEventElapsedTime, &milliseconds, as_event(start), as_event(stop));
    return milliseconds / 1e3;
  }

  bool begin_capture(StreamHandle stream) override {
    const Selected selected(ordinal_);
    return succeeds(cudaStreamBeginCapture(as_stream(stream), cudaStreamCaptureModeThreadLocal));
  }

  GraphHandle end_capture(StreamHandle stream) noexcept override {
    const Selected selected(ordinal_);
    cudaGraph_t graph = nullptr;
    if (!succeeds(cudaStreamEndCapture(as_stream(stream), &graph))) {
      return nullptr;
    }
    cudaGraphExec_t ready = nullptr;
    const bool is_ready = succeeds(cudaGraphInstantiate(&ready, graph, 0));
    cudaGraphDestroy(graph);
    return is_ready ? ready : nullptr;
  }

  void launch_graph(StreamHandle stream, GraphHandle graph) override {
    const Selected selected(ordinal_);
    LOCKSTEP_CUDA(cudaGraphLaunch, static_cast<cudaGraphExec_t>(graph), as_stream(stream));
  }

  void destroy_graph(GraphHandle graph) noexcept override {
    cudaGraphExecDestroy(static_cast<cudaGraphExec_t>(graph));
  }

  void push_profiler_range(const char* name) noexcept override { push_nvtx_range(name); }
  void pop_profiler_range() noexcept override { pop_nvtx_range(); }

 private:
  // Always the most, so that launches of one kernel from two threads cannot undo each other.
  void grant_all_shared_memory(const KernelCall& call) {
    const std::scoped_lock lock(mutex_);
    if (granted_.contains(call.function)) {
      return;
    }
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, call.function), "cudaFuncGetAttributes", call.name);
    const auto most = static_cast<int>(info_.max_shared_bytes - attributes.sharedSizeBytes);
    if (attributes.maxDynamicSharedSizeBytes < most) {
      check(cudaFuncSetAttribute(call.function, cudaFuncAttributeMaxDynamicSharedMemorySize, most),
            "cudaFuncSetAttribute", call.name);
    }
    granted_.insert(call.function);
  }

  std::mutex mutex_;
  std::set<const void*> granted_;
  int ordinal_;
  DeviceInfo info_;
};

}  // namespace

int card_count() {
  int driver_version = 0;
  cudaDriverGetVersion(&driver_version);
  if (driver_version == 0) {
    throw Unavailable("no NVIDIA driver is installed");
  }
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    throw Unavailable(describe(status));
  }
  return count;
}

Device& card(int ordinal) {
  if (const int count = card_count(); ordinal < 0 || ordinal >= count) {
    throw Unavailable(fmt::format("there is no card {}: this machine has {}", ordinal, count));
  }
  static std::mutex mutex;
  // Never destroyed: a caller's static buffers may outlive any static of ours.
  static auto& cards = *new std::map<int, Card>;
  const std::scoped_lock lock(mutex);
  return cards.try_emplace(ordinal, ordinal).first->second;
}

}  // namespace lockstep::gpu
