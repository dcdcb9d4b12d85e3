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

// The start of the run that ends before `end`, for a set that needs no context.
template <class Leaper>
LOCKSTEP_RARE Offset run_start(Text text, Leaper leaper, ByteSets one, Offset end) {
  while (end > 0 && text.is(one, end - 1)) {
    if (--end % block_bytes == 0) {
      end = (leaper.leap(one, end / block_bytes - 1, false) + 1) * block_bytes;
    }
  }
  return end;
}

// Whether a backslash hides this byte from the search for a closing quote.
template <class Leaper>
LOCKSTEP_INLINE bool is_hidden(const Text& text, Offset at, Leaper leaper) {
  at -= text[at] == '\n' && text[at - 1] == '\r' ? 1 : 0;
  return text[at - 1] == '\\' && (at - run_start(text, leaper, set::backslash, at)) % 2 == 1;
}

// For a byte that is not a digit, after the first unit of a Duration.
template <class Leaper>
LOCKSTEP_INLINE bool goes_on_with_duration(const Text& text, Offset at, Leaper leaper) {
  const unsigned byte = text[at];
  const unsigned before = text[at - 1];
  if (!text.is(set::digit, at - 1)) {
    return byte == 's' && (before == 'n' || before == 'u' || before == 'm');
  }
  if (byte == '.' && text.is(set::digit, at + 1)) {
    return text[run_start(text, leaper, set::digit, at) - 1] != '.';
  }
  return byte == 's' || byte == 'm' || byte == 'h' || byte == 'd' || byte == 'w' || byte == 'y' ||
         ((byte == 'n' || byte == 'u') && text[at + 1] == 's');
}

// For one set, and a byte of the text.
template <class Leaper = NoLeaps>
LOCKSTEP_INLINE bool is_in(ByteSets one, const Text& text, Offset at, Leaper leaper = {}) {
  const unsigned byte = text.bytes[at];
  if ((text.tables->sets[byte] & one) != 0) {
    return true;
  }
  switch (one) {
    case set::word:
      return byte >= 0x80 && text.is_letter(text.wide_around(at));
    case set::double_quoted:
    case set::single_quoted:
      return is_hidden(text, at, leaper);
    case set::duration:
      return goes_on_with_duration(text, at, leaper);
    case set::grouped:
      return byte == '_' && text.is(set::digit, at + 1) && text.is(set::digit, at + 2) &&
             text.is(set::digit, at + 3) && !text.is(set::digit, at + 4);
    default:
      return false;
  }
}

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
    while (index < block_bytes && is_in(one, text, first + index)) {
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
    while (block < blocks && (nodes[block] & one) != 0) {
      unsigned shift = 0;
      for (Offset first = 0, count = blocks;
           count > 1 && (nodes[first + count + (block >> shift) / fan_out] & one) != 0;
           shift += 4) {
        first += count;
        count = divide_up<Offset>(count, fan_out);
      }
      block = is_forward ? ((block >> shift) + 1) << shift : (block >> shift << shift) - 1;
    }
    return block;
  }

  ByteSets* nodes;
  Offset blocks;
};

template <class Leaper>
LOCKSTEP_RARE Offset long_run_end(Text text, Leaper leaper, ByteSets one, Offset at) {
  while (at < text.size && is_in(one, text, at, leaper)) {
    if (++at % block_bytes == 0) {
      at = leaper.leap(one, at / block_bytes, true) * block_bytes;
    }
  }
  return at;
}

template <class Leaper>
struct Runs : Text {
  [[nodiscard]] LOCKSTEP_INLINE Offset run_end(ByteSets one, Offset at) const {
    const Offset near = std::min<Offset>(size, at + block_bytes);
    while (at < near && is_in(one, *this, at, leaper)) {
      ++at;
    }
    return at == near ? long_run_end<Leaper>(*this, leaper, one, at) : at;
  }

  Leaper leaper;
};

}  // namespace lockstep::scan
