#include "oracles/shrink.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "oracles/attempt.hpp"
#include "oracles/json_reals.hpp"
#include "oracles/sequence.hpp"

namespace lockstep::oracles {
namespace {

constexpr int tries_to_recur = 3;
constexpr std::size_t max_simplified_one_by_one = 64;

// Simplest first. None has more significant bits than the value, so a float can hold each.
std::vector<double> plain_reals(double value) {
  std::vector<double> plain{0, 1, -1};
  if (std::isnan(value)) {
    plain.push_back(std::numeric_limits<double>::quiet_NaN());
  } else if (std::isinf(value) || value == 0) {
    plain.push_back(std::abs(value));
  } else {
    const int exponent = std::ilogb(value);
    for (const int nearer_one : {exponent / 8, exponent / 2, exponent - exponent / 8}) {
      plain.push_back(std::ldexp(std::copysign(1.0, value), nearer_one));
    }
    for (const int bits : {0, 1, 3, 7, 15, 23, 39}) {
      plain.push_back(std::ldexp(std::trunc(std::ldexp(value, bits - exponent)), exponent - bits));
    }
  }
  return plain;
}

class Shrinker {
 public:
  Shrinker(const Workload& workload, const Failure& failure, RunnerSettings settings,
           std::chrono::seconds time)
      : workload_(&workload),
        runner_(workload, settings),
        best_(failure),
        kind_(kind_of(failure.what)),
        deadline_(Worker::Clock::now() + time) {
    best_.step.is_thorough = true;
  }

  std::optional<Failure> run() {
    const Case found = *best_.item;
    bool recurs = false;
    for (int attempt = 0; attempt < tries_to_recur && !recurs; ++attempt) {
      runner_.start_afresh();
      // Thorough runs may meet another side of the same fault first.
      if (const auto what = runner_.run(found, best_.step)) {
        best_.what = *what;
        kind_ = kind_of(*what);
        recurs = true;
      }
    }
    if (!recurs) {
      return std::nullopt;
    }
    // What a corpus case expects holds for no other input.
    if (best_.step.target.route == nullptr && !found.expected.empty()) {
      return best_;
    }
    // A failure may owe something to what the process ran before. If the quick result does, start
    // again with a fresh process for every step.
    const Failure whole = best_;
    shrink_all();
    if (!fails_afresh(*best_.item)) {
      best_ = whole;
      confirms_each_ = true;
      shrink_all();
    }
    return best_;
  }

 private:
  void shrink_all() {
    shrink_choices();
    drop_previous();
    shrink_json(&Case::input);
    if (!drop_previous() && best_.item->previous.has_value()) {
      shrink_json(&Case::previous);
      shrink_json(&Case::input);
    }
  }

  [[nodiscard]] bool has_time() const { return Worker::Clock::now() < deadline_; }

  bool fails(const Case& item) {
    const auto what = runner_.run(item, best_.step);
    return what && kind_of(*what) == kind_ && (what_ = *what, true);
  }

  bool fails_afresh(const Case& item) {
    runner_.start_afresh();
    return fails(item);
  }

  bool accept(Case item) {
    const auto* route = best_.step.target.route;
    if (!has_time() || (route != nullptr && route->declines && route->declines(item.input))) {
      return false;
    }
    item.name = best_.item->name;
    item.expected = Json::object();
    if (!fails(item) || (confirms_each_ && !fails_afresh(item))) {
      return false;
    }
    best_ = {std::make_shared<Case>(std::move(item)), best_.step, what_};
    return true;
  }

  // The fault may lie in either input alone.
  bool drop_previous() {
    const Case both = *best_.item;
    return both.previous.has_value() && (accept({"", both.input}) || accept({"", both.previous}));
  }

  // Bisects between 0 and the value. try_value returns whether the failure stays.
  template <class Try>
  static void lower(std::uint64_t value, const Try& try_value) {
    if (value == 0 || try_value(0)) {
      return;
    }
    for (std::uint64_t passing = 0; value - passing > 1;) {
      const std::uint64_t middle = passing + (value - passing) / 2;
      (try_value(middle) ? value : passing) = middle;
    }
  }

  // Removes runs of every length, longest first. try_list returns whether the failure stays.
  template <class List, class Try>
  void remove_runs(List& list, std::size_t longest, const Try& try_list) const {
    for (std::size_t run = longest; run > 0 && has_time(); run /= 2) {
      // From the end, and giving up on a length that does nothing for a long list.
      std::size_t misses = 0;
      for (std::size_t end = list.size();
           end > 0 && misses < max_simplified_one_by_one && has_time(); end -= std::min(end, run)) {
        List shorter = list;
        shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(end - std::min(end, run)),
                      shorter.begin() + static_cast<std::ptrdiff_t>(end));
        if (try_list(shorter)) {
          list = std::move(shorter);
        } else {
          ++misses;
        }
      }
    }
  }

  [[nodiscard]] std::size_t size_of(const Workload::Input& input) const {
    return Json::to_cbor(workload_->to_json(input)).size();
  }

  void shrink_choices() {
    std::vector<std::uint64_t> choices = best_.item->choices;
    const auto try_choices = [&](const std::vector<std::uint64_t>& listed) {
      Case item = case_from(*workload_, Choices(listed), "");
      return size_of(item.input) < size_of(best_.item->input) && accept(std::move(item));
    };
    for (bool shrank = !choices.empty(); shrank && has_time();) {
      const auto before = best_.item;
      for (std::size_t index = 0; index < choices.size() && has_time(); ++index) {
        lower(choices[index], [&](std::uint64_t value) {
          const std::uint64_t old = std::exchange(choices[index], value);
          const bool stays = try_choices(choices);
          choices[index] = stays ? value : old;
          return stays;
        });
      }
      remove_runs(choices, 8, try_choices);
      shrank = best_.item != before;
    }
  }

  bool try_json(Json& root, const Json::json_pointer& place, Json value,
                Workload::Input Case::* which) {
    std::swap(root[place], value);
    Case item = *best_.item;
    try {
      item.*which = workload_->from_json(root);
    } catch (const std::exception&) {
      root[place] = std::move(value);
      return false;
    }
    const bool stays = accept(std::move(item));
    if (!stays) {
      root[place] = std::move(value);
    }
    return stays;
  }

  template <class Try>
  // NOLINTNEXTLINE(performance-unnecessary-value-param): a try that succeeds replaces the original
  void shrink_value(const Json value, const Try& try_value) {
    if (value.is_number_integer() && value > 0) {
      lower(value.get<std::uint64_t>(), try_value);
    } else if (value.is_number_float()) {
      for (const double plain : plain_reals(value)) {
        if (are_identical(plain, value) || try_value(plain)) {
          break;
        }
      }
    } else if ((value.is_number() && value != 0) || value == true) {
      try_value(value.is_boolean() ? Json(false) : Json(0));
    } else if (auto elements = elements_of(value)) {
      const auto try_list = [&](const Json::array_t& list) {
        return try_value(from_elements(value, list));
      };
      remove_runs(*elements, elements->size(), try_list);
      const Json zero =
          !elements->empty() && elements->front().is_number_float() ? Json(0.0) : Json(0);
      simplify_elements(*elements, value.is_string() ? Json("A") : zero, try_list);
    }
  }

  // Makes whole runs of numbers or characters plain, so that the few that matter stand out.
  template <class Try>
  void simplify_elements(Json::array_t& list, const Json& plain, const Try& try_list) const {
    if (list.empty() || list.front().is_structured() ||
        list.front().is_string() != plain.is_string()) {
      return;
    }
    for (std::size_t run = list.size(); run > list.size() / max_simplified_one_by_one && has_time();
         run /= 2) {
      for (std::size_t first = 0; first < list.size(); first += run) {
        Json::array_t plainer = list;
        std::ranges::fill(std::span(plainer).subspan(first, std::min(run, list.size() - first)),
                          plain);
        if (!std::ranges::equal(plainer, list, are_identical) && try_list(plainer)) {
          list = std::move(plainer);
        }
      }
    }
  }

  void shrink_json(Workload::Input Case::* which) {
    Json root = workload_->to_json(*best_.item.*which);
    for (bool shrank = true; shrank && has_time();) {
      const auto before = best_.item;
      for (std::deque<Json::json_pointer> pending(1); !pending.empty() && has_time();
           pending.pop_front()) {
        const Json::json_pointer place = pending.front();
        shrink_value(root[place],
                     [&](Json value) { return try_json(root, place, std::move(value), which); });
        const Json& value = root[place];
        if (value.is_structured() &&
            (value.size() <= max_simplified_one_by_one || !value.front().is_number())) {
          for (const auto& element : value.items()) {
            pending.push_back(place / element.key());
          }
        }
      }
      shrank = best_.item != before;
    }
  }

  const Workload* workload_;
  CaseRunner runner_;
  Failure best_;
  std::string kind_, what_;
  bool confirms_each_ = false;
  Worker::Clock::time_point deadline_;
};

}  // namespace

std::optional<Failure> shrink(const Workload& workload, const Failure& failure,
                              RunnerSettings settings, std::chrono::seconds time) {
  return Shrinker(workload, failure, settings, time).run();
}

}  // namespace lockstep::oracles
