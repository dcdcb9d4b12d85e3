#pragma once

#include <mutex>
#include <string>
#include <vector>

#include <lockstep/context.hpp>

#include "gpu/placement/learner.hpp"

namespace lockstep::placement {

// What a process knows about one device, starting from the saved profile. Its contexts share it.
class CardLearner {
 public:
  static CardLearner& of(const Settings& settings);

  // The first call reads the profile.
  Learner& learner(std::vector<std::string>& notices);
  // Asking for a card's name takes as long as opening it, so the profile is trusted until then.
  void meet_card(const std::string& name, std::vector<std::string>& notices);

 private:
  Learner learner_;
  std::once_flag loaded_, met_;
  std::string profiles_card_;
};

}  // namespace lockstep::placement
