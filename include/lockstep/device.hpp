// A card or the emulator, behind one interface. Most code uses it through Buffer and Stream.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <typeinfo>

#include <lockstep/backend.hpp>
#include <lockstep/error.hpp>

namespace lockstep::gpu {

enum class Memory : std::uint8_t { pageable, pinned, managed, device };

// The size of a grid or a block: a count, {x, y, z}, or a dim3.
struct Extent {
  constexpr Extent(std::uint64_t width = 1, std::uint64_t height = 1, std::uint64_t depth = 1)
      : x(width), y(height), z(depth) {}
  template <class Dim3>
    requires requires(Dim3 size) { size.z; }
  constexpr Extent(Dim3 size) : Extent(size.x, size.y, size.z) {}

  [[nodiscard]] constexpr std::uint64_t count() const { return x * y * z; }

  // Wider than CUDA's, so that too large a launch is refused and does not wrap.
  std::uint64_t x, y, z;
};

struct LaunchShape {
  Extent grid;
  Extent block;
  std::size_t shared_bytes = 0;  // for `extern __shared__`
};

// A kernel and its arguments with the types erased. gpu::launch makes these.
struct KernelCall {
  std::string_view name;
  const void* function;
  std::span<void* const> arguments;
  std::span<const std::size_t> argument_bytes;
  void (*invoke)(const void* function, void* const* arguments);  // null on a card
};

struct DeviceInfo {
  Backend backend{};
  std::string name;
  unsigned multiprocessors = 0;
  std::size_t memory_bytes = 0;
  std::size_t max_shared_bytes = 0;  // of one block
  std::string bus_id{};              // of a card
};

using StreamHandle = void*;  // a cudaStream_t on a card
using EventHandle = void*;
using GraphHandle = void*;

// Every failure is a gpu::Error that names the call. Safe to use from many threads.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] virtual const DeviceInfo& info() const = 0;

  virtual void* allocate(Memory memory, std::size_t bytes) = 0;
  // Waits for all work on the device first.
  virtual void release(Memory memory, void* pointer) noexcept = 0;
  virtual Memory memory_of(const void* pointer) = 0;

  virtual StreamHandle create_stream() = 0;
  virtual void destroy_stream(StreamHandle stream) noexcept = 0;
  virtual void copy(StreamHandle stream, const void* from, void* to, std::size_t bytes) = 0;
  virtual void fill(StreamHandle stream, void* to, std::size_t bytes, std::uint8_t value) = 0;
  virtual void launch(StreamHandle stream, const KernelCall& call, const LaunchShape& shape) = 0;
  virtual void wait_for_stream(StreamHandle stream) = 0;

  virtual EventHandle create_event(bool timed) = 0;
  virtual void destroy_event(EventHandle event) noexcept = 0;
  virtual void record(StreamHandle stream, EventHandle event) = 0;
  virtual void order_after(StreamHandle stream, EventHandle event) = 0;
  virtual void wait_for_event(EventHandle event) = 0;
  virtual double seconds_between(EventHandle start, EventHandle stop) = 0;

  // Launches and fills between these two go into a graph, and do not run. Either may fail, with
  // false or null, and leaves the stream as it was.
  virtual bool begin_capture(StreamHandle stream) = 0;
  virtual GraphHandle end_capture(StreamHandle stream) noexcept = 0;
  virtual void launch_graph(StreamHandle stream, GraphHandle graph) = 0;
  virtual void destroy_graph(GraphHandle graph) noexcept = 0;

  virtual void push_profiler_range(const char* name) noexcept = 0;
  virtual void pop_profiler_range() noexcept = 0;
};

// What the emulator has done. Under one seed these are the same on every run of a build.
struct Counts {
  std::uint64_t launches = 0;
  std::uint64_t bytes_copied = 0;
  std::uint64_t loads = 0;  // of global and shared memory, as are stores
  std::uint64_t stores = 0;
  std::uint64_t barriers = 0;     // one for each block that passes one
  std::uint64_t collectives = 0;  // one for each group of lanes that completes one
  std::uint64_t atomics = 0;

  bool operator==(const Counts&) const = default;
};

class Emulator : public Device {
 public:
  // Fixes the order of blocks, warps and lanes from here on, and zeroes the counts.
  virtual void restart(std::uint64_t seed) = 0;
  virtual Counts counts() = 0;
  // Takes in the module with this entry point, and returns its table of the given type.
  virtual const void* exported(void* module_entry, const char* table_type) = 0;
};

// These throw Unavailable with the reason. Only the first use of a card creates its context.
int card_count();
Device& card(int ordinal = 0);
Emulator& emulator();

const void* emulator_kernels(const char* library, const char* table_type);
template <class Table>
const Table& card_kernels();  // defined by LOCKSTEP_EXPORT_KERNELS

// The device's build of a table of launch functions. `Table::library` names the target given to
// lockstep_add_kernels in CMake.
template <class Table>
const Table& kernels([[maybe_unused]] const Device& device) {
#ifdef LOCKSTEP_WITH_CUDA
  if (device.info().backend == Backend::cuda) {
    return card_kernels<Table>();
  }
#endif
  static const void* const table = emulator_kernels(Table::library, typeid(Table).name());
  return *static_cast<const Table*>(table);
}

}  // namespace lockstep::gpu
