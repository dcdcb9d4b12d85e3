#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <lockstep/backend.hpp>
#include <lockstep/buffer.hpp>
#include <lockstep/phases.hpp>
#include <lockstep/placement.hpp>
#include <lockstep/stream.hpp>

namespace lockstep {

class Guard;
namespace placement {
class Learner;
}

// None of these changes a byte of any result.
struct Settings {
  Backend backend = Backend::automatic;
  int card = 0;
  std::optional<gpu::StreamHandle> stream{};  // the caller's cudaStream_t, in place of a new one
  unsigned threads = 0;                       // of the host; 0 is every core
  std::size_t chunk_bytes = 0;                // how finely input is cut up; 0 is the tuned size
  std::string vectors{};                      // one of host_vectors(); empty is the widest
  std::optional<unsigned> host_share{};   // of a `split`, per mille; none is the one that balances
  Backend device = Backend::cuda;         // beside the host in a split; tests may name the emulator
  Guard* guard = nullptr;                 // set by the harness
  placement::Learner* learner = nullptr;  // likewise, in place of the process's own
};

// The instruction sets that the host engines were built for.
struct HostVectors {
  std::string name;
  bool supported;  // by this CPU
};
std::vector<HostVectors> host_vectors();

// Where library calls run, with the stream, workspace and threads that they reuse.
// One thread may use a context at a time; make one for each.
class Context {
 public:
  // Throws Unavailable if the back end is missing. `automatic` opens no card until it needs one.
  explicit Context(Settings settings = {});
  Context(Context&&) noexcept;
  Context& operator=(Context&&) noexcept;
  ~Context();

  [[nodiscard]] const Settings& settings() const;
  // The back end that ran the last call.
  [[nodiscard]] Backend ran() const { return placement().backend; }
  [[nodiscard]] const Placement& placement() const;
  // What `auto` has had to work round since the last time: a failed device, or an unusable profile.
  std::vector<std::string> take_notices();
  // Moves a context that was made for `split` or `auto` between those, the host and its device.
  void set_backend(Backend backend, std::optional<unsigned> host_share = {});
  // Later calls time their phases into `log`. Null turns timing off.
  void set_phase_log(PhaseLog* log);

  gpu::Stream& stream();
  gpu::Device& device() { return stream().device(); }
  gpu::Workspace& workspace();

  // The rest is for writing a workload.

  // Picks the back end for a call on these arrays, unless it is then placed: under `split` that is
  // the device, and under `auto` the host if it can read them. Throws InputError if the back end
  // cannot reach one.
  Backend begin_call(std::initializer_list<std::span<const std::byte>> arrays);
  // The Work that measure() gives, if place() should run this call. It is asked only when the host
  // can read the arrays.
  template <class Measure>
  [[nodiscard]] std::optional<Work> work_to_place(const Measure& measure) const {
    const Backend backend = placing();
    if (backend != Backend::split && backend != Backend::automatic) {
      return std::nullopt;
    }
    const Work work = measure();
    return backend == Backend::automatic && work.is_trivial() ? std::nullopt : std::optional(work);
  }
  // Runs the call on the host, on the device, or on both at once.
  void place(const Work& work, const Division& division);
  // Throws InputError if the host cannot read the array.
  static void require_host_memory(std::span<const std::byte> array);
  [[nodiscard]] PhaseLog* phase_log() const;
  [[nodiscard]] std::size_t chunk_bytes_or(std::size_t tuned) const;
  [[nodiscard]] std::size_t thread_count() const;
  // Calls body(0) to body(count - 1) on the context's threads. Calls may nest.
  void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

  // Stream::copy, but several times faster from large pageable memory.
  template <class T>
  void upload(std::span<const std::type_identity_t<T>> from, std::span<T> to) {
    upload_bytes(std::as_bytes(from), std::as_writable_bytes(to));
  }

  // Calls work() while the array goes up on another stream. It has arrived when this returns.
  void upload_during(std::span<const std::byte> from, std::span<std::byte> to,
                     const std::function<void()>& work);

  // Stream::copy, but several times faster into large pageable memory.
  template <class T>
  void download(std::span<const std::type_identity_t<T>> from, std::span<T> to) {
    download_bytes(std::as_bytes(from), std::as_writable_bytes(to));
  }

 private:
  // The back end in the settings, unless the call's arrays have settled it.
  [[nodiscard]] Backend placing() const;
  void upload_bytes(std::span<const std::byte> from, std::span<std::byte> to);
  void download_bytes(std::span<const std::byte> from, std::span<std::byte> to);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lockstep
