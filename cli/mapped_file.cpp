#include "cli/mapped_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <system_error>
#include <utility>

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

int descriptor_of(const File& file) { return file ? fileno(file.get()) : -1; }

}  // namespace

MappedFile::MappedFile(const std::string& path, std::uint64_t most_bytes) : path_(path) {
  const std::uint64_t size = known_size(path);
  check_size(path, size, most_bytes);
  if (size > 0 && path != "-") {
    mapping_ = std::make_unique<Mapping>(descriptor_of(File(std::fopen(path.c_str(), "r"))));
  }
  if (!bytes().empty()) {
    return;
  }
  mapping_.reset();
  InputFile input(path);
  short_.resize(short_bytes);
  short_.resize(input.read(short_).size());
  if (short_.size() == short_bytes) {
    mapping_ = std::make_unique<Mapping>(descriptor_of(spool(path, input, short_, most_bytes)));
    require(!bytes().empty(), "cannot map " + printable(path));
  }
}

void MappedFile::check_intact() const {
  if (mapping_) {
    mapping_->check_intact(path_);
  }
}

void for_each_mapped_part(const std::string& path,
                          const std::function<void(std::span<const std::uint8_t>)>& visit) {
  constexpr std::uint64_t part_bytes = std::uint64_t{64} << 20;
  const File file(std::fopen(path.c_str(), "r"));
  std::uint64_t offset = 0;
  for (;; offset += part_bytes) {
    const Mapping part(descriptor_of(file), offset, part_bytes);
    if (part.bytes().empty()) {
      break;
    }
    visit(part.bytes());
    part.check_intact(path);
    if (part.bytes().size() < part_bytes) {
      return;
    }
  }
  // Some file systems map nothing, and the address space may be limited.
  std::vector<std::uint8_t> room(short_bytes);
  const bool is_open = file && fseeko(file.get(), static_cast<off_t>(offset), SEEK_SET) == 0;
  while (const std::size_t size =
             is_open ? std::fread(room.data(), 1, room.size(), file.get()) : 0) {
    visit(std::span(room).first(size));
  }
  if (!is_open || std::ferror(file.get()) != 0) {
    throw InputError(
        fmt::format("{}: {}", printable(path), std::generic_category().message(errno)));
  }
}

}  // namespace lockstep::cli
