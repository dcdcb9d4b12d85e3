#include <fmt/core.h>

#include <lockstep/error.hpp>
#include <lockstep/input_file.hpp>

#include "cli/commands.hpp"

namespace lockstep::cli {

namespace fs = std::filesystem;

fs::path Selection::corpus() const {
  fs::path folder = given_corpus.value_or(own_corpus);
  if (!given_corpus && own_corpus.empty()) {
    folder =
        fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/lockstep/corpora";
  } else if (!given_corpus && !fs::exists(folder)) {
    return folder;
  }
  if (!fs::is_directory(folder)) {
    throw InputError(fmt::format("{}: the corpus is not a directory", printable(folder.string())));
  }
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == ".jsonl") {
      throw InputError(fmt::format("{}: cases belong one folder down, in CORPUS/WORKLOAD/",
                                   printable(entry.path().string())));
    }
  }
  return folder;
}

}  // namespace lockstep::cli
