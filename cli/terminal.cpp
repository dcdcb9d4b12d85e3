#include "cli/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <mutex>
#include <set>
#include <system_error>

#include <lockstep/context.hpp>

#include "cli/commands.hpp"

namespace lockstep::cli {
namespace {

constexpr std::chrono::milliseconds update_interval(250);
constexpr const char* erase_line = "\r\x1b[K";

}  // namespace

void complain(std::string_view message) {
  std::fflush(stdout);
  std::fputs(fmt::format("lockstep: {}\n", message).c_str(), stderr);
}

void show_notices(Context& context) {
  static std::mutex mutex;
  static std::set<std::string> shown;
  for (const std::string& notice : context.take_notices()) {
    if (const std::scoped_lock lock(mutex); shown.insert(notice).second) {
      complain(notice);
    }
  }
}

void buffer_output() {
  static std::array<char, std::size_t{256} << 10> buffer;
  if (isatty(STDOUT_FILENO) == 0) {
    std::setvbuf(stdout, buffer.data(), _IOFBF, buffer.size());
  }
}

void flush_output() {
  if (std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  }
  if (std::ferror(stdout) != 0) {  // errno is no longer that write's
    throw std::runtime_error("cannot write the output: its disk is full, or it was closed");
  }
}

Progress::Progress()
    : on_terminal_(isatty(STDERR_FILENO) != 0),
      next_update_(std::chrono::steady_clock::now() + update_interval) {}

void Progress::show(std::string_view text) {
  if (std::chrono::steady_clock::now() >= next_update_) {
    show_now(text);
  }
}

void Progress::show_now(std::string_view text) {
  if (on_terminal_) {
    next_update_ = std::chrono::steady_clock::now() + update_interval;
    showing_ = true;
    fmt::print(stderr, "{}{:.78}", erase_line, text);
  }
}

void Progress::clear() noexcept {
  if (showing_) {
    std::fputs(erase_line, stderr);
    showing_ = false;
  }
}

}  // namespace lockstep::cli
