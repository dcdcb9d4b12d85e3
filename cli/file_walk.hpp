#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lockstep::cli {

// The files that paths on a command line stand for, in order. A directory stands for the regular
// files below it, sorted by name; as with `grep -r`, links in it are not followed.
class FileWalk {
 public:
  struct Entry {
    std::string path;
    std::string error{};  // why it, a directory, could not be listed
  };

  // Throws InputError if standard input, "-", is named twice.
  explicit FileWalk(const std::vector<std::string>& paths);

  std::optional<Entry> next();

 private:
  struct Pending {
    std::string path;
    bool is_directory;
  };

  std::vector<Pending> pending_;  // last first
};

}  // namespace lockstep::cli
