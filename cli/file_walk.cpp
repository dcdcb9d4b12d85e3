#include "cli/file_walk.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <lockstep/input_file.hpp>

#include "cli/standard_input.hpp"

namespace lockstep::cli {

namespace fs = std::filesystem;

FileWalk::FileWalk(const std::vector<std::string>& paths) {
  check_standard_input(paths);
  for (const std::string& path : paths) {
    std::error_code met_again_when_opened;
    pending_.push_back({path, path == "-" ? fs::file_type::unknown
                                          : fs::status(path, met_again_when_opened).type()});
  }
  std::ranges::reverse(pending_);
}

std::optional<FileWalk::Entry> FileWalk::next() {
  while (!pending_.empty()) {
    Pending item = std::move(pending_.back());
    pending_.pop_back();
    if (item.type != fs::file_type::directory) {
      return Entry{std::move(item.path), item.type == fs::file_type::regular};
    }
    const auto first_child = std::ssize(pending_);
    std::error_code error;
    for (fs::directory_iterator child(item.path, error);
         !error && child != fs::directory_iterator(); child.increment(error)) {
      std::error_code unknown_kind;
      if (child->is_symlink(unknown_kind)) {
        continue;
      }
      if (child->is_directory(unknown_kind)) {
        pending_.push_back({child->path(), fs::file_type::directory});
      } else if (child->is_regular_file(unknown_kind) || unknown_kind) {
        pending_.push_back(
            {child->path(), unknown_kind ? fs::file_type::unknown : fs::file_type::regular});
      }
    }
    std::ranges::sort(pending_.begin() + first_child, pending_.end(), std::greater(),
                      &Pending::path);
    if (error) {
      return Entry{item.path, false, fmt::format("{}: {}", printable(item.path), error.message())};
    }
  }
  return std::nullopt;
}

}  // namespace lockstep::cli
