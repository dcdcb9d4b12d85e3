#pragma once

#include <sys/types.h>

#include <chrono>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include <lockstep/json.hpp>

namespace lockstep::oracles {

// A copy of this process that answers requests, so that a crash or a hang takes only it down. The
// process that makes one must not have used a card: a context does not survive a fork.
class Worker {
 public:
  using Reply = std::function<void(const Json&)>;
  using Serve = std::function<void(const Json& request, const Reply& reply)>;
  using Clock = std::chrono::steady_clock;

  // Without `is_separate`, requests are served in this process, for a debugger.
  Worker(Serve serve, bool is_separate) : serve_(std::move(serve)), is_separate_(is_separate) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  // Starts the process if there is none. Each reply is due within `patience` of the one before.
  void send(const Json& request, std::chrono::duration<double> patience);
  // The next reply, or {"lost": why} if the process has died or was too slow and has been killed.
  Json receive();
  // The next request gets a new process.
  void stop() noexcept;

  // One of these workers, all of which have been sent requests, whose receive() will not wait.
  static Worker& first_ready(std::span<Worker* const> workers);

 private:
  void start();
  std::string end_process(bool is_healthy) noexcept;

  Serve serve_;
  bool is_separate_;
  pid_t process_ = 0;
  int socket_ = -1;
  std::chrono::duration<double> patience_{};
  Clock::time_point last_heard_;
  std::deque<Json> own_replies_;
};

}  // namespace lockstep::oracles
