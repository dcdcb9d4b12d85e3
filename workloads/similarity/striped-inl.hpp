// One held string, a block of columns at a time, with a stretch of the block in each lane. A row is
// first computed as if no gap came in from the lane before. A scan over the lanes then finds those
// gaps, and the next row applies them as it reads. Included once for each instruction set.

template <Mode M, class D>
class Striped {
  using Cells = VectorCells<D>;
  using Lane = typename Cells::Lane;
  using Value = typename Cells::Value;
  static constexpr std::size_t lanes = Cells::lanes;
  // Long enough to pay for the scan, and short enough for a block's cells to stay in cache.
  static constexpr std::size_t max_stretch = 64;
  static constexpr int least_telling_cost = 24;

  struct Edge {
    Lane cell, gap;
  };

 public:
  static void run(const Group& group, Buffers& buffers) {
    const Recurrence& recurrence = *group.recurrence;
    const Symbols held = group.held.front();
    const std::size_t vectors = divide_up(held.size(), lanes);
    const std::size_t blocks = divide_up(vectors, max_stretch);
    const std::size_t stretch = blocks == 0 ? 1 : divide_up(vectors, blocks);
    const auto padding =
        static_cast<std::int64_t>(pads_in_front(M) ? blocks * stretch * lanes - held.size() : 0);

    Edge* edges = left_border(group, buffers);
    for (std::size_t index = 0; index < group.streamed.size(); ++index) {
      group.scores[index * group.stride] = bias;
    }
    for (std::size_t block = 0; block < blocks; ++block) {
      const std::int64_t first = static_cast<std::int64_t>(block * stretch * lanes) - padding;
      Profile<D> profile(group, buffers, stretch);
      // The top border, the cells, and the gaps down the columns.
      Lane* memory = buffers.cells.take<Lane>((3 * max_stretch + 1) * lanes);
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        const std::int64_t place = first + static_cast<std::int64_t>(lane * stretch);
        profile.set_lane(lane, held, place);
        for (std::size_t column = 0; column < stretch; ++column) {
          memory[column * lanes + lane] =
              Cells::lane_of(bias + recurrence.border(place + static_cast<std::int64_t>(column)));
        }
      }
      profile.write();
      Edge* edge = edges;
      for (std::size_t index = 0; index < group.streamed.size(); ++index) {
        if (Score& so_far = group.scores[index * group.stride];
            sizeof(Lane) > 1 || so_far <= bias + largest_byte_score) {
          const std::uint32_t result = Cells::cell_of(
              sweep(recurrence, profile,
                    {stretch, Cells::lane_of(bias + recurrence.border(first - 1)), memory},
                    group.streamed[index], edge));
          so_far = static_cast<Score>(M == Mode::local ? std::max<std::uint32_t>(result, so_far)
                                                       : result);
        }
        edge += group.streamed[index].size();
      }
    }
    for (std::size_t index = 0; index < group.streamed.size(); ++index) {
      Score& score = group.scores[index * group.stride];
      score = recurrence.score<M>(score, static_cast<std::uint32_t>(held.size()),
                                  static_cast<std::uint32_t>(group.streamed[index].size()));
    }
  }

 private:
  struct Block {
    std::size_t stretch;
    Lane corner;
    Lane* memory;
  };

  static Edge* left_border(const Group& group, Buffers& buffers) {
    Edge* edges = buffers.edges.take<Edge>(group.rows());
    Edge* edge = edges;
    for (const Symbols string : group.streamed) {
      for (std::int64_t row = 0; row < std::ssize(string); ++row) {
        const int border = bias + group.recurrence->border(row);
        *edge++ = {Cells::lane_of(border),
                   Cells::lane_of(border - (M == Mode::affine ? group.recurrence->open : 0))};
      }
    }
    return edges;
  }

  // Lane i takes lane i - Distance. The lanes below that take their own or an earlier one.
  template <std::size_t Distance>
  static HWY_INLINE Value moved_up(Value value) {
    if constexpr (lanes == 1) {
      return value;
    } else {
      const hn::Repartition<std::int32_t, D> words;
      constexpr int word_distance =
          static_cast<int>(divide_up<std::size_t>(Distance * sizeof(Lane), 4));
      const auto places =
          hn::IndicesFromVec(words, hn::Max(hn::Iota(words, -word_distance), hn::Zero(words)));
      const auto moved = hn::TableLookupLanes(hn::BitCast(words, value), places);
      if constexpr (constexpr int shift = 8 * Distance * sizeof(Lane); shift < 32) {
        const hn::RebindToUnsigned<decltype(words)> bits;
        const auto low = hn::IfThenZeroElse(hn::FirstN(bits, 1),
                                            hn::ShiftRight<32 - shift>(hn::BitCast(bits, moved)));
        return hn::BitCast(D(), hn::Or(hn::ShiftLeft<shift>(hn::BitCast(bits, value)), low));
      } else {
        return hn::BitCast(D(), moved);
      }
    }
  }

  static HWY_INLINE Value after(Lane first, Value value) {
    return hn::IfThenElse(hn::FirstN(D(), 1), hn::Set(D(), first), moved_up<1>(value));
  }

  // A gap some symbols on; 0 stands for none.
  static HWY_INLINE Value decayed(Value gap, int cost) {
    if constexpr (M != Mode::local) {
      return gap;
    } else if constexpr (sizeof(Lane) <= 2) {
      return hn::SaturatedSub(gap, Cells::all(std::min<int>(cost, hwy::LimitsMax<Lane>())));
    } else {
      return hn::Sub(hn::Max(gap, Cells::all(cost)), Cells::all(cost));
    }
  }

  // The best gap into each lane, from those into each from its neighbour.
  template <std::size_t Distance = 1>
  static HWY_INLINE Value scan(Value gaps, int lane_cost) {
    if constexpr (Distance >= lanes) {
      return gaps;
    } else {
      return scan<2 * Distance>(
          hn::Max(gaps, decayed(moved_up<Distance>(gaps), static_cast<int>(Distance) * lane_cost)),
          lane_cost);
    }
  }

  static HWY_INLINE Lane last_of(Value value) {
    std::array<Lane, lanes> all;
    hn::StoreU(value, D(), all.data());
    return all.back();
  }

  static HWY_INLINE bool is_any_above(Value value, Value bar) {
    return !hn::AllTrue(D(), hn::Eq(hn::Max(value, bar), bar));
  }

  // Returns the largest cell, or the last.
  static HWY_NOINLINE Lane sweep(const Recurrence& recurrence, const Profile<D> profile,
                                 Block block, Symbols string, Edge* edge) {
    const Gotoh<M, Cells> gotoh(Cells::all(recurrence.open), Cells::all(recurrence.extend));
    const int extend = recurrence.extend;
    const int lane_cost = static_cast<int>(block.stretch) * extend;
    Lane* cells = block.memory + max_stretch * lanes;
    Lane* downs = cells + (max_stretch + 1) * lanes;  // not a multiple of 4 KiB on
    for (std::size_t column = 0; column < block.stretch; ++column) {
      Cells::store(Cells::load(block.memory, column), cells, column);
      Cells::store(gotoh.gap_from(Cells::load(block.memory, column)), downs, column);
    }
    const Value no_gap = M == Mode::local ? gotoh.zero() : hn::Zero(D());
    Value largest = gotoh.zero();
    Value incoming = no_gap;
    Value last = Cells::load(cells, block.stretch - 1);
    Lane corner = block.corner;
    for (const std::uint32_t symbol : string) {
      const Lane* entries = profile.row(symbol, block.stretch);
      Value diagonal = after(corner, last);
      Value along = no_gap;
      for (std::size_t column = 0; column < block.stretch; ++column) {
        const Value above = hn::Max(Cells::load(cells, column), incoming);
        incoming = decayed(incoming, extend);
        Value down = M == Mode::linear ? above : Cells::load(downs, column);
        last = gotoh.cell(hn::Add(diagonal, Cells::load(entries, column)), along, down);
        Cells::store(last, cells, column);
        if constexpr (M != Mode::linear) {
          Cells::store(down, downs, column);
        }
        largest = hn::Max(largest, last);
        diagonal = above;
      }
      incoming = after(edge->gap, along);
      // A local alignment's gaps seldom outlast a long stretch.
      if (lane_cost < least_telling_cost || is_any_above(decayed(incoming, lane_cost), no_gap)) {
        incoming = scan(incoming, lane_cost);
      }
      last = hn::Max(last, decayed(incoming, lane_cost - extend));
      corner = edge->cell;
      *edge++ = {last_of(last), last_of(hn::Max(along, decayed(incoming, lane_cost)))};
      if (sizeof(Lane) == 1 && is_any_above(largest, Cells::all(bias + largest_byte_score))) {
        break;  // it will be scored again
      }
    }
    if constexpr (M == Mode::local) {
      return last_of(scan(largest, 0));
    } else {
      return last_of(last);
    }
  }
};
