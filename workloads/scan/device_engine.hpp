// The device's side of one call. Its memory is the context's workspace.
#pragma once

#include <functional>

#include <lockstep/context.hpp>

#include "workloads/scan/window.hpp"

namespace lockstep::scan::on_device {

// Where the next so many spans go, or the first of them. They are copied on the context's stream.
using RoomFor = std::function<std::span<Span>(std::size_t)>;

class Engine {
 public:
  // `pattern` may be null, for an engine that only lexes.
  Engine(Context& context, gpu::Stream& stream, const Compiled* pattern);

  [[nodiscard]] const Tables* tables() const { return tables_; }

  // The window's bytes are resident, and the tokens live in `scratch`. `meanwhile` is called when
  // most of the work has been launched.
  TokenView lex(gpu::Scratch& scratch, const Window& window,
                const std::function<void()>& meanwhile = {});
  // The tokens lie in the bytes [first, end) of their text. Returns where to go on.
  Cursor match(Job job, Offset first, Offset end, const RoomFor& room_for);
  Found match(const Job& job, Offset first, Offset end);

 private:
  template <class T>
  T read(const T* value);

  Context* context_;
  gpu::Stream* stream_;
  gpu::Scratch scratch_;
  const Tables* tables_;
  Automaton automaton_{};
};

}  // namespace lockstep::scan::on_device
