// A held string in each lane, a strip of columns at a time. Included once for each instruction set.

template <Mode M, class D>
class SideBySide {
  using Cells = VectorCells<D>;
  using Lane = typename Cells::Lane;
  using Value = typename Cells::Value;
  // As many as the registers hold.
  static constexpr int columns = (HWY_TARGET <= HWY_AVX3 ? 8 : 4) * (M == Mode::linear ? 2 : 1);
  static constexpr std::size_t edge_vectors = M == Mode::linear ? 1 : 2;
  static constexpr std::size_t edge_lanes = edge_vectors * Cells::lanes;

 public:
  static void run(const Group& group, Buffers& buffers) {
    const Recurrence& recurrence = *group.recurrence;
    const Gotoh<M, Cells> gotoh(Cells::all(recurrence.open), Cells::all(recurrence.extend));
    Lane* edges = left_border(group, buffers, gotoh);
    Lane* results = buffers.cells.take<Lane>(group.streamed.size() * Cells::lanes);
    std::fill_n(results, group.streamed.size() * Cells::lanes, Cells::lane_of(bias));

    const auto width = static_cast<std::int64_t>(
        divide_up<std::size_t>(group.held.front().size(), columns) * columns);
    Value tops[columns + 1];
    tops[columns] = gotoh.zero();
    for (std::int64_t first = 0; first < width; first += columns) {
      Profile<D> profile(group, buffers, columns);
      for (std::size_t lane = 0; lane < group.held.size(); ++lane) {
        profile.set_lane(lane, group.held[lane],
                         first - (pads_in_front(M) ? width - std::ssize(group.held[lane]) : 0));
      }
      profile.write();
      tops[0] = tops[columns];
      for (int column = 0; column < columns; ++column) {
        const Value border = Cells::all(bias + recurrence.border(first + column));
        tops[column + 1] = pads_in_front(M)
                               ? hn::IfThenElse(profile.is_padding(column), gotoh.zero(), border)
                               : border;
      }
      sweep(group, profile, tops, edges, results);
    }

    for (std::size_t index = 0; index < group.streamed.size(); ++index) {
      for (std::size_t lane = 0; lane < group.held.size(); ++lane) {
        group.scores[index * group.stride + lane] =
            recurrence.score<M>(Cells::cell_of(results[index * Cells::lanes + lane]),
                                static_cast<std::uint32_t>(group.held[lane].size()),
                                static_cast<std::uint32_t>(group.streamed[index].size()));
      }
    }
  }

 private:
  static Lane* left_border(const Group& group, Buffers& buffers, const Gotoh<M, Cells>& gotoh) {
    Lane* edges = buffers.edges.take<Lane>(group.rows() * edge_vectors * Cells::lanes);
    std::size_t index = 0;
    for (const Symbols string : group.streamed) {
      for (std::int64_t row = 0; row < std::ssize(string); ++row, index += edge_vectors) {
        const Value border = Cells::all(bias + group.recurrence->border(row));
        Cells::store(gotoh.gap_from(border), edges, index + edge_vectors - 1);
        Cells::store(border, edges, index);
      }
    }
    return edges;
  }

  template <int Rows>
  static HWY_INLINE void advance(Strip<M, Cells, columns>& strip, const Gotoh<M, Cells>& gotoh,
                                 const Profile<D>& profile, const std::uint32_t* symbols,
                                 Lane* edge) {
    Handover<Cells> rows[Rows];
    const Lane* entries[Rows];
    for (int row = 0; row < Rows; ++row) {
      rows[row] = {Cells::load(edge, row * edge_vectors),
                   Cells::load(edge, (row + 1) * edge_vectors - 1)};
      entries[row] = profile.row(symbols[row], columns);
    }
    strip.advance(gotoh, rows, [&](int row, int column, Value diagonal) HWY_ATTR {
      return hn::Add(diagonal, Cells::load(entries[row], column));
    });
    for (int row = 0; row < Rows; ++row) {
      Cells::store(rows[row].cell, edge, row * edge_vectors);
      if constexpr (edge_vectors == 2) {
        Cells::store(rows[row].gap, edge, row * edge_vectors + 1);
      }
    }
  }

  static HWY_NOINLINE void sweep(const Group& group, const Profile<D> profile, const Value* tops,
                                 Lane* edge, Lane* results) {
    const Gotoh<M, Cells> gotoh(Cells::all(group.recurrence->open),
                                Cells::all(group.recurrence->extend));
    for (const Symbols string : group.streamed) {
      Strip<M, Cells, columns> strip;
      strip.restart(gotoh, [&](int column) HWY_ATTR { return tops[column + 1]; });
      std::size_t row = 0;
      for (; row + 2 <= string.size(); row += 2, edge += 2 * edge_lanes) {
        advance<2>(strip, gotoh, profile, &string[row], edge);
      }
      if (row < string.size()) {
        advance<1>(strip, gotoh, profile, &string[row], edge);
        edge += edge_lanes;
      }
      if (!string.empty()) {
        Cells::store(M == Mode::local ? hn::Max(strip.largest, Cells::load(results, 0))
                                      : Cells::load(edge - edge_lanes, 0),
                     results, 0);
      }
      results += Cells::lanes;
    }
  }
};
