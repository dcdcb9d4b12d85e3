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
  static constexpr std::size_t strings = Bits::strings;
  static constexpr std::size_t lane_columns = 8 * sizeof(Lane);
  static constexpr std::size_t row_lanes = words * lanes;
  static constexpr std::size_t result_vectors = divide_up(strings, lanes);

  struct Edge {
    typename Bits::Carry more, less;
  };

  using Strip = BitStrip<Bits, words>;

 public:
  static constexpr std::size_t columns = row_lanes / strings * lane_columns;

  template <bool IsPairs>
  static void run(const Group& group, Buffers& buffers) {
    const std::size_t longest = group.held.front().size();
    if (longest <= columns) {
      sweep<IsPairs, false>(group, buffers, 0, nullptr);
    } else if constexpr (words >= 3 && result_vectors == 1) {  // one of several strips has no fewer
      const std::size_t rows = IsPairs ? longest_streamed(group) : group.rows();
      Edge* edges = buffers.edges.take<Edge>(rows);
      for (Edge& edge : std::span(edges, rows)) {
        edge = {Bits::carry_of(1), Bits::carry_of(0)};
      }
      for (std::size_t first = 0; first < longest; first += columns) {
        sweep<IsPairs, true>(group, buffers, first, edges);
      }
    }
  }

 private:
  static std::size_t longest_streamed(const Group& group) {
    return std::ranges::max(group.streamed, {}, &Symbols::size).size();
  }

  // After the rows of the profile comes one with a bit for each column that is not padding.
  static const Lane* write_profile(const Group& group, Buffers& buffers, std::size_t first) {
    // Clearing a row that is not needed costs less than numbering a symbol again.
    constexpr std::size_t kept_rows = 96;
    Lane* profile = buffers.profile.take<Lane>((strings * columns + kept_rows + 2) * row_lanes);
    RowNumbers& rows = buffers.rows;
    rows.reset(group.substitutions->symbols, kept_rows);
    const std::uint16_t* row_of = rows.by_symbol();
    std::fill_n(profile, rows.count() * row_lanes, 0);
    std::array<Lane, row_lanes> used{};
    for (std::size_t held = 0; held < group.held.size(); ++held) {
      const Symbols string = group.held[held];
      for (std::size_t lane = held, place = first; lane < row_lanes; lane += strings) {
        Lane bit = 1;
        for (const std::size_t end = std::min(place + lane_columns, string.size()); place < end;
             ++place, bit += bit) {
          std::size_t row = row_of[string[place]];
          if (row == 0) [[unlikely]] {
            row = rows.add(string[place]);
            std::fill_n(&profile[row * row_lanes], row_lanes, 0);
          }
          profile[row * row_lanes + lane] |= bit;
        }
        used[lane] = bit - 1;
      }
    }
    std::ranges::copy(used, &profile[rows.count() * row_lanes]);
    return profile;
  }

  static HWY_INLINE void restart(Strip& strip) {
    for (int word = 0; word < words; ++word) {
      strip.rises[word] = Bits::ones();
      strip.falls[word] = hn::Zero(D());
    }
  }

  template <bool HasEdges>
  static HWY_INLINE void advance(Strip& strip, const Lane* row, Edge*& edge) {
    Vector equal[words];
    LOCKSTEP_UNROLL
    for (int word = 0; word < words; ++word) {
      equal[word] = hn::Load(D(), &row[word * lanes]);
    }
    auto more = HasEdges ? edge->more : Bits::carry_of(1);
    auto less = HasEdges ? edge->less : Bits::carry_of(0);
    strip.advance(equal, more, less);
    if constexpr (HasEdges) {
      edge->more = more;
      edge++->less = less;
    }
  }

  // The last row climbs from its border by its rises less its falls.
  static HWY_INLINE auto climbs_of(const Strip& strip, const Lane* used) {
    const D d;
    std::array<Lane, result_vectors * lanes> climbs;
    LOCKSTEP_UNROLL
    for (std::size_t result = 0; result < result_vectors; ++result) {
      Vector climb = hn::Zero(d);
      LOCKSTEP_UNROLL
      for (std::size_t word = result; word < words; word += result_vectors) {
        const Vector mask = hn::Load(d, &used[word * lanes]);
        climb = hn::Sub(hn::Add(climb, hn::PopulationCount(hn::And(strip.rises[word], mask))),
                        hn::PopulationCount(hn::And(strip.falls[word], mask)));
      }
      if constexpr (strings < lanes) {
        climb = hn::SumOfLanes(d, climb);
      }
      hn::StoreU(climb, d, &climbs[result * lanes]);
    }
    return climbs;
  }

  // Each lane streams a string of its own, so a block of its rows is gathered first. A lane whose
  // string has ended stands still.
  template <bool HasEdges>
  static HWY_INLINE void stream_pairs(const Group& group, Buffers& buffers, const Lane* profile,
                                      Strip& strip, Edge* edges) {
    constexpr std::size_t block_rows = 64;
    const hn::RebindToSigned<D> with_sign;
    using Count = hn::TFromD<decltype(with_sign)>;
    const std::uint16_t* row_of = buffers.rows.by_symbol();
    Lane* block = buffers.cells.take<Lane>(block_rows * row_lanes);
    const std::size_t longest = longest_streamed(group);
    for (std::size_t start = 0; start < longest; start += block_rows) {
      std::array<Count, lanes> counts{};
      for (std::size_t lane = 0; lane < group.streamed.size(); ++lane) {
        const Symbols string = group.streamed[lane];
        const std::size_t count = std::clamp(string.size(), start, start + block_rows) - start;
        counts[lane] = static_cast<Count>(count);
        for (std::size_t row = 0; row < count; ++row) {
          const Lane* equal = &profile[row_of[string[start + row]] * row_lanes + lane];
          LOCKSTEP_UNROLL
          for (int word = 0; word < words; ++word) {
            block[row * row_lanes + word * lanes + lane] = equal[word * lanes];
          }
        }
      }
      auto left = hn::LoadU(with_sign, counts.data());
      for (std::size_t row = 0; row < std::min(block_rows, longest - start); ++row) {
        const Strip before = strip;
        advance<HasEdges>(strip, &block[row * row_lanes], edges);
        const auto moves = hn::RebindMask(D(), hn::Gt(left, hn::Zero(with_sign)));
        left = hn::Sub(left, hn::Set(with_sign, 1));
        LOCKSTEP_UNROLL
        for (int word = 0; word < words; ++word) {
          strip.rises[word] = hn::IfThenElse(moves, strip.rises[word], before.rises[word]);
          strip.falls[word] = hn::IfThenElse(moves, strip.falls[word], before.falls[word]);
        }
      }
    }
  }

  template <bool IsPairs, bool HasEdges>
  static void sweep(const Group& group, Buffers& buffers, std::size_t first, Edge* edges) {
    const Lane* profile = write_profile(group, buffers, first);
    const Lane* used = &profile[buffers.rows.count() * row_lanes];
    const std::uint16_t* row_of = buffers.rows.by_symbol();
    const Score unit = group.recurrence->gap_open;
    const auto add_climb = [&](Score& score, Symbols streamed, Lane climb) {
      score = (HasEdges && first > 0 ? score : static_cast<Score>(streamed.size()) * unit) +
              static_cast<std::int16_t>(climb) * unit;
    };
    Score* scores = group.scores;
    Strip strip;
    if constexpr (IsPairs) {
      restart(strip);
      stream_pairs<HasEdges>(group, buffers, profile, strip, edges);
      const auto climbs = climbs_of(strip, used);
      for (std::size_t pair = 0; pair < group.held.size(); ++pair) {
        add_climb(scores[pair], group.streamed[pair], climbs[pair]);
      }
    } else {
      for (const Symbols string : group.streamed) {
        restart(strip);
        for (const std::uint32_t symbol : string) {
          advance<HasEdges>(strip, &profile[row_of[symbol] * row_lanes], edges);
        }
        const auto climbs = climbs_of(strip, used);
        for (std::size_t held = 0; held < strings; ++held) {
          add_climb(scores[held], string, climbs[held]);
        }
        scores += group.stride;
      }
    }
  }
};

// In as few strips as the most words allow, and then as few words as those strips need.
template <bool IsPairs, template <class, int> class Bits, class D, int... Words>
void sweep_words(const Group& group, Buffers& buffers) {
  constexpr std::array<Kernel, sizeof...(Words)> by_words{
      BitSweep<Bits<D, Words>>::template run<IsPairs>...};
  const std::size_t words =
      std::max<std::size_t>(1, divide_up(group.held.front().size(), BitSweep<Bits<D, 1>>::columns));
  const std::size_t strips = divide_up(words, by_words.size());
  by_words[divide_up(words, strips) - 1](group, buffers);
}

template <bool IsPairs, class Lane>
void sweep_narrow(const Group& group, Buffers& buffers) {
  using D = hn::ScalableTag<Lane>;
  if (IsPairs || group.held.size() <= hn::MaxLanes(D())) {
    BitSweep<SeparateBits<D, 1>>::template run<IsPairs>(group, buffers);
  } else {
    BitSweep<SeparateBits<D, narrow_vectors>>::template run<false>(group, buffers);
  }
}

template <bool IsPairs>
void side_by_side(const Group& group, Buffers& buffers) {
  if (group.lane_bytes == 2) {
    sweep_narrow<IsPairs, std::uint16_t>(group, buffers);
  } else if (group.lane_bytes == 4) {
    sweep_narrow<IsPairs, std::uint32_t>(group, buffers);
  } else {
    sweep_words<IsPairs, SideBySideBits, hn::ScalableTag<std::uint64_t>, 1, 2, 3, 4>(group,
                                                                                     buffers);
  }
}

// Carries between lanes take long, so a short string keeps to one lane.
void alone(const Group& group, Buffers& buffers) {
  if (group.held.front().size() <= 256) {
    sweep_words<false, SideBySideBits, hn::CappedTag<std::uint64_t, 1>, 1, 2, 3, 4>(group, buffers);
  } else {
    sweep_words<false, EndToEndBits, hn::ScalableTag<std::uint64_t>, 1, 2, 3, 4, 5, 6>(group,
                                                                                       buffers);
  }
}

Kernels kernels() {
  return {hn::MaxLanes(hn::ScalableTag<std::uint8_t>()), side_by_side<false>, alone,
          side_by_side<true>};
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
