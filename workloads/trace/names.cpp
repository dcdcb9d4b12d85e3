#include <fmt/format.h>

#include <algorithm>

#include <lockstep/trace.hpp>

#include "reference/trace/tables.hpp"

namespace lockstep::trace {
namespace {

template <class Enum, class... Names>
std::string_view one_of(Enum value, Names... names) {
  return std::array{names...}.at(static_cast<std::size_t>(value));
}

const tables::RuleRow& row_of(Rule rule) {
  return tables::rules.at(static_cast<std::size_t>(rule));
}

}  // namespace

std::string_view name(Profile profile) {
  return one_of(std::ranges::find(profiles, profile) - profiles.begin(), "D16", "D64", "D128",
                "D205");
}
std::string_view name(DigestMode mode) { return one_of(mode, "serial", "tree", "compact"); }
std::string_view name(Form form) { return one_of(form, "binary", "text"); }
std::string_view name(Stage stage) {
  return one_of(stage, "input", "window", "residual", "sign", "detector", "consensus", "candidate",
                "episode");
}
std::string_view name(Rule rule) { return row_of(rule).name; }
std::string_view state(Rule rule) { return row_of(rule).state; }
std::string_view reason(Rule rule) { return row_of(rule).reason; }

std::string hex(const Digest& digest) { return fmt::format("{:02x}", fmt::join(digest, "")); }

Contract Contract::dsfb() {
  return {.drop_outside = true,
          .learn_baseline = false,
          .empty_is_normal = false,
          .error_weight = 1,
          .noise_gate = 0,
          .count_clean = true,
          .cap = 16,
          .need_locality = true,
          .relabel = false,
          .trim_detector = false};
}

bool Contract::is_dsfb() const {
  Contract peer = dsfb();
  peer.entities = entities;
  peer.windows = windows;
  peer.profile = profile;
  peer.digest = digest;
  return *this == peer;
}

}  // namespace lockstep::trace
