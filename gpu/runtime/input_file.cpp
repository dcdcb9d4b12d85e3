#include <lockstep/input_file.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <lockstep/error.hpp>
#include <lockstep/phases.hpp>

#include "gpu/runtime/size_limit.hpp"

namespace lockstep {
namespace {

[[noreturn]] void throw_errno(const std::string& path) {
  const std::string cause = std::generic_category().message(errno);
  throw InputError(fmt::format("{}: {}", printable(path), cause));
}

}  // namespace

InputFile::InputFile(std::string path, PhaseLog* log)
    : path_(std::move(path)),
      descriptor_(path_ == "-" ? dup(STDIN_FILENO) : open(path_.c_str(), O_RDONLY | O_CLOEXEC)),
      log_(log) {
  if (descriptor_ < 0) {
    throw_errno(path_);
  }
  if (path_ == "-") {
    // In a pipe of the usual size, the writer and the reader mostly wait for each other.
    fcntl(descriptor_, F_SETPIPE_SZ, 1 << 20);
  }
}

InputFile::~InputFile() { close(descriptor_); }

std::span<std::uint8_t> InputFile::read(std::span<std::uint8_t> room) { return fill(room, true); }

std::span<std::uint8_t> InputFile::read_ready(std::span<std::uint8_t> room) {
  return fill(room, false);
}

bool InputFile::is_ready(int milliseconds) const {
  pollfd wanted{descriptor_, POLLIN, 0};
  return poll(&wanted, 1, milliseconds) > 0;
}

std::span<std::uint8_t> InputFile::fill(std::span<std::uint8_t> room, bool is_patient) {
  using std::chrono::steady_clock;
  const HostPhase phase(log_, "read");
  std::size_t filled = 0;
  const auto deadline = steady_clock::now() + std::chrono::milliseconds(50);
  const auto has_more = [&] { return steady_clock::now() < deadline && is_ready(2); };
  while (filled < room.size() && (is_patient || filled == 0 || has_more())) {
    const ssize_t count = ::read(descriptor_, &room[filled], room.size() - filled);
    if (count == 0) {
      break;
    }
    if (count > 0) {
      filled += static_cast<std::size_t>(count);
    } else if (errno != EINTR) {
      throw_errno(path_);
    }
  }
  return room.first(filled);
}

std::vector<std::uint8_t> read_file(const std::filesystem::path& path) {
  InputFile file(path);
  const SizeLimit limit =
      std::ranges::min({SizeLimit::of_memory(), {std::uint64_t{4} << 30}}, {}, &SizeLimit::bytes);
  const std::string what = printable(path.string()) + ": the file";
  std::uint64_t expected = known_size(path);
  limit.check(expected, what);
  std::vector<std::uint8_t> bytes;
  std::size_t filled = 0;
  // One byte more than is expected shows that the file has ended.
  for (; filled == bytes.size(); expected = std::max<std::size_t>(2 * filled, 16384)) {
    bytes.reserve(std::min(expected, limit.bytes) + 1);
    bytes.resize(bytes.capacity());
    filled += file.read(std::span(bytes).subspan(filled)).size();
    limit.check(filled, what);
  }
  bytes.resize(filled);
  return bytes;
}

std::string printable(std::string_view name) {
  if (std::ranges::all_of(
          name, [](char letter) { return letter >= ' ' && letter <= '~' && letter != '"'; })) {
    return std::string(name);
  }
  const std::string quoted = fmt::format("{:?}", name);
  return quoted.size() == name.size() + 2 ? std::string(name) : quoted;
}

}  // namespace lockstep
