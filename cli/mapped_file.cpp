#include "cli/mapped_file.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <system_error>

#include <lockstep/error.hpp>
#include <lockstep/input_file.hpp>

#include "gpu/runtime/size_limit.hpp"

namespace lockstep::cli {
namespace {

constexpr std::size_t short_bytes = std::size_t{1} << 20;
// An endless pipe must not fill the disk.
constexpr SizeLimit copy_limit{std::uint64_t{4} << 30};

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

void require(bool has_worked, const std::string& what) {
  if (!has_worked) {
    throw std::system_error(errno, std::generic_category(), what);
  }
}

void check_size(const std::string& path, std::uint64_t size, std::uint64_t most_bytes) {
  if (size > most_bytes) {
    throw InputError(fmt::format("{}: is too large; a file must be under {} GiB", printable(path),
                                 (most_bytes >> 30) + 1));
  }
}

// What has been read of the input fills `room`.
File spool(const std::string& path, InputFile& input, std::span<std::uint8_t> room,
           std::uint64_t most_bytes) {
  const char* chosen = std::getenv("TMPDIR");
  const std::filesystem::path folder = chosen == nullptr || *chosen == 0 ? "/tmp" : chosen;
  const std::string what =
      "cannot copy the input to " + printable(folder.string()) + ", which TMPDIR sets";
  std::string name = folder / "lockstep-XXXXXX";
  const int descriptor = mkstemp(name.data());
  File copy(descriptor < 0 ? nullptr : fdopen(descriptor, "w+"));
  require(copy && unlink(name.c_str()) == 0, what);
  std::uint64_t size = 0;
  for (auto part = room; !part.empty(); part = input.read(room)) {
    size += part.size();
    check_size(path, size, most_bytes);
    copy_limit.check(size, printable(path) + ": the copy of a pipe");
    require(std::fwrite(part.data(), part.size(), 1, copy.get()) == 1, what);
  }
  require(std::fflush(copy.get()) == 0, what);
  return copy;
}

// Empty, with the cause in errno, if it cannot be mapped.
std::span<std::uint8_t> map(const File& file) {
  struct stat status{};
  errno = 0;
  if (!file || fstat(fileno(file.get()), &status) != 0 || status.st_size == 0) {
    return {};
  }
  const auto size = static_cast<std::size_t>(status.st_size);
  void* first = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fileno(file.get()), 0);
  return first == MAP_FAILED ? std::span<std::uint8_t>()
                             : std::span(static_cast<std::uint8_t*>(first), size);
}

void report_lost_page(int /*signal*/) {
  constexpr std::string_view message =
      "lockstep: a file shrank or failed while it was being read\n";
  _exit(write(STDERR_FILENO, message.data(), message.size()) < 0 ? 3 : 2);
}

}  // namespace

MappedFile::MappedFile(const std::string& path, std::uint64_t most_bytes) {
  std::signal(SIGBUS, report_lost_page);
  const std::uint64_t size = known_size(path);
  check_size(path, size, most_bytes);
  if (size > 0 && path != "-") {
    mapped_ = map(File(std::fopen(path.c_str(), "r")));
  }
  if (!mapped_.empty()) {
    return;
  }
  InputFile input(path);
  short_.resize(short_bytes);
  short_.resize(input.read(short_).size());
  if (short_.size() == short_bytes) {
    mapped_ = map(spool(path, input, short_, most_bytes));
    require(!mapped_.empty(), "cannot map " + printable(path));
  }
}

MappedFile::~MappedFile() {
  if (!mapped_.empty()) {
    munmap(mapped_.data(), mapped_.size());
  }
}

}  // namespace lockstep::cli
