#include "oracles/whole_file.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <random>
#include <system_error>

#include <lockstep/error.hpp>
#include <lockstep/input_file.hpp>

namespace lockstep::oracles {
namespace {

[[noreturn]] void throw_unwritten(const std::filesystem::path& path, int error) {
  throw Unavailable(fmt::format("cannot write {}: {}", printable(path.string()),
                                std::generic_category().message(error)));
}

// While one lives, a signal that would end the process waits. A mask would cover only this thread.
class HeldSignals {
 public:
  HeldSignals() {
    struct sigaction hold{};
    hold.sa_handler = [](int signal) { pending_ = signal; };
    hold.sa_flags = SA_RESTART;
    for (std::size_t index = 0; index < signals_.size(); ++index) {
      sigaction(signals_[index], &hold, &before_[index]);
    }
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() {
    for (std::size_t index = 0; index < signals_.size(); ++index) {
      sigaction(signals_[index], &before_[index], nullptr);
    }
    if (const int signal = pending_.exchange(0)) {
      std::raise(signal);
    }
  }

 private:
  static constexpr std::array signals_{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
  static inline std::atomic<int> pending_;
  std::array<struct sigaction, signals_.size()> before_{};
};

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
  // Machines that share a folder, and containers, repeat process ids.
  const std::string draft =
      target.parent_path() / fmt::format(".lockstep-{:08x}.tmp", std::random_device()());
  const HeldSignals until_the_draft_is_gone;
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
  namespace fs = std::filesystem;
  if (std::error_code met_again; !path || fs::is_other(*path, met_again)) {
    return;
  }
  const fs::path folder = fs::weakly_canonical("." / *path).parent_path();
  if (!fs::is_directory(folder) || fs::is_directory("." / *path)) {
    throw InputError(
        fmt::format("{} is not a file in an existing directory", printable(path->string())));
  }
  if (access(folder.c_str(), W_OK) != 0) {
    throw_unwritten(*path, errno);
  }
}

}  // namespace lockstep::oracles
