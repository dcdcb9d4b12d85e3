// No branch depends on where tokens start: each byte of marks writes eight starts, good or not.
#include "workloads/scan/host_listing.hpp"

#include "gpu/runtime/host_vectors.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "workloads/scan/host_listing.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lockstep::scan::on_host::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr auto places_of_bits = [] {
  std::array<std::array<std::uint32_t, listing_slack>, 256> places{};
  for (unsigned byte = 0; byte < places.size(); ++byte) {
    for (unsigned bits = byte, count = 0; bits != 0; bits &= bits - 1) {
      places.at(byte).at(count++) = std::countr_zero(bits);
    }
  }
  return places;
}();

HWY_INLINE Offset* write_starts(Offset at, std::uint8_t bits, Offset* starts) {
  const hn::CappedTag<Offset, listing_slack> tag;
  const hn::Rebind<std::uint32_t, decltype(tag)> narrow;
  for (std::size_t lane = 0; lane < listing_slack; lane += hn::Lanes(tag)) {
    const auto places = hn::PromoteTo(tag, hn::LoadU(narrow, &places_of_bits[bits][lane]));
    hn::StoreU(places + hn::Set(tag, at), tag, starts + lane);
  }
  return starts + std::popcount(bits);
}

Offset list_tokens(const Text& text, Offset first, const std::uint32_t* marks,
                   std::span<const Decided> decided, Offset* HWY_RESTRICT starts,
                   Kind* HWY_RESTRICT kinds) {
  constexpr Offset batch_blocks = 64;  // whose starts are still in the nearest cache
  const Offset blocks = RunTree::blocks_of(text.size);
  const std::uint8_t* const bytes = text.bytes;
  const Kind* const plain_kinds = text.tables->plain_kinds.data();
  auto next = decided.begin();
  Offset* end = starts;
  for (; first < blocks; first += batch_blocks) {
    const Offset first_token = end - starts;
    const Offset count = std::min(batch_blocks, blocks - first);
    std::array<Offset, batch_blocks> ranks;
    for (Offset block = first; block < first + count; ++block) {
      ranks[block - first] = end - starts;
      for (unsigned byte = 0; byte < block_bytes; byte += 8) {
        end = write_starts(block * block_bytes + byte, marks[block] >> byte, end);
      }
    }
#pragma GCC unroll 4
    for (Offset token = first_token; token < static_cast<Offset>(end - starts); ++token) {
      kinds[token] = plain_kinds[bytes[starts[token]]];
    }
    for (; next != decided.end() && next->start / block_bytes < first + count; ++next) {
      const Offset block = next->start / block_bytes;
      const std::uint32_t earlier = marks[block] & ((1U << next->start % block_bytes) - 1);
      kinds[ranks[block - first] + std::popcount(earlier)] = next->kind;
    }
  }
  *end = text.size;
  return end - starts;
}

}  // namespace
}  // namespace lockstep::scan::on_host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep::scan::on_host {

HWY_EXPORT(list_tokens);

ListTokens listing_for(std::string_view vectors) {
  return HWY_DISPATCH_TABLE(list_tokens)[vector_dispatch_index(vectors)];
}

}  // namespace lockstep::scan::on_host
#endif
