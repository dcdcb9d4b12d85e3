// Matching in linear time, in order of preference. A *position* is an atom of the pattern, with
// counts written out. A pass from the last token back finds the positions that are *live* at each:
// those from which the pattern can still be finished. A pass forwards then takes the most preferred
// live position at every step, and so never backtracks.
#pragma once

#include "gpu/scan/token_tests.hpp"

namespace lockstep::scan {

// Position 0 is the pattern's end, and the state between matches. Since it is always live, a
// token's stored set uses that bit to say that the token is whitespace.
using Position = std::uint32_t;
inline constexpr unsigned max_position_words = 64;

// A set of positions is `words` words, and so is each row of the tables of sets.
struct Automaton {
  // A test that a token of some kind may pass, and the row of `tested` that it then takes.
  struct Candidate {
    std::uint32_t test, row;
  };

  unsigned words, positions;
  bool has_lookahead;  // an anchor may stand after the last atom
  Tests tests;
  const std::uint32_t* sure;     // by kind: the positions that need no test
  const std::uint8_t* doubtful;  // by kind and first byte: whether the token may pass a candidate
  const std::uint32_t* first_candidates;  // by kind, and one more
  const Candidate* candidates;
  const std::uint32_t* tested;
  const std::uint32_t* skipping;       // they let whitespace go by
  const std::uint32_t* ending;         // the match ends before their token
  const std::uint32_t* starting;       // they can take a match's first token
  const std::uint32_t* chained;        // they can be followed by the next position
  const std::uint32_t* looping;        // they can follow themselves
  const std::uint32_t* joined;         // they can follow some other position; 0 is left out
  const std::uint32_t* preceding;      // by position: those others
  const std::uint32_t* first_follows;  // by position
  const Position* follows;             // in order of preference; those of 0 start a match
};

// The steps of both passes. Sets of one or two words have just `MaxWords`, and stay in registers.
template <unsigned MaxWords>
struct Stepper {
  using Set = std::array<std::uint32_t, MaxWords>;

  struct Step {
    Position state;
    bool begins, ends;  // a match, with this token
  };

  [[nodiscard]] LOCKSTEP_INLINE unsigned words() const {
    return MaxWords <= 2 ? MaxWords : automaton.words;
  }
  static LOCKSTEP_INLINE bool has(const std::uint32_t* set, Position position) {
    return (set[MaxWords == 1 ? 0 : position / 32] >> position % 32 & 1) != 0;
  }
  LOCKSTEP_INLINE void copy(const std::uint32_t* from, std::uint32_t* to) const {
    for (unsigned word = 0; word < words(); ++word) {
      to[word] = from[word];
    }
  }
  LOCKSTEP_INLINE void unite(const std::uint32_t* from, std::uint32_t* to) const {
    for (unsigned word = 0; word < words(); ++word) {
      to[word] |= from[word];
    }
  }
  // Unites the rows that the set, less any outside `only`, names.
  LOCKSTEP_INLINE void unite_rows(const std::uint32_t* rows, const Set& set,
                                  const std::uint32_t* only, Set& to) const {
    for (unsigned word = 0; word < words(); ++word) {
      for (std::uint32_t bits = set[word] & (only == nullptr ? ~0U : only[word]); bits != 0;
           bits &= bits - 1) {
        unite(rows + (word * 32 + lowest_bit(bits)) * words(), to.data());
      }
    }
  }
  LOCKSTEP_INLINE void fill(Set& set, std::uint32_t bits) const {
    for (unsigned word = 0; word < words(); ++word) {
      set[word] = bits;
    }
  }
  [[nodiscard]] LOCKSTEP_INLINE Set filled(std::uint32_t bits) const {
    Set set;
    fill(set, bits);
    return set;
  }
  [[nodiscard]] LOCKSTEP_INLINE Set only(Position position) const {
    Set set;
    for (unsigned word = 0; word < words(); ++word) {
      set[word] = word == position / 32 ? 1U << position % 32 : 0;
    }
    return set;
  }
  // What is live after the last token. If more may come, anything might be.
  [[nodiscard]] LOCKSTEP_INLINE Set live_at_end(bool is_open) const {
    Set set = is_open ? filled(~0U) : only(0);
    set[words() - 1] &= ~0U >> (words() * 32 - automaton.positions);
    return set;
  }

  // The positions that a token of this kind is sure to pass.
  [[nodiscard]] LOCKSTEP_INLINE const std::uint32_t* sure_of(Kind kind) const {
    return automaton.sure + static_cast<unsigned>(kind) * words();
  }
  // Whether it may pass more.
  [[nodiscard]] LOCKSTEP_INLINE bool is_doubtful(const TokenView& tokens, Offset token) const {
    return automaton.doubtful != nullptr &&
           automaton.doubtful[static_cast<unsigned>(tokens.kinds[token]) * 256 +
                              tokens.text.bytes[tokens.starts[token]]] != 0;
  }

  LOCKSTEP_INLINE void add_tested(const TokenView& tokens, Offset token, std::uint32_t* to) const {
    const auto kind = static_cast<unsigned>(tokens.kinds[token]);
    const auto repeats_earlier = [&](const Test& test) {
      Offset earlier = token;
      for (unsigned distance = 0; distance < test.value; ++distance) {
        earlier = tokens.gap_before(earlier);
        if (earlier-- == 0) {
          return false;
        }
      }
      return is_same(test.group, tokens.bytes_of(earlier, earlier + 1),
                     tokens.bytes_of(token, token + 1));
    };
    for (unsigned index = automaton.first_candidates[kind];
         index < automaton.first_candidates[kind + 1]; ++index) {
      const Automaton::Candidate candidate = automaton.candidates[index];
      if (automaton.tests.pass(candidate.test, tokens, token, repeats_earlier)) {
        unite(automaton.tested + candidate.row * words(), to);
      }
    }
  }

  // From what is live after a token to what is live at it. This distributes over union, so
  // `live` may be a part of the whole set, and lack position 0.
  template <bool IsWhole = false>
  LOCKSTEP_INLINE void step_back(Set& live, const std::uint32_t* passed) const {
    Set before;
    fill(before, 0);
    unite_rows(automaton.preceding, live, automaton.joined, before);
    const std::uint32_t is_whitespace = 0 - (passed[0] & 1);
    const std::uint32_t can_end = IsWhole ? ~0U : 0 - (live[0] & 1);
    for (unsigned word = 0; word < words(); ++word) {
      // All that does not depend on `live` comes first, since each token waits for the last.
      const std::uint32_t own = passed[word];
      const std::uint32_t kept = (own & automaton.looping[word]) |
                                 (is_whitespace & automaton.skipping[word]) | (word == 0 ? 1 : 0);
      const std::uint32_t added = own & (before[word] | (can_end & automaton.preceding[word]));
      const std::uint32_t above = word + 1 < words() ? live[word + 1] << 31 : 0;
      live[word] = ((live[word] >> 1 | above) & (own & automaton.chained[word])) |
                   (live[word] & kept) | added;
    }
  }

  // Likewise, and puts what is live in the place of what was passed.
  LOCKSTEP_INLINE void step_back_in_place(Set& live, std::uint32_t* set) const {
    const std::uint32_t is_whitespace = set[0] & 1;
    step_back<true>(live, set);
    copy(live.data(), set);
    set[0] = (live[0] & ~1U) | is_whitespace;
  }

  [[nodiscard]] LOCKSTEP_INLINE bool may_begin(const std::uint32_t* live) const {
    std::uint32_t found = 0;
    for (unsigned word = 0; word < words(); ++word) {
      found |= live[word] & automaton.starting[word];
    }
    return (found & ((live[0] & 1) - 1)) != 0;
  }

  // `state` is live at this token. `next` is what is live at the one after.
  [[nodiscard]] LOCKSTEP_INLINE Step step(Position state, const std::uint32_t* live,
                                          const std::uint32_t* next) const {
    const bool begins = state == 0;
    if (begins) {
      state = may_begin(live) ? choose(0, live) : 0;
      if (state == 0) {
        return {};
      }
    } else if ((live[0] & 1) != 0 && has(automaton.skipping, state)) {
      return {state, false, false};
    }
    state = choose(state, next);
    return {state, begins, state == 0};
  }

  Automaton automaton;

 private:
  [[nodiscard]] LOCKSTEP_INLINE Position choose(Position after, const std::uint32_t* live) const {
    const Position* next = automaton.follows + automaton.first_follows[after];
    while (*next != 0 && !has(live, *next)) {
      ++next;
    }
    return has(automaton.ending, *next) ? 0 : *next;
  }
};

// Tokens [first, end) to match, of which those before the byte `from` are only context.
struct TokenRange {
  Offset first, end;
  Offset from;
  bool is_open;  // more tokens may follow
};

// What a range gave. Starts before the token `resume` are decided, and no match crosses it.
struct Progress {
  Offset matches;
  Offset resume;
  Offset resume_offset;
};

// Whether the range's last match may yet change: it was still going, or it looked past the end.
LOCKSTEP_INLINE bool is_undecided(const Automaton& automaton, const TokenView& tokens,
                                  const TokenRange& range, Position last_state, Offset match_end) {
  return last_state != 0 ||
         (range.is_open && automaton.has_lookahead && match_end >= tokens.gap_before(range.end));
}

}  // namespace lockstep::scan
