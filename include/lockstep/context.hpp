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
#include <lockstep/stream.hpp>

namespace lockstep {

class Guard;

// None of these changes a byte of any result.
struct Settings {
  Backend backend = Backend::automatic;
  int card = 0;
  std::optional<gpu::StreamHandle> stream{};  // the caller's cudaStream_t, in place of a new one
  unsigned threads = 0;                       // of the host; 0 is every core
  std::size_t chunk_bytes = 0;                // how finely input is cut up; 0 is the tuned size
  std::string vectors{};                      // one of host_vectors(); empty is the widest
  Guard* guard = nullptr;                     // set by the harness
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
  [[nodiscard]] Backend ran() const;
  // Later calls time their phases into `log`. Null turns timing off.
  void set_phase_log(PhaseLog* log);

  gpu::Stream& stream();
  gpu::Device& device() { return stream().device(); }
  gpu::Workspace& workspace();

  // The rest is for writing a workload.

  // Picks the back end for a call on these arrays. Throws InputError if it cannot reach one.
  Backend begin_call(std::initializer_list<std::span<const std::byte>> arrays);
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

 private:
  void upload_bytes(std::span<const std::byte> from, std::span<std::byte> to);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lockstep
