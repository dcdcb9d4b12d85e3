// A saved failure is one line of a corpus: the input itself, so that it outlives the generator, and
// under "failure" how it was run.
#pragma once

#include <filesystem>

#include "oracles/checker.hpp"

namespace lockstep::oracles {

// Written whole. Its name, which is also the case's, comes from the failure as it was found.
std::filesystem::path failure_path(const Workload& workload, const Failure& failure,
                                   const std::filesystem::path& folder);
void save_failure(const Workload& workload, const Failure& failure,
                  const std::filesystem::path& path);

struct SavedFailure {
  const Workload* workload;
  Case item;
  Backend backend;
  std::string route;  // empty for the reference
};

// Throws InputError, naming the file.
SavedFailure read_failure(const Registry& registry, const std::filesystem::path& path);

}  // namespace lockstep::oracles
