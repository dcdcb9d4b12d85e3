// A search in order of preference, on a stack of its own. A choice that was costly to settle is
// remembered, so that time stays polynomial.
#include "workloads/scan/backtracker.hpp"

#include <boost/container_hash/hash.hpp>

#include <unordered_map>

#include "workloads/scan/slots.hpp"
#include "workloads/scan/token_facts.hpp"

// NOLINTBEGIN(misc-no-recursion): only for nested parts that are tried alone
namespace lockstep::scan {
namespace {

constexpr Offset nowhere = UINT64_MAX;
constexpr std::uint64_t worth_keeping = 24;  // steps

struct State {
  std::uint32_t step;
  Slots::Id slots;
  Offset token;
  std::uint32_t trail = 0;  // the last choice in a cycle since a token was consumed
};

struct Outcome {
  explicit operator bool() const { return token != nowhere; }

  Offset token = nowhere;
  Offset kept = nowhere;
  Slots::Id slots = 0;
};

class Memory {
 public:
  // A choice's token; its step and slots; the search's goal and the trail's first link.
  using Key = std::array<std::uint64_t, 3>;

  [[nodiscard]] const Outcome* find(const Key& key) const {
    for (const auto* known : {&lasting_, &passing_}) {
      if (const auto found = known->empty() ? known->end() : known->find(key);
          found != known->end()) {
        return &found->second;
      }
    }
    return nullptr;
  }

  void add(const Key& key, const Outcome& outcome, bool is_lasting) {
    (is_lasting ? lasting_ : passing_).emplace(key, outcome);
    furthest_ = std::max(furthest_, key[0]);
  }

  // Slots and trails mean nothing to the next attempt.
  void start_attempt(Offset start) {
    if (!passing_.empty()) {
      passing_ = {};
    }
    if (!lasting_.empty() && (start > furthest_ || lasting_.size() > prune_above_)) {
      std::erase_if(lasting_, [&](const auto& entry) { return entry.first[0] < start; });
      lasting_.rehash(0);
      prune_above_ = 2 * lasting_.size() + 4096;
    }
  }

 private:
  struct Hash {
    std::size_t operator()(const Key& key) const {
      return boost::hash_range(key.begin(), key.end());
    }
  };

  std::unordered_map<Key, Outcome, Hash> lasting_, passing_;
  Offset furthest_ = 0;
  std::size_t prune_above_ = 4096;
};

class Backtracker {
 public:
  explicit Backtracker(const Job& job)
      : job_(&job),
        pattern_(job.pattern),
        steps_(pattern_->program.steps),
        tokens_(job.tokens),
        facts_(job),
        slots_(pattern_->program.slots),
        has_longest_(std::ranges::count(steps_, Step::Type::longest, &Step::type) > 0),
        is_plain_search_(pattern_->program.registers.empty() && !has_longest_) {}

  Found scan(std::span<const Offset> starts) {
    Found found;
    auto start_from = [&, next = starts.begin()](Offset token) mutable {
      next = std::find_if(next, starts.end(), [&](Offset start) { return start >= token; });
      return next == starts.end() ? tokens_.count : *next;
    };
    Offset start = start_from(facts_.first_start);
    while (start < tokens_.count) {
      memory_.start_attempt(start);
      slots_.clear();
      links_.resize(1);
      const Outcome outcome = search({0, 0, start}, Step::none);
      const bool is_match = outcome && outcome.token > start;
      found.next.is_over = pattern_->tree.is_contiguous && !is_match && !facts_.has_run_out;
      if (facts_.has_run_out || found.next.is_over) {
        break;
      }
      if (is_match) {
        found.spans.push_back(
            {offset_of(outcome.kept == nowhere ? start : outcome.kept), offset_of(outcome.token)});
      }
      start = start_from(is_match ? outcome.token : start + 1);
    }
    found.next.offset = job_->resume_at(start, tokens_.starts[start]);
    found.next.commas = facts_.commas_before(start);
    found.next.is_waiting = facts_.is_waiting;
    return found;
  }

 private:
  // A choice with branches still to try, or a \K.
  struct Frame {
    State state;
    std::uint32_t branch;
    std::uint32_t episode;  // 0 if its outcome does not depend on the way there
    std::uint64_t work_before;
    Outcome best{};
  };

  struct Link {
    std::uint32_t step, previous, first;
  };

  [[nodiscard]] Offset offset_of(Offset token) const {
    return job_->origin + tokens_.starts[token];
  }

  [[nodiscard]] Offset limit_of(const Step& step, const State& state) const {
    return step.limit == Step::none ? tokens_.count : slots_.get(state.slots, step.limit);
  }

  static bool consume_to(State& state, Offset token) {
    state.token = token;
    state.trail = 0;
    return true;
  }

  bool take_atom(const Step& step, State& state) {
    const Offset limit = limit_of(step, state);
    const Offset token = step.node->atom.takes_whitespace()
                             ? state.token
                             : facts_.next_significant(state.token, limit);
    const auto other = [&](const Test& test) {
      const Text own = tokens_.bytes_of(token, token + 1);
      return test.type == Test::Type::byte_pattern
                 ? pattern_->byte_matchers[test.value].matches(own, byte_room_)
                 : is_same(test.group, own,
                           tokens_.bytes_of(slots_.get(state.slots, test.value),
                                            slots_.get(state.slots, test.value + 1)));
    };
    return facts_.is_before(token, limit) &&
           pattern_->tests.view().pass(pattern_->operands[state.step], tokens_, token, other) &&
           consume_to(state, token + 1);
  }

  void end_bind(const Step& step, State& state) {
    state.slots = slots_.change(state.slots, [&](std::span<Offset> slots) {
      slots[step.value] = facts_.next_significant(std::exchange(slots[step.slot], 0), state.token);
      slots[step.value + 1] = state.token;
    });
  }

  bool open(const Step& step, State& state) {
    const Offset limit = limit_of(step, state);
    const Offset next = facts_.next_significant(state.token, limit);
    const bool is_whole = step.type == Step::Type::skip_pair;
    if (!facts_.is_before(next, limit) ||
        (!step.node->text.empty() &&
         tokens_.bytes_of(next, next + 1)[0] != static_cast<unsigned>(step.node->text[0]))) {
      return false;
    }
    const auto partner = facts_.partner_of(next);
    if (partner && !is_whole) {
      state.slots = slots_.change(state.slots, [&](std::span<Offset> slots) {
        slots[step.slot] = *partner;
        for (std::size_t index = 0; index < step.targets.size(); ++index) {
          slots[step.slot + 1 + index] = slots[step.targets[index]];
        }
      });
    }
    return partner && consume_to(state, (is_whole ? *partner : next) + 1);
  }

  bool close(const Step& step, State& state) {
    const Offset limit = limit_of(step, state);
    if (facts_.next_significant(state.token, limit) != limit) {
      return false;
    }
    state.slots = slots_.change(state.slots, [&](std::span<Offset> slots) {
      slots[step.slot] = 0;
      for (std::size_t index = 0; index < step.targets.size(); ++index) {
        slots[step.targets[index]] = std::exchange(slots[step.slot + 1 + index], 0);
      }
    });
    return consume_to(state, limit + 1);
  }

  bool take_atomic(const Step& step, State& state) {
    const Outcome outcome = search({state.step + 1, state.slots, state.token}, state.step);
    state.step = step.targets.front();
    state.slots = outcome.slots;
    return outcome && (outcome.token == state.token || consume_to(state, outcome.token));
  }

  // The branch is run twice, to try it and to take it, so nested ones must not be tried again.
  bool commit(const Step& step, State& state) {
    const Memory::Key key = key_of(state, state.step, UINT32_MAX);
    const Outcome* known = memory_.find(key);
    Outcome taken = known != nullptr ? *known : Outcome();  // its `token` is the branch
    const std::uint64_t work_before = work_;
    for (std::size_t index = 0; known == nullptr && !taken && index < step.targets.size();
         ++index) {
      const std::uint32_t branch = step.targets[index];
      taken.token = search({branch, state.slots, state.token}, state.step) ? branch : nowhere;
    }
    if (work_ - work_before > worth_keeping) {
      memory_.add(key, taken, state.slots == 0);
    }
    state.step = taken.token - 1;
    return static_cast<bool>(taken);
  }

  // Does a step that leaves no choice, and returns whether the path lives.
  bool take(const Step& step, State& state) {
    switch (step.type) {
      case Step::Type::atom:
        return take_atom(step, state);
      case Step::Type::condition: {
        const Offset limit = limit_of(step, state);
        return facts_.holds(*step.node, pattern_->operands[state.step],
                            facts_.next_significant(state.token, limit), limit);
      }
      case Step::Type::jump:
        state.step = step.targets.front() - 1;
        return true;
      case Step::Type::begin_bind:
        state.slots =
            slots_.change(state.slots, [&](auto slots) { slots[step.slot] = state.token; });
        return true;
      case Step::Type::end_bind:
        end_bind(step, state);
        return true;
      case Step::Type::open:
      case Step::Type::skip_pair:
        return open(step, state);
      case Step::Type::close:
        return close(step, state);
      case Step::Type::atomic:
        return take_atomic(step, state);
      case Step::Type::commit:
        return commit(step, state);
      case Step::Type::keep:
        frames_.push_back({state, 0, 0, work_});
        return true;
      default:
        return true;
    }
  }

  static Memory::Key key_of(const State& state, std::uint32_t goal, std::uint32_t episode) {
    return {state.token, std::uint64_t{state.step} << 32 | state.slots,
            std::uint64_t{goal} << 32 | episode};
  }

  // Takes a choice's first branch, unless its outcome is known.
  std::optional<Outcome> choose(const Step& step, State& state, std::uint32_t goal) {
    state.trail = step.is_in_cycle ? state.trail : 0;
    for (std::uint32_t link = state.trail; link != 0; link = links_[link].previous) {
      if (links_[link].step == state.step) {
        return Outcome();
      }
    }
    const std::uint32_t episode = links_[state.trail].first;
    if (const Outcome* known = memory_.find(key_of(state, goal, episode))) {
      return *known;
    }
    if (step.is_in_cycle) {
      const auto link = static_cast<std::uint32_t>(links_.size());
      links_.push_back({state.step, state.trail, episode == 0 ? link : episode});
      state.trail = link;
    }
    frames_.push_back({state, 0, episode, work_});
    state.step = step.targets.front();
    return std::nullopt;
  }

  // Follows first branches until the path succeeds or dies.
  Outcome advance(State state, std::uint32_t goal) {
    while (true) {
      ++work_;
      const Step& step = steps_[state.step];
      if (step.type == Step::Type::end && step.value == goal) {
        return {state.token, nowhere, goal == Step::none ? 0 : state.slots};
      }
      if (step.type == Step::Type::choice || step.type == Step::Type::longest) {
        if (const auto known = choose(step, state, goal)) {
          return *known;
        }
      } else if (take(step, state)) {
        ++state.step;
      } else {
        return {};
      }
    }
  }

  // Within a cycle, what is open to a path depends on the way that it came. But as long as paths
  // differ in nothing else, whatever a failed choice could not reach has been or will be tried.
  void remember(const Frame& frame, std::uint32_t goal) {
    const bool ends_attempt = frame.best && goal == Step::none && !has_longest_;
    if (!ends_attempt && work_ - frame.work_before > worth_keeping &&
        (frame.episode == 0 || (is_plain_search_ && !frame.best))) {
      memory_.add(key_of(frame.state, goal, frame.episode), frame.best,
                  frame.episode == 0 && frame.state.slots == 0 && frame.best.slots == 0);
    }
  }

  // The first way to the `end` of the step `goal`.
  Outcome search(const State& start, std::uint32_t goal) {
    const std::size_t floor = frames_.size();
    Outcome outcome = advance(start, goal);
    while (frames_.size() > floor && !facts_.has_run_out) {
      Frame& frame = frames_.back();
      const Step& step = steps_[frame.state.step];
      if (step.type == Step::Type::keep) {
        outcome.kept = facts_.next_significant(frame.state.token, tokens_.count);
        frames_.pop_back();
        continue;
      }
      if (outcome && (!frame.best || outcome.token > frame.best.token)) {
        frame.best = outcome;
      }
      if (++frame.branch < step.targets.size() && (!outcome || step.type == Step::Type::longest)) {
        State next = frame.state;
        next.step = step.targets[frame.branch];
        outcome = advance(next, goal);
      } else {
        remember(frame, goal);
        outcome = frame.best;
        frames_.pop_back();
      }
    }
    frames_.resize(floor);
    return facts_.has_run_out ? Outcome() : outcome;
  }

  const Job* job_;
  const Compiled* pattern_;
  std::span<const Step> steps_;
  TokenView tokens_;
  TokenFacts facts_;
  Slots slots_;
  bool has_longest_, is_plain_search_;
  Memory memory_;
  std::vector<Frame> frames_;
  std::vector<Link> links_{1};
  ByteMatcher::Room byte_room_;
  std::uint64_t work_ = 0;
};

}  // namespace

Found backtrack(const Job& job, std::span<const Offset> starts) {
  return Backtracker(job).scan(starts);
}

}  // namespace lockstep::scan
// NOLINTEND(misc-no-recursion)
