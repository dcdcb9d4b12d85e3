// Tolerances as files and reports show them. Inline, since the report writers link no oracle.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <tuple>

#include <lockstep/json.hpp>
#include <lockstep/tolerance.hpp>

namespace lockstep::oracles {

inline constexpr std::array<std::string_view, 4> precision_names{"stage", "half", "bfloat16",
                                                                 "single"};

inline std::string_view name_of(Precision precision) {
  return precision_names.at(static_cast<std::size_t>(precision));
}

inline std::string ulps_text(double count, Precision precision) {
  return fmt::format(
      "{} ULP{}{}", count, count == 1 ? "" : "s",
      precision == Precision::of_stage ? "" : fmt::format(" of {}", name_of(precision)));
}

// Two tolerances have the same text only if they are the same.
inline std::string text_of(const Tolerance& tolerance) {
  return tolerance.counts_ulps()
             ? ulps_text(tolerance.absolute(), tolerance.precision())
             : fmt::format("absolute {} + relative {}", tolerance.absolute(), tolerance.relative());
}

inline Json json_of(const Tolerance& tolerance) {
  return tolerance.counts_ulps()
             ? Json{{"ulps", tolerance.absolute()}, {"precision", name_of(tolerance.precision())}}
             : Json{{"absolute", tolerance.absolute()}, {"relative", tolerance.relative()}};
}

// Throws for anything but what json_of gives.
inline Tolerance tolerance_from(const Json& json) {
  if (!json.contains("ulps")) {
    return Tolerance::within(json.at("absolute"), json.at("relative"));
  }
  const auto* found = std::ranges::find(precision_names, json.at("precision").get<std::string>());
  if (found == precision_names.end()) {
    throw InputError(fmt::format("there is no precision {}", json.at("precision").dump()));
  }
  return Tolerance::ulps(json.at("ulps"), static_cast<Precision>(found - precision_names.begin()));
}

// Those of a workload's stages. One that depends on the input is kept at its loosest.
class Tolerances {
 public:
  void add(const std::string& stage, const Tolerance& tolerance, bool varies = false) {
    const Key key{stage, tolerance.counts_ulps(), tolerance.precision()};
    Bound& bound = bounds_.try_emplace(key, Bound{tolerance, varies}).first->second;
    bound.varies = bound.varies || varies || bound.loosest != tolerance;
    const double absolute = std::max(bound.loosest.absolute(), tolerance.absolute());
    bound.loosest =
        tolerance.counts_ulps()
            ? Tolerance::ulps(absolute, tolerance.precision())
            : Tolerance::within(absolute, std::max(bound.loosest.relative(), tolerance.relative()));
  }

  // From a run file.
  void add(const Json& list) {
    for (const Json& entry : list) {
      add(entry.at("stage"), tolerance_from(entry), entry.at("varies"));
    }
  }

  [[nodiscard]] Json json() const {
    Json list = Json::array();
    for (const auto& [key, bound] : bounds_) {
      list.emplace_back(json_of(bound.loosest))
          .update({{"stage", std::get<0>(key)}, {"varies", bound.varies}});
    }
    return list;
  }

  // "mean within 4 ULPs; sum within at most 12 ULPs", or empty.
  [[nodiscard]] std::string text() const {
    std::string text;
    for (const auto& [key, bound] : bounds_) {
      text += fmt::format("{}{} within {}{}", text.empty() ? "" : "; ", std::get<0>(key),
                          bound.varies ? "at most " : "", text_of(bound.loosest));
    }
    return text;
  }

 private:
  using Key = std::tuple<std::string, bool, Precision>;
  struct Bound {
    Tolerance loosest;
    bool varies;
  };

  std::map<Key, Bound> bounds_;
};

}  // namespace lockstep::oracles
