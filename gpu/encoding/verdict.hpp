// From a whole file's facts to its report. The numbers are those of docs/encoding.md.
#pragma once

#include "gpu/encoding/facts.hpp"

namespace lockstep::encoding {

// What the histogram class depends on. Of `tails` and `wanted`, only the difference matters.
template <class Count>
struct ClassSums {
  Count size, nuls, high, tails, wanted;
};

template <class Count>
LOCKSTEP_INLINE Encoding histogram_class(const ClassSums<Count>& sums) {
  if (sums.nuls > sums.size / 8) {
    return Encoding::utf16le;
  }
  if (sums.high == 0) {
    return Encoding::ascii;
  }
  const Count imbalance =
      sums.tails > sums.wanted ? sums.tails - sums.wanted : sums.wanted - sums.tails;
  return imbalance < (sums.size + 19) / 20 ? Encoding::utf8 : Encoding::iso8859_1;
}

// A caller's own counts may add up to more than 64 bits.
LOCKSTEP_INLINE Encoding histogram_class(const Histogram& histogram) {
  ClassSums<__uint128_t> sums{0, histogram[0], 0, 0, 0};
  for (unsigned value = 0; value < histogram.size(); ++value) {
    const __uint128_t bin = histogram[value];
    const bool is_lead = value >= 0xC2 && value <= 0xF4;
    sums.size += bin;
    sums.high += value >= 0x80 ? bin : 0;
    sums.tails += value >= 0x80 && value <= 0xBF ? bin : 0;
    sums.wanted += is_lead ? bin * (value >= 0xE0 ? value / 16 - 12 : 1) : 0;
  }
  return histogram_class(sums);
}

class Verdict {
 public:
  LOCKSTEP_INLINE explicit Verdict(const Facts& facts) : facts_(&facts) {}

  [[nodiscard]] LOCKSTEP_INLINE Report report() const {
    Report report = by_bom();
    if (report.bom_length == 0) {
      report.encoding = by_content();
    }
    report.utf8_valid_up_to = is_utf8() ? facts_->size : ~facts_->first_stray_inverted;
    report.histogram_class =
        histogram_class<std::uint64_t>({facts_->size, of(count::nuls), of(count::high),
                                        of(count::stray_tails), of(count::stray_wants)});
    return report;
  }

 private:
  [[nodiscard]] LOCKSTEP_INLINE std::uint64_t of(count::Index kind) const {
    return facts_->counts[kind];
  }
  [[nodiscard]] LOCKSTEP_INLINE bool has(std::uint32_t flags) const {
    return (facts_->flags & flags) != 0;
  }
  [[nodiscard]] LOCKSTEP_INLINE bool is_utf8() const { return of(count::strays) == 0; }

  static LOCKSTEP_INLINE std::uint64_t unit_bytes(flag::Bit view) {
    return (view & flag::broken16) != 0 ? 2 : 4;
  }

  [[nodiscard]] LOCKSTEP_INLINE bool is_well_formed(flag::Bit view) const {
    return !has(view) && facts_->size % unit_bytes(view) == 0;
  }

  [[nodiscard]] LOCKSTEP_INLINE bool is_clean(flag::Bit view) const {
    return is_well_formed(view) && facts_->size >= 2 * unit_bytes(view) && !has(flag::dirty(view));
  }

  // The mark is written as it is in the file, first byte leftmost.
  [[nodiscard]] LOCKSTEP_INLINE bool starts_with(std::uint32_t mark, unsigned length) const {
    std::uint32_t start = 0;
    for (unsigned index = 0; index < length; ++index) {
      start = start << 8 | ((facts_->head >> (8 * index)) & 0xFF);
    }
    return facts_->size >= length && start == mark;
  }

  // Rule 1.
  [[nodiscard]] LOCKSTEP_INLINE Report by_bom() const {
    if (starts_with(0xFFFE0000, 4) && is_well_formed(flag::broken32le)) {
      return {0, Encoding::utf32le, 4};
    }
    if (starts_with(0x0000FEFF, 4) && is_well_formed(flag::broken32be)) {
      return {0, Encoding::utf32be, 4};
    }
    if (starts_with(0xEFBBBF, 3) && is_utf8()) {
      return {0, Encoding::utf8, 3};
    }
    if (starts_with(0xFFFE, 2) && is_well_formed(flag::broken16le)) {
      return {0, Encoding::utf16le, 2};
    }
    if (starts_with(0xFEFF, 2) && is_well_formed(flag::broken16be)) {
      return {0, Encoding::utf16be, 2};
    }
    return {};
  }

  // Rule 3.
  [[nodiscard]] LOCKSTEP_INLINE bool is_utf16(flag::Bit view, std::uint64_t plain,
                                              std::uint64_t gaps,
                                              std::uint64_t opposite_gaps) const {
    const std::uint64_t units = facts_->size / 2;
    const bool could_be_nul_separated = is_utf8() && of(count::controls) == 0;
    return is_clean(view) &&
           (2 * plain > units ||
            (gaps > 4 * opposite_gaps && 128 * gaps >= units && !could_be_nul_separated));
  }

  // Rules 2 to 8.
  [[nodiscard]] LOCKSTEP_INLINE Encoding by_content() const {
    if (is_clean(flag::broken32le) && !is_well_formed(flag::broken32be)) {
      return Encoding::utf32le;
    }
    if (is_clean(flag::broken32be) && !is_well_formed(flag::broken32le)) {
      return Encoding::utf32be;
    }
    if (is_utf16(flag::broken16le, of(count::plain_le), of(count::gaps_le), of(count::gaps_be))) {
      return Encoding::utf16le;
    }
    if (is_utf16(flag::broken16be, of(count::plain_be), of(count::gaps_be), of(count::gaps_le))) {
      return Encoding::utf16be;
    }
    if (of(count::nuls) > 0 || 32 * of(count::controls) > facts_->size) {
      return Encoding::binary;
    }
    if (is_utf8()) {
      return of(count::high) == 0 ? Encoding::ascii : Encoding::utf8;
    }
    // A file that starts with a 32-bit mark has a NUL, and does not get here.
    const bool has_bom =
        starts_with(0xEFBBBF, 3) || starts_with(0xFFFE, 2) || starts_with(0xFEFF, 2);
    const std::uint64_t good = of(count::high) - of(count::strays);
    if (has_bom || 2 * good > of(count::high) || has(flag::has_unassigned)) {
      return Encoding::unknown8bit;
    }
    return has(flag::has_c1) ? Encoding::windows1252 : Encoding::iso8859_1;
  }

  const Facts* facts_;
};

}  // namespace lockstep::encoding
