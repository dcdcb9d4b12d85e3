// Each 64-bit lane of a vector holds one bit plane of a 64-byte window, of which it owns 56.
#include "workloads/encoding/host_survey.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "gpu/runtime/byte_set.hpp"
#include "gpu/runtime/host_vectors.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "workloads/encoding/host_survey.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/cache_control.h>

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

HWY_FLATTEN Facts survey(const Piece& piece, ByteView readable) {
  // Everything is measured from the first own byte.
  const std::uint8_t* origin = piece.own().data();
  const auto own_end = static_cast<std::int64_t>(piece.own().size());
  const auto file_begin = -static_cast<std::int64_t>(piece.own_begin);
  const std::int64_t file_end = file_begin + std::ssize(piece.bytes);
  const std::int64_t readable_begin = readable.data() - origin;
  const std::int64_t readable_end = readable_begin + std::ssize(readable);
  const auto phase = static_cast<unsigned>(-(piece.file_offset + piece.own_begin) % 4);

  Tally<Word> tally;
  std::int64_t start = -context_bytes;
  FirstStray first_stray(start);
  std::array<std::uint8_t, read_bytes> padded{};
  for (; start + context_bytes < own_end; start += step_bytes) {
    const bool at_edge = start < 0 || start + read_bytes > own_end;
    const std::uint8_t* bytes = padded.data();
    if (!at_edge || (start >= readable_begin && start + read_bytes <= readable_end)) {
      bytes = origin + start;
    } else {
      const std::int64_t first = std::max(start, file_begin);
      std::memcpy(&padded[first - start], origin + first, std::min(start + read_bytes, file_end) - first);
    }
    // The CPU's own prefetcher does not follow these overlapping loads.
    for (std::int64_t line = 0; line < step_bytes; line += 64) {
      hwy::Prefetch(origin + std::min(start + prefetch_bytes, readable_end - step_bytes) + line);
    }
    Window<Word> window{to_planes(load_strided(bytes, owned_bytes)), ~Word{}, Word(owned_places), phase};
    if (at_edge) {
      window.inside = places_between(file_begin - start, file_end - start);
      window.own = window.own & places_between(-start, own_end - start);
      for (Word& plane : window.planes) {
        plane = plane & window.inside;
      }
    }
    survey_window(window, tally, first_stray);
  }

  Facts facts{};
  for (std::size_t kind = 0; kind < count::kinds; ++kind) {
    facts.counts[kind] = sum_of_lanes(tally.counts[kind]);
  }
  facts.flags = tally.all_flags();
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
