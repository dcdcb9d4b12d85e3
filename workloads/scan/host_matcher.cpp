#include "workloads/scan/backtracker.hpp"
#include "workloads/scan/host_engine.hpp"

namespace lockstep::scan::on_host {
namespace {

// Short, since what comes before the first possible start in a range needs no passes.
constexpr Offset range_tokens = 1 << 8;

// Gives a job's tokens their readings, and holds those.
class Readings {
 public:
  explicit Readings(Job& job) {
    TokenView& tokens = job.tokens;
    const Wanted& wanted = job.pattern->wanted;
    for (Offset token = 0; wanted.magnitudes && token < tokens.count; ++token) {
      ranks_.push_back(magnitudes_.size());
      if (!tokens.is_whitespace(token)) {
        magnitudes_.push_back(tokens.magnitude(token));
      }
    }
    tokens.ranks = ranks_.data();
    tokens.magnitudes = magnitudes_.data();
    if (wanted.is_spectral()) {
      tokens.spectrum = spectrum_of(job, tokens.starts[0], tokens.starts[tokens.count]);
      tokens.spectrum.allocate(wanted, [&]<class T>(T /*type*/, Offset count) {
        const auto array = std::make_shared<std::vector<T>>(count);
        arrays_.push_back(array);
        return array->data();
      });
      tokens.spectrum.weights = wanted.texture ? &host_texture_weights() : nullptr;
      for_each_reading(tokens.spectrum, [](Offset count, const auto& read) {
        for (Offset item = 0; item < count; ++item) {
          read(item);
        }
      });
    }
  }

 private:
  std::vector<Offset> ranks_;
  std::vector<std::int64_t> magnitudes_;
  std::vector<std::shared_ptr<void>> arrays_;
};

// The tokens that need tests are noted first, which spares a branch that cannot be foreseen.
template <unsigned MaxWords>
void classify(const Stepper<MaxWords> stepper, const TokenView tokens, const TokenRange& range,
              std::uint32_t* sets) {
  for (Offset first = range.first; first < range.end; first += 64) {
    std::uint32_t* own = sets + (first - range.first) * stepper.words();
    std::uint64_t doubtful = 0;
    for (Offset index = std::min<Offset>(64, range.end - first); index-- > 0;) {
      stepper.copy(stepper.sure_of(tokens.kinds[first + index]), own + index * stepper.words());
      doubtful = 2 * doubtful + stepper.is_doubtful(tokens, first + index);
    }
    for (; doubtful != 0; doubtful &= doubtful - 1) {
      const int index = std::countr_zero(doubtful);
      stepper.add_tested(tokens, first + index, own + index * stepper.words());
    }
  }
}

template <unsigned MaxWords>
void find_live(const Stepper<MaxWords> stepper, const TokenRange& range,
               std::uint32_t* __restrict sets) {
  auto live = stepper.live_at_end(range.is_open);
  std::uint32_t* set = sets + (range.end - range.first) * stepper.words();
  stepper.copy(live.data(), set);
  while (set != sets) {
    set -= stepper.words();
    stepper.step_back_in_place(live, set);
  }
}

}  // namespace

template <unsigned MaxWords>
Found Engine::run_automaton(const Job& job, const Automaton& automaton) {
  const Stepper<MaxWords> stepper{automaton};
  const TokenView& tokens = job.tokens;
  Found found;
  found.next.offset = in_ranges(job, range_tokens, [&](TokenRange range) {
    range.first =
        std::lower_bound(tokens.starts + range.first, tokens.starts + range.end, range.from) -
        tokens.starts;
    std::uint32_t* sets = sets_.take((range.end - range.first + 1) * stepper.words());
    classify(stepper, tokens, range, sets);
    for (; range.first < range.end && !stepper.may_begin(sets); ++range.first) {
      sets += stepper.words();
    }
    find_live(stepper, range, sets);
    Position state = 0;
    Offset first = range.end;  // the tokens of the last match
    Offset end = 0;
    for (Offset token = range.first; token < range.end; ++token, sets += stepper.words()) {
      for (; state == 0 && token + 1 < range.end && !stepper.may_begin(sets); ++token) {
        sets += stepper.words();
      }
      const auto step = stepper.step(state, sets, sets + stepper.words());
      state = step.state;
      first = step.begins ? token : first;
      if (step.ends) {
        end = token + 1;
        found.spans.push_back({job.origin + tokens.starts[first], job.origin + tokens.starts[end]});
      }
    }
    if (first == range.end || !is_undecided(stepper.automaton, tokens, range, state, end)) {
      first = range.end;
    } else if (state == 0) {
      found.spans.pop_back();
    }
    return Progress{0, first, tokens.starts[first]};
  });
  return found;
}

Found Engine::match(Job job) {
  const Readings readings(job);
  const auto& automaton = job.pattern->automaton;
  if (!automaton) {
    return backtrack(job);
  }
  const Automaton own = automaton->on_host();
  return own.words == 1 ? run_automaton<1>(job, own) : run_automaton<max_position_words>(job, own);
}

}  // namespace lockstep::scan::on_host
