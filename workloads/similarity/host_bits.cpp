// Unit costs on the host. A lane has up to four words of one held string at a time.
#include <algorithm>

#include "gpu/runtime/host_vectors.hpp"
#include "workloads/similarity/host_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "workloads/similarity/host_bits.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#define LOCKSTEP_RULE HWY_INLINE
#define LOCKSTEP_UNROLL _Pragma("GCC unroll 16")

HWY_BEFORE_NAMESPACE();
namespace lockstep::similarity::on_host::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

#include "gpu/similarity/myers-inl.hpp"

// The change down a column is 0 or 1 in each lane.
template <class D, int Words>
struct VectorBits {
  using Word = hn::Vec<D>;
  using Equal = Word;
  static constexpr int top_bit = 8 * sizeof(hn::TFromD<D>) - 1;

  static HWY_INLINE Word equal_and(Word equal, Word word) { return hn::And(equal, word); }
  static HWY_INLINE Word equal_or(Word equal, Word word) { return hn::Or(equal, word); }
  static HWY_INLINE Word both(Word a, Word b) { return hn::And(a, b); }
  static HWY_INLINE Word none_of(Word a, Word b, Word c) {
    return hn::AndNot(hn::Or(a, hn::Or(b, c)), ones());
  }
  static HWY_INLINE Word disjoint_either(Word a, Word b) { return hn::Or(a, b); }
  static HWY_INLINE Word select_or_not(Word choice, Word a, Word b) {
    return hn::Or(hn::And(choice, a), hn::AndNot(hn::Or(choice, b), ones()));
  }
  static HWY_INLINE Word ones() { return hn::Set(D(), hwy::LimitsMax<hn::TFromD<D>>()); }

  // The first operand's bits are among the second's, which makes the carry simple to find.
  static HWY_INLINE void add(Word (&sum)[Words], const Word (&addend)[Words], Word& carry) {
    LOCKSTEP_UNROLL
    for (int word = 0; word < Words; ++word) {
      const Word total = hn::Add(hn::Add(sum[word], addend[word]), carry);
      carry = hn::ShiftRight<top_bit>(hn::Or(sum[word], hn::AndNot(total, addend[word])));
      sum[word] = total;
    }
  }

  static HWY_INLINE void shift(Word (&words)[Words], Word& carry) {
    LOCKSTEP_UNROLL
    for (Word& word : words) {
      const Word shifted = hn::Or(hn::Add(word, word), carry);
      carry = hn::ShiftRight<top_bit>(word);
      word = shifted;
    }
  }
};

template <class D, int Words>
class BitSweep {
  using Lane = hn::TFromD<D>;
  using Vector = hn::Vec<D>;
  static constexpr std::size_t lanes = hn::MaxLanes(D());
  static constexpr std::size_t word_columns = 8 * sizeof(Lane);
  static constexpr std::size_t columns = Words * word_columns;
  static constexpr std::size_t row_lanes = Words * lanes;

 public:
  static void run(const Group& group, Buffers& buffers) {
    const std::size_t longest = group.held.front().size();
    if (longest <= columns) {
      sweep<false>(group, buffers, 0, nullptr);
    } else if constexpr (Words == 4) {
      const std::size_t rows = group.rows();
      Lane* edges = buffers.edges.take<Lane>(2 * rows * lanes);
      for (std::size_t row = 0; row < rows; ++row) {
        hn::Store(hn::Set(D(), 1), D(), &edges[2 * row * lanes]);
        hn::Store(hn::Zero(D()), D(), &edges[(2 * row + 1) * lanes]);
      }
      for (std::size_t first = 0; first < longest; first += columns) {
        sweep<true>(group, buffers, first, edges);
      }
    }
  }

 private:
  // After the rows of the profile comes one with a bit for each column that is not padding.
  static const Lane* write_profile(const Group& group, Buffers& buffers, std::size_t first) {
    Lane* profile = buffers.profile.take<Lane>((lanes * columns + 2) * row_lanes);
    RowNumbers& rows = buffers.rows;
    rows.reset(group.substitutions->symbols);
    std::size_t cleared = 0;
    const auto clear_next = [&] { std::fill_n(&profile[cleared++ * row_lanes], row_lanes, 0); };
    clear_next();
    std::array<Lane, row_lanes> used{};
    for (std::size_t lane = 0; lane < group.held.size(); ++lane) {
      const Symbols string = group.held[lane];
      for (std::size_t word = 0, place = first; word < Words; ++word) {
        Lane bit = 1;
        for (const std::size_t end = std::min(place + word_columns, string.size()); place < end;
             ++place, bit += bit) {
          const std::size_t row = rows.add(string[place]);
          if (row == cleared) {
            clear_next();
          }
          profile[row * row_lanes + word * lanes + lane] |= bit;
        }
        used[word * lanes + lane] = bit - 1;
      }
    }
    std::ranges::copy(used, &profile[cleared * row_lanes]);
    return profile;
  }

  template <bool HasEdges>
  static void sweep(const Group& group, Buffers& buffers, std::size_t first, Lane* edge) {
    const D d;
    const Lane* profile = write_profile(group, buffers, first);
    const Lane* used = &profile[buffers.rows.count() * row_lanes];
    const std::uint16_t* row_of = buffers.rows.by_symbol();
    const Score unit = group.recurrence->gap_open;
    Score* scores = group.scores;
    for (const Symbols string : group.streamed) {
      BitStrip<VectorBits<D, Words>, Words> strip;
      std::ranges::fill(strip.rises, VectorBits<D, Words>::ones());
      std::ranges::fill(strip.falls, hn::Zero(d));
      for (const std::uint32_t symbol : string) {
        Vector equal[Words];
        LOCKSTEP_UNROLL
        for (int word = 0; word < Words; ++word) {
          equal[word] = hn::Load(d, &profile[row_of[symbol] * row_lanes + word * lanes]);
        }
        Vector more = HasEdges ? hn::Load(d, edge) : hn::Set(d, 1);
        Vector less = HasEdges ? hn::Load(d, edge + lanes) : hn::Zero(d);
        strip.advance(equal, more, less);
        if constexpr (HasEdges) {
          hn::Store(more, d, edge);
          hn::Store(less, d, edge + lanes);
          edge += 2 * lanes;
        }
      }
      // The last row climbs from its border by its rises less its falls.
      Vector climb = hn::Zero(d);
      LOCKSTEP_UNROLL
      for (int word = 0; word < Words; ++word) {
        const Vector mask = hn::Load(d, &used[word * lanes]);
        climb = hn::Sub(hn::Add(climb, hn::PopulationCount(hn::And(strip.rises[word], mask))),
                        hn::PopulationCount(hn::And(strip.falls[word], mask)));
      }
      std::array<Lane, lanes> climbs;
      hn::StoreU(climb, d, climbs.data());
      const Score border = static_cast<Score>(string.size()) * unit;
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        scores[lane] = (HasEdges && first > 0 ? scores[lane] : border) +
                       static_cast<std::int16_t>(climbs[lane]) * unit;
      }
      scores += group.stride;
    }
  }
};

template <class D>
void sweep_words(const Group& group, Buffers& buffers) {
  constexpr std::array<Kernel, 4> by_words{BitSweep<D, 1>::run, BitSweep<D, 2>::run,
                                           BitSweep<D, 3>::run, BitSweep<D, 4>::run};
  const std::size_t words = divide_up<std::size_t>(group.held.front().size(), 64);
  by_words[std::clamp<std::size_t>(words, 1, by_words.size()) - 1](group, buffers);
}

void side_by_side(const Group& group, Buffers& buffers) {
  if (group.lane_bytes == 2) {
    BitSweep<hn::ScalableTag<std::uint16_t>, 1>::run(group, buffers);
  } else if (group.lane_bytes == 4) {
    BitSweep<hn::ScalableTag<std::uint32_t>, 1>::run(group, buffers);
  } else {
    sweep_words<hn::ScalableTag<std::uint64_t>>(group, buffers);
  }
}

Kernels kernels() {
  return {hn::MaxLanes(hn::ScalableTag<std::uint8_t>()), side_by_side,
          sweep_words<hn::CappedTag<std::uint64_t, 1>>};
}

}  // namespace
}  // namespace lockstep::similarity::on_host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep::similarity::on_host {

HWY_EXPORT(kernels);

Kernels bit_kernels(std::string_view vectors) {
  return HWY_DISPATCH_TABLE(kernels)[vector_dispatch_index(vectors)]();
}

}  // namespace lockstep::similarity::on_host
#endif
