// Runs of bytes. Many failing rules may scan the same long run, so a tree lets them leap over it.
#pragma once

#include <algorithm>

#include "gpu/scan/tables.hpp"

namespace lockstep::scan {

inline constexpr unsigned block_bytes = 32;

// A Leaper has RunTree's leap(), and may stay where it is. This one always does.
struct NoLeaps {
  static LOCKSTEP_INLINE Offset leap(ByteSets /*one*/, Offset block, bool /*is_forward*/) {
    return block;
  }
};

// Whether a backslash hides this byte from the search for a closing quote.
template <class Source, class Index>
LOCKSTEP_INLINE bool is_hidden(const Source& text, Index at) {
  at -= text[at] == '\n' && text[at - 1] == '\r' ? 1 : 0;
  return text[at - 1] == '\\' && (at - text.run_start(set::backslash, at)) % 2 == 1;
}

// For a byte that is not a digit, after the first unit of a Duration.
template <class Source, class Index>
LOCKSTEP_INLINE bool goes_on_with_duration(const Source& text, Index at) {
  const unsigned byte = text[at];
  const unsigned before = text[at - 1];
  if (!text.is(set::digit, at - 1)) {
    return byte == 's' && (before == 'n' || before == 'u' || before == 'm');
  }
  if (byte == '.' && text.is(set::digit, at + 1)) {
    return text[text.run_start(set::digit, at) - 1] != '.';
  }
  return byte == 's' || byte == 'm' || byte == 'h' || byte == 'd' || byte == 'w' || byte == 'y' ||
         ((byte == 'n' || byte == 'u') && text[at + 1] == 's');
}

// For one set, and a byte of the text.
template <class Source, class Index>
LOCKSTEP_INLINE bool is_in(ByteSets one, const Source& text, Index at) {
  if (text.is(one, at)) {
    return true;
  }
  switch (one) {
    case set::word:
      return text[at] >= 0x80 && text.is_letter(text.wide_around(at));
    case set::double_quoted:
    case set::single_quoted:
      return is_hidden(text, at);
    case set::duration:
      return goes_on_with_duration(text, at);
    case set::grouped:
      return text[at] == '_' && text.is(set::digit, at + 1) && text.is(set::digit, at + 2) &&
             text.is(set::digit, at + 3) && !text.is(set::digit, at + 4);
    default:
      return false;
  }
}

template <class Leaper>
struct Runs : Text {
  [[nodiscard]] LOCKSTEP_INLINE Offset run_end(ByteSets one, Offset at) const {
    const Offset near = std::min<Offset>(size, at + block_bytes);
    at = run_end_before(near, one, at);
    return at == near ? long_run_end(*this, one, at) : at;
  }

  // The start of the run that ends before `end`, for a set that needs no context.
  [[nodiscard]] LOCKSTEP_INLINE Offset run_start(ByteSets one, Offset end) const {
    return long_run_start(*this, one, end);
  }

  // `holds` must fail at the text's end.
  template <class Holds>
  [[nodiscard]] LOCKSTEP_INLINE Offset end_while(Offset at, const Holds& holds) const {
    while (holds(at)) {
      ++at;
    }
    return at;
  }

  Leaper leaper{};

 private:
  [[nodiscard]] LOCKSTEP_INLINE Offset run_end_before(Offset stop, ByteSets one, Offset at) const {
    while (at < stop && is_in(one, *this, at)) {
      ++at;
    }
    return at;
  }

  // A warp's lanes all reach a block's edge before any leaps, or each would leap alone.
  static LOCKSTEP_RARE Offset long_run_end(Runs text, ByteSets one, Offset at) {
    for (;;) {
      const Offset edge = std::min<Offset>(text.size, (at / block_bytes + 1) * block_bytes);
      at = text.run_end_before(edge, one, at);
      if (at < edge || at >= text.size) {
        return at;
      }
      at = text.leaper.leap(one, at / block_bytes, true) * block_bytes;
    }
  }

  static LOCKSTEP_RARE Offset long_run_start(Runs text, ByteSets one, Offset end) {
    while (end > 0 && text.is(one, end - 1)) {
      if (--end % block_bytes == 0) {
        end = (text.leaper.leap(one, end / block_bytes - 1, false) + 1) * block_bytes;
      }
    }
    return end;
  }
};

// The sets that hold every byte of a block, which are `bytes`. The last may be short, and then gets
// none.
template <class Bytes>
LOCKSTEP_INLINE ByteSets sets_of_block(const Text& text, Offset block, const Bytes& bytes) {
  const Offset first = block * block_bytes;
  if (first + block_bytes > text.size) {
    return 0;
  }
  ByteSets all = ~set::cool;
  ByteSets any = text.sets_at(first - 2) | text.sets_at(first - 1);
  LOCKSTEP_UNROLL_ON_CARD
  for (unsigned index = 0; index < block_bytes; ++index) {
    const ByteSets sets = text.tables->sets[bytes[index]];
    all &= sets;
    any |= sets;
  }
  const ByteSets by_context =
      ((any & set::high) != 0 ? set::word : 0) |
      ((any & set::backslash) != 0 ? set::double_quoted | set::single_quoted : 0) |
      ((all & set::mailbox) != 0 ? set::duration | set::grouped : 0);
  for (ByteSets left = by_context & ~all; left != 0; left &= left - 1) {
    const ByteSets one = left & (0 - left);
    unsigned index = 0;
    while (index < block_bytes && is_in(one, Runs<NoLeaps>{text}, first + index)) {
      ++index;
    }
    all |= index == block_bytes ? one : 0;
  }
  return all;
}

// Each node has the sets that all its children have. The blocks come first, then each level above.
struct RunTree {
  static constexpr unsigned fan_out = 16;

  static constexpr Offset blocks_of(Offset bytes) { return bytes / block_bytes + 1; }
  static constexpr Offset nodes_over(Offset blocks) { return blocks + blocks / (fan_out - 1) + 17; }

  // Calls visit(the first node, the count) for each level that has a level above it.
  template <class Visit>
  void for_each_level(const Visit& visit) const {
    for (Offset first = 0, count = blocks; count > 1; count = divide_up<Offset>(count, fan_out)) {
      visit(first, count);
      first += count;
    }
  }

  LOCKSTEP_INLINE void join(Offset first, Offset count, Offset parent) const {
    ByteSets all = ~ByteSets{0};
    for (Offset child = parent * fan_out; child < std::min(count, (parent + 1) * fan_out);
         ++child) {
      all &= nodes[first + child];
    }
    nodes[first + count + parent] = all;
  }

  // The nearest block from this one on, or back, that lacks the set. It may lie outside the text.
  [[nodiscard]] LOCKSTEP_INLINE Offset leap(ByteSets one, Offset block, bool is_forward) const {
    const auto count_at = [&](unsigned level) { return ((blocks - 1) >> 4 * level) + 1; };
    const unsigned first_child = is_forward ? 0 : fan_out - 1;
    Offset first = 0;
    unsigned level = 0;
    for (Offset node = block; node < count_at(level);) {
      if ((nodes[first + node] & one) == 0) {
        if (level == 0) {
          return node;
        }
        first -= count_at(--level);
        node = node * fan_out + first_child;
      } else if (node += is_forward ? 1 : -1;
                 node % fan_out == first_child && node < count_at(level)) {
        first += count_at(level++);
        node /= fan_out;
      }
    }
    return is_forward ? blocks : ~Offset{0};
  }

  ByteSets* nodes;
  Offset blocks;
};

}  // namespace lockstep::scan
