// The file in which `tune` saves what it has learned.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "gpu/placement/learner.hpp"
#include "gpu/runtime/machine.hpp"

namespace lockstep::placement {

struct Profile {
  Machine machine;
  Knowledge knowledge;
};

// In $XDG_CACHE_HOME, or else ~/.cache. Nothing if neither is known.
std::optional<std::filesystem::path> profiles_path();

// Newest first; none if there is no file. Throws InputError if it is damaged or of a later format.
std::vector<Profile> read_profiles(const std::filesystem::path& path);
std::string profiles_text(const std::vector<Profile>& profiles);

// Teaches the learner the newest profile for this machine, and returns the card that it is for. Any
// card will do if none is named. Adds a notice if there is a file and it is of no use.
std::string load_profile(const std::string& card, Learner& learner,
                         std::vector<std::string>& notices);

}  // namespace lockstep::placement
