#include "oracles/worker.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>

namespace lockstep::oracles {
namespace {

// For a healthy worker to exit by itself, as profilers and sanitizers want.
constexpr int exit_milliseconds = 5000;

bool send_all(int socket, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) {
      return false;
    }
    bytes = bytes.subspan(std::max<ssize_t>(sent, 0));
  }
  return true;
}

bool receive_all(int socket, std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t received = recv(socket, bytes.data(), bytes.size(), 0);
    if (received == 0 || (received < 0 && errno != EINTR)) {
      return false;
    }
    bytes = bytes.subspan(std::max<ssize_t>(received, 0));
  }
  return true;
}

// A message is its size, and then CBOR. If the other end has gone, the next receive says so.
void send_message(int socket, const Json& message) {
  const std::vector<std::uint8_t> cbor = Json::to_cbor(message);
  const std::size_t size = cbor.size();
  if (send_all(socket, std::as_bytes(std::span(&size, 1)))) {
    send_all(socket, std::as_bytes(std::span(cbor)));
  }
}

std::optional<Json> receive_message(int socket) {
  std::size_t size = 0;
  if (!receive_all(socket, std::as_writable_bytes(std::span(&size, 1)))) {
    return std::nullopt;
  }
  std::vector<std::uint8_t> cbor(size);
  return receive_all(socket, std::as_writable_bytes(std::span(cbor)))
             ? std::optional(Json::from_cbor(cbor))
             : std::nullopt;
}

bool is_readable(int socket, int milliseconds) {
  pollfd watched{socket, POLLIN, 0};
  return poll(&watched, 1, milliseconds) > 0;
}

// NOLINTNEXTLINE(bugprone-exception-escape): a child must die, not unwind into its parent's code
[[noreturn]] void serve_until_closed(const Worker::Serve& serve, int socket,
                                     pid_t parent) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) {
    _exit(0);
  }
  // A scheduler may signal a worker before its parent, which would save that as a crash.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  // What a route prints is no result of the command.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  while (const auto request = receive_message(socket)) {
    serve(*request, [socket](const Json& reply) { send_message(socket, reply); });
    std::fflush(stdout);
  }
  _exit(0);
}

}  // namespace

void Worker::start() {
  std::array<int, 2> ends{};
  std::fflush(nullptr);
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  }
  const pid_t parent = getpid();
  const pid_t process = fork();
  const int error = errno;
  close(ends[process == 0 ? 0 : 1]);
  if (process == 0) {
    serve_until_closed(serve_, ends[1], parent);
  }
  if (process < 0) {
    close(ends[0]);
    throw std::system_error(error, std::generic_category(), "cannot start a worker");
  }
  process_ = process;
  socket_ = ends[0];
}

void Worker::send(const Json& request, std::chrono::duration<double> patience) {
  if (!is_separate_) {
    serve_(request, [this](const Json& reply) { own_replies_.push_back(reply); });
    return;
  }
  if (process_ == 0) {
    start();
  }
  send_message(socket_, request);
  patience_ = patience;
  last_heard_ = Clock::now();
}

Worker& Worker::first_ready(std::span<Worker* const> workers) {
  std::vector<pollfd> sockets;
  for (Worker* worker : workers) {
    if (!worker->is_separate_) {
      return *worker;
    }
    sockets.push_back({worker->socket_, POLLIN, 0});
  }
  for (;;) {
    poll(sockets.data(), sockets.size(), 50);
    for (std::size_t index = 0; index < workers.size(); ++index) {
      if (sockets[index].revents != 0 ||
          Clock::now() - workers[index]->last_heard_ > workers[index]->patience_) {
        return *workers[index];
      }
    }
  }
}

Json Worker::receive() {
  if (!is_separate_) {
    Json reply = std::move(own_replies_.at(0));
    own_replies_.pop_front();
    return reply;
  }
  first_ready(std::array{this});
  if (!is_readable(socket_, 0)) {
    end_process(false);
    return {{"lost",
             fmt::format("a hang: no answer in {:g} s, which --timeout sets", patience_.count())}};
  }
  if (auto reply = receive_message(socket_)) {
    last_heard_ = Clock::now();
    return std::move(*reply);
  }
  return {{"lost", "a crash: " + end_process(true)}};
}

void Worker::stop() noexcept {
  own_replies_.clear();
  if (process_ != 0) {
    end_process(true);
  }
}

std::string Worker::end_process(bool is_healthy) noexcept {
  shutdown(socket_, SHUT_WR);
  // Anything but the end of the stream means that it is still at work.
  if (char byte = 0;
      !is_healthy || !is_readable(socket_, exit_milliseconds) || recv(socket_, &byte, 1, 0) > 0) {
    kill(process_, SIGKILL);
  }
  int status = 0;
  waitpid(std::exchange(process_, 0), &status, 0);
  close(socket_);
  return WIFSIGNALED(status)
             ? fmt::format("signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)))
             : fmt::format("the process exited with status {}", WEXITSTATUS(status));
}

}  // namespace lockstep::oracles
