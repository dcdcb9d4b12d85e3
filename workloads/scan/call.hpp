#pragma once

#include <lockstep/scan.hpp>

#include "workloads/scan/device_engine.hpp"

namespace lockstep::scan {

// One call of the library: where it runs, and where its spans go.
class Call {
 public:
  // Throws InputError if the back end cannot take the pattern or the arrays. With no room, the
  // spans go into a vector.
  Call(Context& context, const Compiled& pattern, ByteView text,
       std::optional<std::span<Span>> room = {});

  [[nodiscard]] Backend backend() const { return backend_; }
  // Whether it is all the device's, and so will not be placed.
  [[nodiscard]] bool is_on_device() const {
    return runs_kernels(backend_) && context_->settings().backend != Backend::split;
  }
  // The whole text, where the host can read it.
  Input host_input();

  void add(std::vector<Span> found);
  // For the whole text and its tokens, in device memory.
  void match_on_device(on_device::Engine& engine, const TokenView& tokens);

  std::vector<Span> spans;
  std::uint64_t count = 0;

 private:
  std::span<Span> claim(std::size_t more);

  Context* context_;
  const Compiled* pattern_;
  ByteView text_;
  std::optional<std::span<Span>> room_;
  Backend backend_;
  bool has_device_;
  std::vector<std::uint8_t> downloaded_;
};

}  // namespace lockstep::scan
