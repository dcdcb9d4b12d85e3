#include "gpu/runtime/host_vectors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include <lockstep/context.hpp>

namespace lockstep {
namespace {

struct Target {
  HostVectors vectors;
  std::size_t dispatch_index;
};

// Widest first.
std::vector<Target> find_targets() {
  const std::int64_t supported = hwy::SupportedTargets();
  std::vector<Target> targets;
  for (std::int64_t rest = HWY_TARGETS; rest != 0; rest &= rest - 1) {
    const std::int64_t target = rest & -rest;
    std::string name = hwy::TargetName(target);
    std::ranges::transform(name, name.begin(),
                           [](char letter) { return static_cast<char>(std::tolower(letter)); });
    hwy::ChosenTarget chosen;
    chosen.Update(target);
    targets.push_back({{name, (supported & target) != 0}, chosen.GetIndex()});
  }
  return targets;
}

const std::vector<Target>& targets() {
  static const std::vector<Target> found = find_targets();
  return found;
}

}  // namespace

std::vector<HostVectors> host_vectors() {
  std::vector<HostVectors> all;
  for (const Target& target : targets()) {
    all.push_back(target.vectors);
  }
  return all;
}

std::size_t vector_dispatch_index(std::string_view vectors) {
  for (const Target& target : targets()) {
    if (target.vectors.supported && (vectors.empty() || vectors == target.vectors.name)) {
      return target.dispatch_index;
    }
  }
  throw Unavailable(fmt::format("this CPU or build has no {} vectors", vectors));
}

}  // namespace lockstep
