#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <lockstep/error.hpp>

namespace lockstep::cli {

// The files that paths on a command line stand for, in order. A directory stands for the regular
// files below it, sorted by name; as with `grep -r`, links in it are not followed.
class FileWalk {
 public:
  struct Entry {
    // Takes the step unless there is an error, and keeps any that it throws. True if there is none.
    template <class Step>
    bool attempt(const Step& step) {
      try {
        if (error.empty()) {
          step();
        }
      } catch (const InputError& refusal) {
        error = refusal.what();
      }
      return error.empty();
    }

    std::string path;
    bool is_regular = false;  // known to be, and not standard input
    std::string error{};      // at first, why it, a directory, could not be listed
  };

  // Throws InputError if standard input, "-", is named twice.
  explicit FileWalk(const std::vector<std::string>& paths);

  std::optional<Entry> next();

 private:
  struct Pending {
    std::string path;
    std::filesystem::file_type type;
  };

  std::error_code add_children(const std::string& path);

  std::vector<Pending> pending_;  // last first
};

}  // namespace lockstep::cli
