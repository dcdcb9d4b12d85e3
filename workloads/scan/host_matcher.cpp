#include "workloads/scan/backtracker.hpp"
#include "workloads/scan/host_engine.hpp"

namespace lockstep::scan::on_host {
namespace {

// Short, since what comes before the first possible start in a range needs no passes.
constexpr Offset range_tokens = 1 << 8;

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
    std::uint32_t* sets = sets_.take((range.end - range.first + 1) * stepper.words()).data();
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

void Engine::add_readings(Job& job) {
  TokenView& tokens = job.tokens;
  const Wanted& wanted = job.pattern->wanted;
  if (wanted.magnitudes) {
    Ranks* const ranks = ranks_.take(divide_up<Offset>(tokens.count, Ranks::tokens)).data();
    std::int64_t* const magnitudes = magnitudes_.take(tokens.count).data();
    readers_.magnitudes(tokens, ranks, magnitudes);
    tokens.ranks = ranks;
    tokens.magnitudes = magnitudes;
  }
  if (wanted.is_spectral()) {
    spectral_arrays_.clear();
    tokens.spectrum = spectrum_of(job, tokens.starts[0], tokens.starts[tokens.count]);
    tokens.spectrum.allocate(wanted, [&]<class T>(T /*type*/, Offset count) {
      const auto array = std::make_shared<std::vector<T>>(count);
      spectral_arrays_.push_back(array);
      return array->data();
    });
    tokens.spectrum.weights = wanted.texture ? &host_texture_weights() : nullptr;
    readers_.spectrum(tokens.spectrum);
  }
}

std::span<const Offset> Engine::likely_starts(const Job& job) {
  const TokenView& tokens = job.tokens;
  const TokenRange range{job.first_token(), tokens.count, 0, job.is_open};
  Offset* const starts = likely_starts_.take(range.end - range.first + 1).data();
  Offset count = 0;
  const auto keep_if = [&](const auto& is_likely) {
    for (Offset token = range.first; token < range.end; ++token) {
      starts[count] = token;
      count += is_likely(token) ? 1 : 0;
    }
  };
  if (const auto& sketch = job.pattern->sketch) {
    const Stepper<1> stepper{sketch->on_host()};
    std::uint32_t* const sets = sets_.take(range.end - range.first + 1).data();
    classify(stepper, tokens, range, sets);
    find_live(stepper, range, sets);
    keep_if([&](Offset token) { return stepper.may_begin(sets + (token - range.first)); });
  } else {
    keep_if([&](Offset token) { return !tokens.is_whitespace(token); });
  }
  return {starts, count};
}

// The last tokens may be taken in ways that those to come will rule out, so the trail stops short.
std::optional<Trail> Engine::follow(Job job, const Automaton& automaton, Position state) {
  constexpr Offset doubtful_tokens = 128;
  add_readings(job);
  const TokenRange range{job.first_token(), job.tokens.count, 0, true};
  const auto walk_path = [&]<unsigned MaxWords>(Stepper<MaxWords> stepper) -> std::optional<Trail> {
    std::uint32_t* sets = sets_.take((range.end - range.first + 1) * stepper.words()).data();
    classify(stepper, job.tokens, range, sets);
    find_live(stepper, range, sets);
    if (state != 0 && !stepper.has(sets, state)) {
      return std::nullopt;
    }
    Trail trail{job.from.offset, state};
    for (Offset token = range.first; token < range.end; ++token, sets += stepper.words()) {
      if (token + doubtful_tokens == range.end) {
        trail = {job.origin + job.tokens.starts[token], state};
      }
      state = stepper.step(state, sets, sets + stepper.words()).state;
      if (state == 0) {
        return std::nullopt;
      }
    }
    return trail;
  };
  return automaton.words == 1 ? walk_path(Stepper<1>{automaton})
                              : walk_path(Stepper<max_position_words>{automaton});
}

Found Engine::match(Job job) {
  add_readings(job);
  const auto& automaton = job.pattern->automaton;
  if (!automaton) {
    return backtrack(job, likely_starts(job));
  }
  const Automaton own = automaton->on_host();
  return own.words == 1 ? run_automaton<1>(job, own) : run_automaton<max_position_words>(job, own);
}

}  // namespace lockstep::scan::on_host
