#include "workloads/scan/packed_automaton.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "workloads/scan/distances.hpp"
#include "workloads/scan/shape_of.hpp"
#include "workloads/scan/test_builder.hpp"

namespace lockstep::scan {
namespace {

using syntax::Atom;
using syntax::Node;

constexpr std::size_t max_positions = 32 * max_position_words;
constexpr unsigned needs_line_start = 1, needs_line_end = 2;

// Anchors describe the next significant token, so they wait for the atom that takes it.
struct Place {
  std::uint32_t step;
  unsigned anchors;

  auto operator<=>(const Place&) const = default;
};

const char* foreign_construct(const Step& step) {
  if (step.node == nullptr) {
    return nullptr;
  }
  switch (step.node->type) {
    case Node::Type::longest:
      return "||";
    case Node::Type::commit:
      return "|>";
    case Node::Type::atomic:
      return "an atomic group or a possessive count";
    case Node::Type::balanced:
      return "\\B";
    case Node::Type::field:
      return "a field, @k";
    case Node::Type::guard:
      return "a guard, ~\"text\"";
    case Node::Type::input_start:
      return "\\A";
    case Node::Type::input_end:
      return "\\z";
    case Node::Type::keep:
      return "\\K";
    default:
      bool has_byte_pattern = false;
      syntax::for_each_member(step.node->atom, [&](const Atom& atom) {
        has_byte_pattern = has_byte_pattern || atom.type == Atom::Type::byte_pattern;
      });
      return has_byte_pattern ? "a byte pattern" : nullptr;
  }
}

// The atoms and ends that a path reaches without consuming a token, in order of preference.
std::vector<Place> places_after(const Program& program, Place start) {
  struct Visit {
    Place place;
    bool is_leaving;
  };
  std::vector<Place> found;
  std::vector<bool> seen(4 * program.steps.size());
  std::vector<bool> on_path(program.steps.size());
  const auto is_new = [&](Place place) {
    auto flag = seen[4 * place.step + place.anchors];
    const bool was_seen = flag;
    flag = true;
    return !was_seen;
  };
  for (std::vector<Visit> pending{{start, false}}; !pending.empty();) {
    auto [place, is_leaving] = pending.back();
    pending.pop_back();
    const Step& step = program.steps[place.step];
    if (is_leaving) {
      on_path[place.step] = false;
    } else if (step.type == Step::Type::choice) {
      if (!on_path[place.step] && is_new(place)) {
        on_path[place.step] = true;
        pending.push_back({place, true});
        for (std::size_t index = step.targets.size(); index-- > 0;) {
          pending.push_back({{step.targets[index], place.anchors}, false});
        }
      }
    } else if (step.type == Step::Type::atom || step.type == Step::Type::end) {
      if (is_new(place)) {
        found.push_back(place);
      }
    } else {
      if (step.type == Step::Type::condition) {
        place.anchors |=
            step.node->type == Node::Type::line_start ? needs_line_start : needs_line_end;
      }
      place.step = step.type == Step::Type::jump ? step.targets.front() : place.step + 1;
      pending.push_back({place, false});
    }
  }
  return found;
}

}  // namespace

class AutomatonBuilder {
 public:
  explicit AutomatonBuilder(const Program& program)
      : program_(&program), end_{static_cast<std::uint32_t>(program.steps.size() - 1), 0} {}

  std::variant<PackedAutomaton, std::string> build() {
    if (!find_positions()) {
      return fmt::format("more than {} atoms, with its counts written out", max_positions - 1);
    }
    words_ = divide_up<std::size_t>(places_.size(), 32);
    pack_tests();
    pack_follows();
    packed_.places_.words = words_;
    packed_.places_.positions = places_.size();
    if (!varying_register_.empty()) {
      return fmt::format("a reference, ={}, that is not always to one token at one distance",
                         varying_register_);
    }
    return std::move(packed_);
  }

 private:
  using Sets = std::vector<std::uint32_t>;

  [[nodiscard]] bool takes_whitespace(Place place) const {
    return place.step != end_.step && program_->steps[place.step].node->atom.takes_whitespace();
  }

  void include(Sets& sets, std::size_t row, Position position) const {
    sets[row * words_ + position / 32] |= 1U << position % 32;
  }

  // Positions are numbered in the pattern's order, so that most are followed by the next.
  bool find_positions() {
    follows_[end_] = places_after(*program_, {0, 0});
    for (std::vector<Place> pending = follows_[end_]; !pending.empty();) {
      const Place place = pending.back();
      pending.pop_back();
      if (follows_.contains(place)) {
        continue;
      }
      if (follows_.size() == max_positions) {
        return false;
      }
      const auto& next = follows_[place] =
          place.step == end_.step
              ? std::vector{end_}
              : places_after(*program_,
                             {place.step + 1, takes_whitespace(place) ? place.anchors : 0});
      if (next.size() > max_positions) {
        return false;
      }
      pending.insert(pending.end(), next.begin(), next.end());
    }
    places_ = {end_};
    for (const auto& [place, next] : follows_) {
      if (place != end_) {
        places_.push_back(place);
      }
    }
    return true;
  }

  [[nodiscard]] Position position_of(Place place) const {
    return place == end_
               ? 0
               : std::lower_bound(places_.begin() + 1, places_.end(), place) - places_.begin();
  }

  std::optional<std::uint32_t> distance_at(std::uint32_t step, const std::string& name) {
    auto& distances = distances_[name];
    if (distances.empty()) {
      distances = distances_to(program_->register_slot(name), *program_);
    }
    varying_register_ = distances[step] == varying_distance ? name : varying_register_;
    return distances[step] > 0 ? std::optional(distances[step]) : std::nullopt;
  }

  // The copies of an atom share one test, unless they hold references.
  std::uint32_t test_of(Place place) {
    const Node* node = program_->steps[place.step].node;
    const unsigned anchors = takes_whitespace(place) ? 0 : place.anchors;
    if (const auto known = shared_tests_.find({node, anchors}); known != shared_tests_.end()) {
      return known->second;
    }
    std::uint32_t test = Test::passed;
    for (const auto& [anchor, type] : {std::pair(needs_line_start, Test::Type::line_start),
                                       std::pair(needs_line_end, Test::Type::line_end)}) {
      test = (anchors & anchor) != 0 ? tests_.add({.type = type, .if_true = test}) : test;
    }
    bool has_reference = false;
    const auto resolve = [&](const Atom& reference) {
      has_reference = true;
      return distance_at(place.step, reference.text);
    };
    test = node == nullptr ? test : tests_.add(node->atom, resolve, test);
    return has_reference ? test : shared_tests_[{node, anchors}] = test;
  }

  void pack_tests() {
    std::map<std::uint32_t, std::vector<Position>> by_test[2];  // significant, and whitespace
    for (Position position = 1; position < places_.size(); ++position) {
      const Place place = places_[position];
      by_test[takes_whitespace(place) ? 1 : 0][test_of(place)].push_back(position);
    }
    Sets sure(kind_count * words_);
    include(sure, static_cast<std::size_t>(Kind::whitespace), 0);
    Sets tested;
    std::vector<std::uint8_t> doubtful(kind_count * 256);
    std::map<std::uint32_t, std::uint32_t> rows;
    std::vector<std::uint32_t> first_candidates{0};
    std::vector<Automaton::Candidate> candidates;
    for (std::size_t index = 0; index < kind_count; ++index) {
      const auto kind = static_cast<Kind>(index);
      for (const auto& [test, positions] : by_test[kind == Kind::whitespace ? 1 : 0]) {
        const std::uint32_t rest = tests_.given_kind(test, kind);
        const std::uint32_t row = rows.try_emplace(test, rows.size()).first->second;
        tested.resize(rows.size() * words_);
        for (const Position position : positions) {
          include(tested, row, position);
          if (rest == Test::passed) {
            include(sure, index, position);
          }
        }
        if (rest < Test::failed) {
          candidates.push_back({rest, row});
          tests_.mark_first_bytes(rest, kind, std::span(doubtful).subspan(index * 256, 256));
        }
      }
      first_candidates.push_back(candidates.size());
    }
    Automaton& places = packed_.places_;
    places.tests = {packed_.pack(tests_.nodes), packed_.pack(tests_.literals)};
    places.sure = packed_.pack(sure);
    places.doubtful = candidates.empty() ? nullptr : packed_.pack(doubtful);
    places.tested = packed_.pack(tested);
    places.first_candidates = packed_.pack(first_candidates);
    places.candidates = packed_.pack(candidates);
  }

  void pack_follows() {
    enum : std::uint8_t { skipping, ending, starting, chained, looping, joined, first_preceding };
    Sets sets((first_preceding + places_.size()) * words_);
    std::vector<std::uint32_t> first_follows;
    std::vector<Position> follows;
    Automaton& places = packed_.places_;
    for (Position position = 0; position < places_.size(); ++position) {
      const Place place = places_[position];
      if (place.step == end_.step) {
        include(sets, ending, position);
        places.has_lookahead = position > 0;
      }
      if (position > 0 && !takes_whitespace(place)) {
        include(sets, skipping, position);
      }
      first_follows.push_back(follows.size());
      for (const Place after : follows_.at(place)) {
        const Position next = follows.emplace_back(position_of(after));
        if (position > 0 && next == position) {
          include(sets, looping, position);
        } else if (position > 0 && next != position + 1) {
          include(sets, joined, next);
          include(sets, first_preceding + next, position);
        } else if (position > 0) {
          include(sets, chained, position);
        } else if (after.step != end_.step) {
          include(sets, starting, next);
        }
      }
    }
    sets[joined * words_] &= ~1U;
    const std::uint32_t* rows = packed_.pack(sets);
    const auto row = [&](std::size_t index) {
      return reinterpret_cast<const std::uint32_t*>(reinterpret_cast<std::uintptr_t>(rows) +
                                                    index * words_ * sizeof *rows);
    };
    places.skipping = row(skipping);
    places.ending = row(ending);
    places.starting = row(starting);
    places.chained = row(chained);
    places.looping = row(looping);
    places.joined = row(joined);
    places.preceding = row(first_preceding);
    places.first_follows = packed_.pack(first_follows);
    places.follows = packed_.pack(follows);
  }

  const Program* program_;
  Place end_;
  std::map<Place, std::vector<Place>> follows_;  // those of the end start a match
  std::vector<Place> places_;
  std::size_t words_ = 0;
  TestBuilder tests_;
  std::map<std::pair<const Node*, unsigned>, std::uint32_t> shared_tests_;
  std::map<std::string, std::vector<std::int32_t>> distances_;
  std::string varying_register_;
  PackedAutomaton packed_;
};

std::variant<PackedAutomaton, std::string> PackedAutomaton::of(const Program& program) {
  for (const Step& step : program.steps) {
    if (const char* construct = foreign_construct(step)) {
      return construct;
    }
  }
  return AutomatonBuilder(program).build();
}

Automaton PackedAutomaton::at(const std::byte* copy) const {
  Automaton moved = places_;
  const auto move = [&]<class... T>(const T*&... tables) {
    ((tables = reinterpret_cast<const T*>(copy + reinterpret_cast<std::uintptr_t>(tables))), ...);
  };
  move(moved.tests.nodes, moved.tests.literals, moved.sure, moved.first_candidates,
       moved.candidates, moved.tested, moved.skipping, moved.ending, moved.starting, moved.chained,
       moved.looping, moved.joined, moved.preceding, moved.first_follows, moved.follows);
  if (moved.doubtful != nullptr) {
    move(moved.doubtful);
  }
  return moved;
}

}  // namespace lockstep::scan
