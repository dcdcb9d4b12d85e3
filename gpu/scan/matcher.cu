// The automaton's two passes, each as a scan of tiles of tokens.
#include "gpu/runtime/prefix_sum.cuh"
#include "gpu/runtime/search.cuh"
#include "gpu/scan/classify.cuh"
#include "gpu/scan/kernels.hpp"
#include "gpu/scan/machine_scan.cuh"

namespace lockstep::scan {
namespace {

// Its tiles count from the last.
template <unsigned MaxWords>
struct Backward : Tiles<MaxWords> {
  using Base = Tiles<MaxWords>;
  using Base::stepper;
  using State = typename Stepper<MaxWords>::Set;

  [[nodiscard]] LOCKSTEP_INLINE unsigned stride() const { return stepper.words(); }
  [[nodiscard]] __device__ State initial() const { return stepper.live_at_end(Base::is_open); }
  [[nodiscard]] __device__ State unit(Position position) const { return stepper.only(position); }
  [[nodiscard]] __device__ State load(const std::uint32_t* from) const {
    State live;
    stepper.copy(from, live.data());
    return live;
  }
  __device__ void store(const State& live, std::uint32_t* to) const {
    stepper.copy(live.data(), to);
  }
  [[nodiscard]] __device__ State apply(const std::uint32_t* table, const State& live) const {
    State before = stepper.filled(0);
    stepper.unite_rows(table, live, nullptr, before);
    return before;
  }

  static __device__ Position nth_slowest(Offset /*tile*/, unsigned rank) { return rank; }

  // Any position but 0 mostly dies within a few tokens.
  __device__ bool forgets(Offset from_last, State& live) const {
    const Offset tile = Base::tiles - 1 - from_last;
    const unsigned length = Base::length(tile);
    const unsigned few = max(group_tokens / 4, 2 * Base::positions());
    for (const unsigned tokens : {min(length, few), length}) {
      live = stepper.live_at_end(true);
      live[0] &= ~1U;
      if (!survives(tile, tokens, live)) {
        live = unit(0);
        return survives(tile, tokens, live);
      }
    }
    return false;
  }

  [[nodiscard]] __device__ State fill_row(Offset from_last, Position position) const {
    const Offset tile = Base::tiles - 1 - from_last;
    State live = unit(position);
    survives(tile, Base::length(tile), live);
    return live;
  }

  __device__ void finish(Offset from_last, State live) const {
    const Offset tile = Base::tiles - 1 - from_last;
    std::uint32_t* const own = Base::set(tile, 0);
    unsigned token = Base::length(tile);
    // A store would make the next token's loads wait, those of the automaton too.
    constexpr unsigned batch = 8;
    while (MaxWords <= 2 && token >= batch) {
      token -= batch;
      std::array<State, batch> held;
#pragma unroll
      for (unsigned index = batch; index-- > 0;) {
        held[index] = load(own + (token + index) * Base::token_step());
        stepper.step_back_in_place(live, held[index].data());
      }
#pragma unroll
      for (unsigned index = 0; index < batch; ++index) {
        store(held[index], own + (token + index) * Base::token_step());
      }
    }
    while (token-- > 0) {
      stepper.step_back_in_place(live, own + token * Base::token_step());
    }
  }

 private:
  // Steps back over a tile's first tokens, and says whether anything is still live.
  __device__ bool survives(Offset tile, unsigned tokens, State& live) const {
    const std::uint32_t* const own = Base::set(tile, 0);
    std::uint32_t any = 1;
    while (tokens-- > 0 && any != 0) {
      stepper.step_back(live, own + tokens * Base::token_step());
      any = 0;
      for (unsigned word = 0; word < stride(); ++word) {
        any |= live[word];
      }
    }
    return any != 0;
  }
};

template <unsigned MaxWords>
struct Forward : Tiles<MaxWords> {
  using Base = Tiles<MaxWords>;
  using Base::stepper;
  using State = Position;
  static constexpr Position like_0 = UINT32_MAX;  // in a table: it ends where position 0 does

  static LOCKSTEP_INLINE unsigned stride() { return 1; }
  static __device__ Position initial() { return 0; }
  static __device__ Position unit(Position position) { return position; }
  static __device__ Position load(const std::uint32_t* from) { return *from; }
  static __device__ void store(Position state, std::uint32_t* to) { *to = state; }
  static __device__ Position apply(const std::uint32_t* table, Position state) {
    return table[state] == like_0 ? table[0] : table[state];
  }

  // Only position 0 and those that are live at the tile's first token take any steps.
  [[nodiscard]] __device__ Position nth_slowest(Offset tile, unsigned rank) const {
    const std::uint32_t* live = Base::set(tile, 0);
    for (std::uint32_t flip = 0;; flip = ~0U) {
      for (unsigned word = 0; word < stepper.words(); ++word) {
        std::uint32_t bits = (live[word] | (word == 0 ? 1 : 0)) ^ flip;
        if (const unsigned members = __popc(bits); rank >= members) {
          rank -= members;
          continue;
        }
        for (; rank > 0; --rank) {
          bits &= bits - 1;
        }
        return word * 32 + lowest_bit(bits);
      }
    }
  }

  // Where matches are few, one of the last tokens has nothing live but 0.
  __device__ bool forgets(Offset tile, Position& state) const {
    const unsigned length = Base::length(tile);
    for (unsigned token = length; token-- > 0;) {
      const std::uint32_t* live = Base::set(tile, token);
      std::uint32_t any = live[0] & ~1U;
      for (unsigned word = 1; word < stepper.words(); ++word) {
        any |= live[word];
      }
      if (any == 0) {
        for (state = 0; token < length; ++token) {
          state = step(state, tile, token).state;
        }
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] __device__ Position fill_row(Offset tile, Position position) const {
    if (position != 0 && !stepper.has(Base::set(tile, 0), position)) {
      return like_0;
    }
    Position from_0 = 0;
    Position state = position;
    for (unsigned token = 0; token < Base::length(tile); ++token) {
      from_0 = step(from_0, tile, token).state;
      if (position != 0) {
        state = step(state, tile, token).state;
        if (state == from_0) {
          return like_0;
        }
      }
    }
    return position == 0 ? from_0 : state;
  }

  __device__ void finish(Offset tile, Position state) const {
    const unsigned length = Base::length(tile);
    for (unsigned first = 0; first < length; first += group_tokens) {
      Events::Group group{};
      for (unsigned bit = 0; bit < min(group_tokens, length - first); ++bit) {
        const auto taken = step(state, tile, first + bit);
        group.begins |= std::uint64_t{taken.begins} << bit;
        group.ends |= std::uint64_t{taken.ends} << bit;
        state = taken.state;
      }
      groups[(tile * Base::tile_tokens() + first) / group_tokens] = group;
    }
    if (tile + 1 == Base::tiles) {
      *last_state = state;
    }
  }

  [[nodiscard]] __device__ auto step(Position state, Offset tile, unsigned token) const {
    const std::uint32_t* live = Base::set(tile, 0) + token * Base::token_step();
    return stepper.step(
        state, live,
        token + 1 < Base::tile_tokens() ? live + Base::token_step() : Base::set(tile + 1, 0));
  }

  Events::Group* groups;
  Position* last_state;
};

struct CountBegins {
  [[nodiscard]] __device__ Offset value(Offset group) const {
    return __popcll(events.groups[group].begins);
  }
  __device__ void store(Offset group, Offset rank) const { events.ranks[group] = rank; }
  Events events;
};

struct Settle {
  __device__ void operator()(Offset /*only*/) const {
    Progress progress{events.ranks[events.count], range.end, 0};
    if (progress.matches > 0 && range.is_open &&
        is_undecided(automaton, tokens, range, *last_state, last_end())) {
      const Offset group = gpu::first_not_before(Offset{0}, events.count, [&](Offset index) {
        return events.ranks[index + 1] < progress.matches;
      });
      progress.resume = token_of(group, events.groups[group].begins);
      --progress.matches;
    }
    progress.resume_offset = tokens.starts[progress.resume];
    *events.progress = progress;
  }

  // That of the highest bit.
  [[nodiscard]] __device__ Offset token_of(Offset group, std::uint64_t bits) const {
    return range.first + group * group_tokens + highest_bit(bits);
  }

  // Or 0, if that is before the last significant token.
  [[nodiscard]] __device__ Offset last_end() const {
    const Offset gap = tokens.gap_before(range.end);
    for (Offset group = events.count; group-- > 0;) {
      if (events.groups[group].ends != 0) {
        return token_of(group, events.groups[group].ends) + 1;
      }
      if (range.first + group * group_tokens < gap) {
        break;
      }
    }
    return 0;
  }

  Automaton automaton;
  TokenView tokens;
  TokenRange range;
  Events events;
  Position* last_state;
};

template <unsigned MaxWords>
void find_events(gpu::Stream& stream, gpu::Workspace& workspace, const Settle& job) {
  gpu::Scratch scratch(workspace);
  Tiles<MaxWords> all(job.automaton, job.range);
  all.sets = scratch.take<std::uint32_t>(all.set_words()).data();
  classify(stream, Classify<MaxWords>{all, job.tokens, job.range});
  {
    const gpu::Phase phase(stream, "backward");
    machine_scan::run(stream, workspace, Backward<MaxWords>{all});
  }
  const gpu::Phase phase(stream, "forward");
  machine_scan::run(stream, workspace, Forward<MaxWords>{all, job.events.groups, job.last_state});
}

Events match(gpu::Stream& stream, gpu::Workspace& workspace, gpu::Scratch& scratch,
             const Automaton& automaton, const TokenView& tokens, const TokenRange& range) {
  const auto groups = divide_up<Offset>(range.end - range.first, group_tokens);
  const Events events{groups, scratch.take<Events::Group>(groups).data(),
                      scratch.take<Offset>(groups + 1).data(), scratch.take<Progress>(1).data()};
  Position* last_state = scratch.take<Position>(1).data();
  const Settle job{automaton, tokens, range, events, last_state};
  constexpr std::array by_words{find_events<1>, find_events<2>, find_events<max_position_words>};
  by_words.at(std::min(automaton.words, 3U) - 1)(stream, workspace, job);
  const gpu::Phase phase(stream, "select");
  gpu::prefix_sum(stream, workspace, groups, CountBegins{events});
  gpu::for_each(stream, 1, job);
  return events;
}

// A thread takes eight tokens, so that neighbours write neighbouring spans.
struct WriteSpans {
  static constexpr unsigned tokens = 8;

  __device__ void operator()(Offset index) const {
    const Offset first = index * tokens;
    const Events::Group group = events.groups[first / group_tokens];
    const unsigned shift = first % group_tokens;
    if (((group.begins | group.ends) >> shift) % (1U << tokens) == 0) {
      return;
    }
    Offset begun = events.ranks[first / group_tokens] +
                   __popcll(group.begins & ((std::uint64_t{1} << shift) - 1));
    for (unsigned token = 0; token < tokens; ++token) {
      if ((group.begins >> (shift + token) & 1) != 0 && ++begun <= spans.size()) {
        spans[begun - 1].start = origin + starts[first + token];
      }
      if ((group.ends >> (shift + token) & 1) != 0 && begun <= spans.size()) {
        spans[begun - 1].end = origin + starts[first + token + 1];
      }
    }
  }
  Events events;
  const Offset* starts;
  Offset origin;
  std::span<Span> spans;
};

void write_spans(gpu::Stream& stream, const Events& events, const Offset* starts, Offset origin,
                 std::span<Span> spans) {
  const gpu::Phase phase(stream, "select");
  gpu::for_each(stream, events.count * group_tokens / WriteSpans::tokens,
                WriteSpans{events, starts, origin, spans});
}

}  // namespace
}  // namespace lockstep::scan

LOCKSTEP_EXPORT_KERNELS(lockstep::scan::MatchKernels, lockstep::scan::match,
                        lockstep::scan::write_spans)
