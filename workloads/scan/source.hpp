#pragma once

#include <lockstep/context.hpp>

#include "workloads/scan/host_engine.hpp"

namespace lockstep::scan {

// What a stretch gave, if no match reaches into it from before.
struct Stretch {
  Offset from, to;
  Found found{};
};

// Text or tokens that can be scanned in stretches. What is undecided at a stretch's end is left.
class Source {
 public:
  Source(const Compiled& pattern, Input& input) : pattern_(&pattern), input_(&input) {}
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  [[nodiscard]] const Compiled& pattern() const { return *pattern_; }
  [[nodiscard]] Input& input() const { return *input_; }

  // What `auto` learns it under.
  [[nodiscard]] virtual std::string_view kind() const = 0;
  // The first place from `offset` on at which a stretch may end, or else `limit`.
  [[nodiscard]] virtual Offset cut_from(Offset offset, Offset limit) const = 0;
  // Its tokens last until the engine's next call.
  virtual Job job_on_host(on_host::Engine& engine, const Cursor& from, Offset to) const = 0;
  virtual Found scan_on_host(on_host::Engine& engine, const Cursor& from, Offset to) const {
    return engine.match(job_on_host(engine, from, to));
  }
  virtual void scan_on_device(Context& context, std::span<Stretch> stretches) const = 0;

 private:
  const Compiled* pattern_;
  Input* input_;
};

// Of text that a device lexes at once. One-byte tokens with all their readings take 48 times that.
std::size_t most_device_bytes(Context& context);

// Goes on from a cursor as far as the cut `to`, wherever the context puts the work. `backend` is
// what begin_call gave.
Found advance(Context& context, Backend backend, const Source& source, const Cursor& from,
              Offset to);

}  // namespace lockstep::scan
