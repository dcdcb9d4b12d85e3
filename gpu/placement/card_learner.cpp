#include "gpu/placement/card_learner.hpp"

#include <map>

#include "gpu/placement/profile.hpp"

namespace lockstep::placement {

CardLearner& CardLearner::of(const Settings& settings) {
  static std::mutex mutex;
  // Never destroyed: a caller's threads may outlive any static of ours.
  static auto& learners = *new std::map<std::pair<Backend, int>, CardLearner>;
  const std::scoped_lock lock(mutex);
  return learners[{settings.device, settings.card}];
}

Learner& CardLearner::learner(std::vector<std::string>& notices) {
  std::call_once(loaded_, [&] { profiles_card_ = load_profile("", learner_, notices); });
  return learner_;
}

void CardLearner::meet_card(const std::string& name, std::vector<std::string>& notices) {
  std::call_once(met_, [&] {
    if (!profiles_card_.empty() && profiles_card_ != name) {
      load_profile(name, learner_, notices);
    }
  });
}

}  // namespace lockstep::placement
