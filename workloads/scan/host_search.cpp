// Two table look-ups for each of a sign's first bytes rule out most places, a vector at a time.
#include "workloads/scan/host_search.hpp"

#include "gpu/runtime/host_vectors.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "workloads/scan/host_search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lockstep::scan::on_host::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <unsigned Depth>
HWY_INLINE unsigned buckets_at(const Clues& clues, const Text& text, Offset at) {
  unsigned buckets = UINT8_MAX;
  for (unsigned place = 0; place < Depth && buckets != 0; ++place) {
    const unsigned byte = text[at + place];
    buckets &= clues.by_low[place][byte % 16] & clues.by_high[place][byte / 16];
  }
  return buckets;
}

HWY_INLINE bool is_clue(const Clues& clues, unsigned buckets, const Text& text, Offset at) {
  for (; buckets != 0; buckets &= buckets - 1) {
    for (std::size_t index = lowest_bit(buckets); index < clues.testers.size();
         index += Clues::buckets) {
      if (clues.testers[index].starts_at(text, at)) {
        return true;
      }
    }
  }
  return false;
}

#if HWY_TARGET != HWY_SCALAR
// buckets_at for a vector of starts, by the places [First, End).
template <unsigned First, unsigned End>
HWY_INLINE auto buckets_from(const Clues& clues, const std::uint8_t* starts) {
  const hn::ScalableTag<std::uint8_t> tag;
  auto buckets = hn::Set(tag, UINT8_MAX);
  for (unsigned place = First; place < End; ++place) {
    const auto bytes = hn::LoadU(tag, starts + place);
    buckets &= hn::TableLookupBytes(hn::LoadDup128(tag, clues.by_low[place].data()),
                                    bytes & hn::Set(tag, 15)) &
               hn::TableLookupBytes(hn::LoadDup128(tag, clues.by_high[place].data()),
                                    hn::ShiftRight<4>(bytes));
  }
  return buckets;
}
#endif

template <unsigned Depth>
Offset find_clue_by(const Clues& clues, const Text& text, Offset at, Offset end) {
#if HWY_TARGET != HWY_SCALAR
  const hn::ScalableTag<std::uint8_t> tag;
  const Offset lanes = hn::Lanes(tag);
  constexpr unsigned first_places = std::min(Depth, 3U);  // which mostly settle it
  for (; at < end && at + lanes + Depth <= text.size; at += lanes) {
    __builtin_prefetch(text.bytes + at + 2048);
    auto buckets = buckets_from<0, first_places>(clues, text.bytes + at);
    if (hn::AllTrue(tag, hn::Eq(buckets, hn::Zero(tag)))) {
      continue;
    }
    buckets &= buckets_from<first_places, Depth>(clues, text.bytes + at);
    std::uint64_t places = 0;
    hn::StoreMaskBits(tag, hn::Ne(buckets, hn::Zero(tag)),
                      reinterpret_cast<std::uint8_t*>(&places));
    if (HWY_UNLIKELY(places != 0)) {
      std::array<std::uint8_t, sizeof buckets> by_place;
      hn::StoreU(buckets, tag, by_place.data());
      for (; places != 0; places &= places - 1) {
        if (const int place = std::countr_zero(places);
            is_clue(clues, by_place[place], text, at + place)) {
          return std::min(at + place, end);
        }
      }
    }
  }
#endif
  while (at < end && !is_clue(clues, buckets_at<Depth>(clues, text, at), text, at)) {
    ++at;
  }
  return std::min(at, end);
}

Offset find_clue(const Clues& clues, const Text& text, Offset at, Offset end) {
  if (clues.depth <= 2) {
    return find_clue_by<2>(clues, text, at, end);
  }
  return clues.depth <= 5 ? find_clue_by<5>(clues, text, at, end)
                          : find_clue_by<Clues::most_depth>(clues, text, at, end);
}

}  // namespace
}  // namespace lockstep::scan::on_host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep::scan::on_host {

HWY_EXPORT(find_clue);

FindClue search_for(std::string_view vectors) {
  return HWY_DISPATCH_TABLE(find_clue)[vector_dispatch_index(vectors)];
}

}  // namespace lockstep::scan::on_host
#endif
