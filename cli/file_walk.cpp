#include "cli/file_walk.hpp"

#include <dirent.h>
#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <memory>

#include <lockstep/input_file.hpp>

#include "cli/standard_input.hpp"

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;

// None for a link, a pipe or a device. One that cannot be told is visited, and fails when opened.
std::optional<fs::file_type> type_to_visit(const dirent& child, const std::string& path) {
  using enum fs::file_type;
  if (child.d_type == DT_REG || child.d_type == DT_DIR) {
    return child.d_type == DT_REG ? regular : directory;
  }
  if (child.d_type != DT_UNKNOWN) {
    return std::nullopt;
  }
  std::error_code error;
  const fs::file_type type = fs::symlink_status(path, error).type();
  return error || type == regular || type == directory ? std::optional(type) : std::nullopt;
}

}  // namespace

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
    if (const std::error_code error = add_children(item.path)) {
      return Entry{item.path, false, fmt::format("{}: {}", printable(item.path), error.message())};
    }
  }
  return std::nullopt;
}

// No other core can help with listing, and std::filesystem would take twice as long over it.
std::error_code FileWalk::add_children(const std::string& path) {
  const std::unique_ptr<DIR, int (*)(DIR*)> directory(opendir(path.c_str()), closedir);
  if (!directory) {
    return {errno, std::generic_category()};
  }
  const std::string prefix = path.ends_with('/') ? path : path + '/';
  const auto first_child = std::ssize(pending_);
  const auto read = [&] {
    errno = 0;
    return readdir(directory.get());
  };
  while (const dirent* child = read()) {
    if (const std::string_view name = child->d_name; name != "." && name != "..") {
      std::string child_path = prefix + child->d_name;
      if (const auto type = type_to_visit(*child, child_path)) {
        pending_.push_back({std::move(child_path), *type});
      }
    }
  }
  const std::error_code error(errno, std::generic_category());
  std::ranges::sort(pending_.begin() + first_child, pending_.end(), std::greater(), &Pending::path);
  return error;
}

}  // namespace lockstep::cli
