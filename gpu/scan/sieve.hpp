// What screening leaves of a block of text, and the walk from token to token over such blocks.
#pragma once

#include "gpu/scan/runs.hpp"
#include "reference/scan/lists.hpp"

namespace lockstep::scan {

inline constexpr unsigned screen_context_bytes = 4;
inline constexpr unsigned suspect_sorts = 9;

inline constexpr ByteSet free_unit_starts = [] {
  ByteSet starts{};
  char before = ' ';
  for (const char byte : lists::free_units) {
    starts = before == ' ' ? starts | byte_values(static_cast<std::uint8_t>(byte)) : starts;
    before = byte;
  }
  return starts;
}();

// A bit for each byte of a block. A token that does not start at a suspect ends at the next start.
struct Sieve {
  std::uint32_t starts, suspects;
};

// The bytes from which a run leads to a mark, in this block or, if `goes_on`, in a later one. An
// Email, a Url or a Word with wide letters may have its first sign that far from its start.
LOCKSTEP_INLINE std::uint32_t reaches_contact(std::uint32_t run, std::uint32_t marks,
                                              bool goes_on) {
  marks |= goes_on ? run & 1U << 31 : 0;
  for (unsigned step = 1; step < block_bytes; step *= 2) {
    marks |= run & marks >> step;
    run &= run >> step;
  }
  return marks;
}

// The bits of a block for its bytes from `at` on that lie before `end`, which is further on.
LOCKSTEP_INLINE std::uint32_t places_up_to(Offset at, Offset end) {
  const Offset left = end - (at - at % block_bytes);
  return ~0U << at % block_bytes & (left < block_bytes ? (1U << left) - 1 : ~0U);
}

// Where a walk stands: at a token, or anywhere in a plain one.
struct Stand {
  Offset at;
  bool is_at_token;
};

// Goes over the tokens that start before `end`. It calls plain(the block, their starts) for those
// that are no suspects, and suspect(start), which returns the token's end, for the others.
template <class SieveOf, class Plain, class Suspect>
LOCKSTEP_INLINE Stand walk(Stand stand, Offset end, const SieveOf& sieve_of, const Plain& plain,
                           const Suspect& suspect) {
  while (stand.at < end) {
    const Offset block = stand.at / block_bytes;
    const Sieve sieve = sieve_of(block);
    const std::uint32_t own = 1U << stand.at % block_bytes;
    const std::uint32_t starts =
        (sieve.starts | (stand.is_at_token ? own : 0)) & places_up_to(stand.at, end);
    const std::uint32_t suspects = starts & sieve.suspects;
    plain(block, starts & ~suspects & (suspects - 1));
    stand = suspects == 0 ? Stand{std::min(end, (block + 1) * block_bytes), false}
                          : Stand{suspect(block * block_bytes + lowest_bit(suspects)), true};
  }
  return stand;
}

}  // namespace lockstep::scan
