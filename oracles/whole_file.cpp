#include "oracles/whole_file.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <system_error>

#include <lockstep/error.hpp>
#include <lockstep/input_file.hpp>

namespace lockstep::oracles {
namespace {

[[noreturn]] void throw_unwritten(const std::filesystem::path& path, int error) {
  throw Unavailable(fmt::format("cannot write {}: {}", printable(path.string()),
                                std::generic_category().message(error)));
}

}  // namespace

void write_whole_file(const std::filesystem::path& path, std::string_view text) {
  // A pipe or a device is written to. Renaming over it would destroy it.
  if (std::error_code met_again; std::filesystem::is_other(path, met_again)) {
    if (!(std::ofstream(path, std::ios::binary) << text << std::flush)) {
      throw_unwritten(path, errno);
    }
    return;
  }
  const std::filesystem::path target = std::filesystem::weakly_canonical(path);  // through links
  const std::string draft = fmt::format("{}.{}.tmp", target.string(), getpid());
  std::FILE* file = std::fopen(draft.c_str(), "wbx");
  bool written = file != nullptr;
  if (written) {
    if (struct stat old{}; stat(target.c_str(), &old) == 0) {
      fchmod(fileno(file), old.st_mode & ACCESSPERMS);
    }
    written = std::fwrite(text.data(), 1, text.size(), file) == text.size() &&
              std::fflush(file) == 0 && fsync(fileno(file)) == 0;
    written = std::fclose(file) == 0 && written && std::rename(draft.c_str(), target.c_str()) == 0;
  }
  if (!written) {
    const int error = errno;
    unlink(draft.c_str());
    throw_unwritten(path, error);
  }
}

void check_can_write(const std::optional<std::filesystem::path>& path) {
  if (path && (!std::filesystem::is_directory(std::filesystem::absolute(*path).parent_path()) ||
               std::filesystem::is_directory(*path))) {
    throw InputError(
        fmt::format("{} is not a file in an existing directory", printable(path->string())));
  }
}

}  // namespace lockstep::oracles
