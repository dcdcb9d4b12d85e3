// What the engines are asked to scan, and what they answer.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "workloads/scan/compiled.hpp"

namespace lockstep::scan {

// Where a scan stands: every start before `offset` is decided, and no match crosses it.
struct Cursor {
  Offset offset = 0;
  std::uint64_t commas = 0;  // before it, if the pattern has fields
  bool is_over = false;      // by \G
};

struct Found {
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
// A range starts with the last one's undecided match and is twice as long, so the time stays
// linear.
template <class Match>
Offset in_ranges(const Job& job, Offset step, const Match& match) {
  const Offset count = job.tokens.count;
  const Offset from = job.from.offset - std::min(job.from.offset, job.origin);
  Progress progress{};
  for (Offset end = 0; end < count;) {
    const Offset first = progress.resume;
    end = std::min(count, end + std::max(step, end - first));
    progress = match(TokenRange{first, end, from, job.is_open || end < count});
  }
  return job.resume_at(progress.resume, progress.resume_offset);
}

}  // namespace lockstep::scan
