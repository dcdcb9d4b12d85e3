#pragma once

#include <chrono>
#include <string_view>

namespace lockstep::cli {

// Makes writes to a file or a pipe few and large. Call before printing anything.
void buffer_output();
// Throws if standard output has failed, now or before.
void flush_output();

// One line on standard error that says how far long work has got. Nothing unless that is a
// terminal.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  // A few times a second at most, and not in the first moments.
  void show(std::string_view text);
  void show_now(std::string_view text);
  // Call before printing anything else.
  void clear() noexcept;

 private:
  bool on_terminal_;
  bool showing_ = false;
  std::chrono::steady_clock::time_point next_update_;
};

}  // namespace lockstep::cli
