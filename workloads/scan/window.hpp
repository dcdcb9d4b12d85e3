// What the engines are asked to scan, and what they answer.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "workloads/scan/compiled.hpp"

namespace lockstep::scan {

// How far the path that an undecided attempt prefers has been followed, by an automaton.
struct Trail {
  Offset offset;   // of a token
  Position state;  // before it
};

// Where a scan stands: every start before `offset` is decided, and no match crosses it.
struct Cursor {
  Offset offset = 0;
  std::uint64_t commas = 0;  // before it, if the pattern has fields
  bool is_over = false;      // by \G
  bool is_waiting = false;   // for a Close that the input at hand lacks
  Offset read_to = 0;        // by the last call of advance(), which left the rest undecided
  std::optional<Trail> trail{};
};

struct Found {
  void add(Found later) {
    if (spans.capacity() == 0) {
      spans = std::move(later.spans);
    } else {
      spans.insert(spans.end(), later.spans.begin(), later.spans.end());
    }
    next = later.next;
  }

  std::vector<Span> spans;
  Cursor next;
};

// The part of an input that is at hand. Cursors and spans count from the start of the whole.
struct Input {
  [[nodiscard]] Offset end() const { return origin + bytes.size(); }

  ByteView bytes;
  Offset origin = 0;  // a multiple of Spectrum::onset_bytes
  bool is_last = true;
  std::vector<Offset> guard_ends{};  // by guard: 1 more than where its text last starts, or 0
  // Those from the cursor on that nothing at hand closes. They are sought once a scan is stuck.
  std::optional<std::vector<Offset>> unclosed_opens{};
};

// Some lines of an input, with the bytes around them that their tokens' tests read.
struct Window {
  ByteView bytes;
  Offset origin;      // of `bytes` in the input; a multiple of Spectrum::onset_bytes
  Offset begin, end;  // safe cuts, in `bytes`
  bool is_open;       // more follows
};

// Tokens, and how to match them.
struct Job {
  // The first that is not just context.
  [[nodiscard]] Offset first_token() const {
    return std::lower_bound(tokens.starts, tokens.starts + tokens.count, from.offset - origin) -
           tokens.starts;
  }
  // Where to go on, if starts are decided up to this token.
  [[nodiscard]] Offset resume_at(Offset token, Offset token_start) const {
    return token == tokens.count ? to : origin + token_start;
  }

  const Compiled* pattern;
  const Input* input;
  TokenView tokens;  // without their readings
  Offset origin;     // of their text in the input
  Cursor from;       // tokens before it are only context
  Offset to;
  bool is_open;
};

// Where a job's spectral readings lie; `first` and `end` are its first and last token boundaries.
inline Spectrum spectrum_of(const Job& job, Offset first, Offset end) {
  return {.text = job.tokens.text,
          .origin = job.origin,
          .hop = Spectrum::hop_for(job.input->end()),
          .first = first - first % Spectrum::onset_bytes,
          .end = end};
}

// Has match(range) give the Progress of ranges of about `step` tokens, and returns where to go on.
// A range starts with the last one's undecided match and is four times as long, so the time stays
// linear.
template <class Match>
Offset in_ranges(const Job& job, Offset step, const Match& match) {
  const Offset count = job.tokens.count;
  const Offset from = job.from.offset - std::min(job.from.offset, job.origin);
  Progress progress{};
  for (Offset end = 0; end < count;) {
    const Offset first = progress.resume;
    end = std::min(count, end + std::max(step, 3 * (end - first)));
    progress = match(TokenRange{first, end, from, job.is_open || end < count});
  }
  return job.resume_at(progress.resume, progress.resume_offset);
}

}  // namespace lockstep::scan
