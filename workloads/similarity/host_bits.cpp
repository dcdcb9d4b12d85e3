// Unit costs on the host.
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

#include "workloads/similarity/vector_bits-inl.hpp"

template <class Bits>
class BitSweep {
  using D = typename Bits::Tag;
  using Lane = typename Bits::Lane;
  using Vector = typename Bits::Word;
  static constexpr int words = Bits::words;
  static constexpr std::size_t lanes = Bits::lanes;
  static constexpr std::size_t strings = lanes / Bits::lanes_per_string;
  static constexpr std::size_t lane_columns = 8 * sizeof(Lane);
  static constexpr std::size_t columns = words * Bits::lanes_per_string * lane_columns;
  static constexpr std::size_t row_lanes = words * lanes;

  struct Edge {
    typename Bits::Carry more, less;
  };

 public:
  static void run(const Group& group, Buffers& buffers) {
    const std::size_t longest = group.held.front().size();
    if (longest <= columns) {
      sweep<false>(group, buffers, 0, nullptr);
    } else if constexpr (words >= 3) {  // one of several strips has no fewer
      Edge* edges = buffers.edges.take<Edge>(group.rows());
      for (Edge& edge : std::span(edges, group.rows())) {
        edge = {Bits::carry_of(1), Bits::carry_of(0)};
      }
      for (std::size_t first = 0; first < longest; first += columns) {
        sweep<true>(group, buffers, first, edges);
      }
    }
  }

 private:
  // After the rows of the profile comes one with a bit for each column that is not padding.
  static const Lane* write_profile(const Group& group, Buffers& buffers, std::size_t first) {
    Lane* profile = buffers.profile.take<Lane>((strings * columns + 2) * row_lanes);
    RowNumbers& rows = buffers.rows;
    rows.reset(group.substitutions->symbols);
    std::size_t cleared = 0;
    const auto clear_next = [&] { std::fill_n(&profile[cleared++ * row_lanes], row_lanes, 0); };
    clear_next();
    std::array<Lane, row_lanes> used{};
    for (std::size_t held = 0; held < group.held.size(); ++held) {
      const Symbols string = group.held[held];
      for (std::size_t lane = held, place = first; lane < row_lanes; lane += strings) {
        Lane bit = 1;
        for (const std::size_t end = std::min(place + lane_columns, string.size()); place < end;
             ++place, bit += bit) {
          const std::size_t row = rows.add(string[place]);
          if (row == cleared) {
            clear_next();
          }
          profile[row * row_lanes + lane] |= bit;
        }
        used[lane] = bit - 1;
      }
    }
    std::ranges::copy(used, &profile[cleared * row_lanes]);
    return profile;
  }

  template <bool HasEdges>
  static void sweep(const Group& group, Buffers& buffers, std::size_t first, Edge* edges) {
    const D d;
    const Lane* profile = write_profile(group, buffers, first);
    const Lane* used = &profile[buffers.rows.count() * row_lanes];
    const std::uint16_t* row_of = buffers.rows.by_symbol();
    const Score unit = group.recurrence->gap_open;
    Score* scores = group.scores;
    for (const Symbols string : group.streamed) {
      BitStrip<Bits, words> strip;
      for (int word = 0; word < words; ++word) {
        strip.rises[word] = Bits::ones();
        strip.falls[word] = hn::Zero(d);
      }
      for (const std::uint32_t symbol : string) {
        Vector equal[words];
        LOCKSTEP_UNROLL
        for (int word = 0; word < words; ++word) {
          equal[word] = hn::Load(d, &profile[row_of[symbol] * row_lanes + word * lanes]);
        }
        auto more = HasEdges ? edges->more : Bits::carry_of(1);
        auto less = HasEdges ? edges->less : Bits::carry_of(0);
        strip.advance(equal, more, less);
        if constexpr (HasEdges) {
          edges->more = more;
          edges++->less = less;
        }
      }
      // The last row climbs from its border by its rises less its falls.
      Vector climb = hn::Zero(d);
      LOCKSTEP_UNROLL
      for (int word = 0; word < words; ++word) {
        const Vector mask = hn::Load(d, &used[word * lanes]);
        climb = hn::Sub(hn::Add(climb, hn::PopulationCount(hn::And(strip.rises[word], mask))),
                        hn::PopulationCount(hn::And(strip.falls[word], mask)));
      }
      if constexpr (strings < lanes) {
        climb = hn::SumOfLanes(d, climb);
      }
      std::array<Lane, lanes> climbs;
      hn::StoreU(climb, d, climbs.data());
      const Score border = static_cast<Score>(string.size()) * unit;
      for (std::size_t held = 0; held < strings; ++held) {
        scores[held] = (HasEdges && first > 0 ? scores[held] : border) +
                       static_cast<std::int16_t>(climbs[held]) * unit;
      }
      scores += group.stride;
    }
  }
};

// In as few strips as the most words allow, and then as few words as those strips need.
template <template <class, int> class Bits, class D, int... Words>
void sweep_words(const Group& group, Buffers& buffers) {
  constexpr std::array<Kernel, sizeof...(Words)> by_words{BitSweep<Bits<D, Words>>::run...};
  const std::size_t words = std::max<std::size_t>(
      1, divide_up(group.held.front().size(), 64 * Bits<D, 1>::lanes_per_string));
  const std::size_t strips = divide_up(words, by_words.size());
  by_words[divide_up(words, strips) - 1](group, buffers);
}

void side_by_side(const Group& group, Buffers& buffers) {
  if (group.lane_bytes == 2) {
    BitSweep<SideBySideBits<hn::ScalableTag<std::uint16_t>, 1>>::run(group, buffers);
  } else if (group.lane_bytes == 4) {
    BitSweep<SideBySideBits<hn::ScalableTag<std::uint32_t>, 1>>::run(group, buffers);
  } else {
    sweep_words<SideBySideBits, hn::ScalableTag<std::uint64_t>, 1, 2, 3, 4>(group, buffers);
  }
}

// Carries between lanes take long, so a short string keeps to one lane.
void alone(const Group& group, Buffers& buffers) {
  if (group.held.front().size() <= 256) {
    sweep_words<SideBySideBits, hn::CappedTag<std::uint64_t, 1>, 1, 2, 3, 4>(group, buffers);
  } else {
    sweep_words<EndToEndBits, hn::ScalableTag<std::uint64_t>, 1, 2, 3, 4, 5, 6>(group, buffers);
  }
}

Kernels kernels() { return {hn::MaxLanes(hn::ScalableTag<std::uint8_t>()), side_by_side, alone}; }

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
