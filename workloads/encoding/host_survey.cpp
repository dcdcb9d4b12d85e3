// Each 64-bit lane of a vector holds one bit plane of a 64-byte window, of which it owns 56.
#include "workloads/encoding/host_survey.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "gpu/runtime/host_vectors.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "workloads/encoding/host_survey.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lockstep::encoding::on_host::HWY_NAMESPACE {
namespace {

#include "gpu/runtime/vector_word-inl.hpp"

#include "gpu/runtime/bit_planes-inl.hpp"

#include "gpu/encoding/window_rules-inl.hpp"

constexpr std::int64_t owned_bytes = 56;
constexpr std::int64_t context_bytes = 4;  // on each side
constexpr std::uint64_t owned_places = 0x0FFFFFFFFFFFFFF0;
constexpr std::int64_t step_bytes = owned_bytes * Word::lanes;
constexpr std::int64_t prefetch_bytes = 4096;
constexpr std::int64_t read_bytes = step_bytes + 2 * context_bytes;

// The places of each lane's window, the first of which starts at 0, that lie in [begin, end).
HWY_INLINE Word places_between(std::int64_t begin, std::int64_t end) {
  return bits_below(end, owned_bytes) & ~bits_below(begin, owned_bytes);
}

class FirstStray {
 public:
  explicit FirstStray(const std::int64_t& start) : start_(&start) {}

  HWY_INLINE void operator()(Word strays) {
    if (!place_) {
      place_ = *start_ + first_bit(strays, owned_bytes);
    }
  }

  [[nodiscard]] std::optional<std::int64_t> place() const { return place_; }

 private:
  const std::int64_t* start_;
  std::optional<std::int64_t> place_;
};

// The end of the plain bytes from `first`, or somewhat before it. Most of most text files is plain,
// and this takes a quarter of the work of a window.
HWY_INLINE const std::uint8_t* skip_plain(const std::uint8_t* first, const std::uint8_t* last) {
#if HWY_TARGET != HWY_SCALAR
  const ByteTag tag;
  const hn::RebindToSigned<ByteTag> signed_tag;
  constexpr std::int64_t vector_bytes = sizeof(Word::Vector);
  // Below 20, a plain byte is found under its own low four bits. Nothing else is.
  alignas(16) static constexpr auto low_plain = [] {
    std::array<std::uint8_t, 16> table{};
    for (std::uint8_t value = 0; value < 16; ++value) {
      table[value] = plain_bytes.has(value) ? value : 0x20;
    }
    return table;
  }();
  static_assert(plain_bytes.count(0x20, 0x7F - 0x20) == 0x7F - 0x20);
  const auto table = hn::LoadDup128(tag, low_plain.data());
  for (; last - first >= 128; first += 128) {
    auto least = hn::Set(signed_tag, 0x7F);
    for (std::int64_t offset = 0; offset < 128; offset += vector_bytes) {
      const auto bytes = hn::LoadU(tag, first + offset);
      const auto is_low_plain = hn::Eq(bytes, hn::TableLookupBytesOr0(table, bytes));
      // Adding 1 makes 7F and the high bytes negative or 0.
      const auto raised =
          hn::IfThenElse(is_low_plain, hn::Set(tag, 0x7F), hn::Add(bytes, hn::Set(tag, 1)));
      least = hn::Min(least, hn::BitCast(signed_tag, raised));
    }
    if (!hn::AllFalse(signed_tag, hn::Lt(least, hn::Set(signed_tag, 0x21)))) {
      break;
    }
    hwy::Prefetch(first + prefetch_bytes);
    hwy::Prefetch(first + prefetch_bytes + 64);
  }
#else
  static_cast<void>(last);
#endif
  return first;
}

HWY_FLATTEN Facts survey(const Piece& piece, ByteView readable) {
  // Everything is measured from the first own byte.
  const std::uint8_t* origin = piece.own().data();
  const auto own_end = static_cast<std::int64_t>(piece.own().size());
  const auto file_begin = -static_cast<std::int64_t>(piece.own_begin);
  const std::int64_t file_end = file_begin + std::ssize(piece.bytes);
  const std::int64_t readable_begin = readable.data() - origin;
  const std::int64_t readable_end = readable_begin + std::ssize(readable);
  const auto phase = static_cast<unsigned>(-(piece.file_offset + piece.own_begin) % 4);

  Tally<Word> tally{};
  std::int64_t start = -context_bytes;
  FirstStray first_stray(start);
  for (; start + context_bytes < own_end; start += step_bytes) {
    const bool at_edge = start < 0 || start + read_bytes > own_end;
    std::array<std::uint8_t, read_bytes> padded;
    const std::uint8_t* bytes = padded.data();
    if (!at_edge || (start >= readable_begin && start + read_bytes <= readable_end)) {
      bytes = origin + start;
    } else {
      const std::int64_t first = std::max(start, file_begin);
      padded = {};
      std::memcpy(&padded[first - start], origin + first,
                  std::min(start + read_bytes, file_end) - first);
    }
    // The CPU's own prefetcher does not follow these overlapping loads.
    for (std::int64_t line = 0; line < step_bytes; line += 64) {
      hwy::Prefetch(bytes + prefetch_bytes + line);
    }
    Window<Word> window{to_planes(load_strided(bytes, owned_bytes)), ~Word(0), Word(owned_places),
                        phase};
    if (at_edge) {
      window.inside = places_between(file_begin - start, file_end - start);
      window.own = window.own & places_between(-start, own_end - start);
      for (Word& plane : window.planes) {
        plane = plane & window.inside;
      }
    }
    // Plain bytes among plain bytes only break the 32-bit views. The jump is a multiple of 4.
    const bool plain_may_follow = !any(window.planes[7]);
    survey_window(window, tally, first_stray);
    if (plain_may_follow && tally.has_all(flag::broken32) && start + step_bytes < own_end) {
      const std::uint8_t* next = origin + start + step_bytes;
      start +=
          std::max<std::int64_t>(0, skip_plain(next, origin + own_end) - next - 2 * context_bytes);
    }
  }

  Facts facts{};
  for (std::size_t kind = 0; kind < count::kinds; ++kind) {
    facts.counts[kind] = any(tally.counts[kind]) ? sum_of_lanes(tally.counts[kind]) : 0;
  }
  facts.flags = tally.flags;
  if (const auto place = first_stray.place()) {
    facts.first_stray_inverted = ~(piece.file_offset + piece.own_begin + *place);
  }
  add_size_and_head(facts, piece);
  return facts;
}

}  // namespace
}  // namespace lockstep::encoding::on_host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep::encoding::on_host {

HWY_EXPORT(survey);

SurveyFunction survey_function(std::string_view vectors) {
  return HWY_DISPATCH_TABLE(survey)[vector_dispatch_index(vectors)];
}

}  // namespace lockstep::encoding::on_host
#endif
