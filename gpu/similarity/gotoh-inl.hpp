// The recurrence on cells of any width. The host includes this once for each instruction set, so it
// has no guard and no namespace. `Cells` has a `Value` of unsigned cells and their arithmetic.

// What one row hands from a column to the next.
template <class Cells>
struct Handover {
  typename Cells::Value cell;
  typename Cells::Value gap;  // the best with a gap along the row, in the next column
};

template <Mode M, class Cells>
class Gotoh {
 public:
  using Value = typename Cells::Value;

  LOCKSTEP_RULE Gotoh(typename Cells::Cost open, typename Cells::Cost extend)
      : open_(open), extend_(extend), zero_(Cells::all(bias)) {}

  [[nodiscard]] LOCKSTEP_RULE Value zero() const { return zero_; }

  // The gap that a border's cell starts.
  [[nodiscard]] LOCKSTEP_RULE Value gap_from(Value border) const {
    return M == Mode::affine ? Cells::minus(border, open_) : border;
  }

  // One cell, from its diagonal plus its entry. Moves both gaps past it. A local alignment's
  // floor of zero rides on the gap along the row.
  LOCKSTEP_RULE Value cell(Value paired, Value& along, Value& down) const {
    const Value best = Cells::max(paired, down, along);
    if constexpr (M == Mode::linear) {
      along = down = best;
    } else {
      // A gap that follows one along the row is no better than the same two in the other order.
      // Leaving it out shortens the chain from cell to cell, and is free without a three-way max.
      const Value opened =
          Cells::minus(Cells::has_three_way_max ? best : Cells::max(paired, down), open_);
      if constexpr (M == Mode::affine) {
        along = Cells::max(along, opened);
        down = Cells::max(down, opened);
      } else {
        along = Cells::max(opened, zero_, Cells::minus(along, extend_));
        down = Cells::max_after(down, extend_, opened);
      }
    }
    return best;
  }

 private:
  typename Cells::Cost open_, extend_;
  Value zero_;
};

// A few columns of the table, in registers.
template <Mode M, class Cells, int Columns>
class Strip {
 public:
  using Value = typename Cells::Value;

  // top(column) is the border above it; top(-1) is the corner.
  template <class Top>
  LOCKSTEP_RULE void restart(const Gotoh<M, Cells>& gotoh, const Top& top) {
    corner_ = top(-1);
    largest = gotoh.zero();
    LOCKSTEP_UNROLL
    for (int column = 0; column < Columns; ++column) {
      cells_[column] = top(column);
      down_[column] = gotoh.gap_from(cells_[column]);
    }
  }

  // Some rows, whose edges go from the left side to the right. pair(row, column, diagonal) adds an
  // entry. Cells are taken by antidiagonals, so that each row's chain hides the others' delays.
  template <int Rows, class Pair>
  LOCKSTEP_RULE void advance(const Gotoh<M, Cells>& gotoh, Handover<Cells> (&edges)[Rows],
                             const Pair& pair) {
    Value paired[Rows];
    LOCKSTEP_UNROLL
    for (int diagonal = 0; diagonal < Columns + Rows - 1; ++diagonal) {
      LOCKSTEP_UNROLL
      for (int row = 0; row < Rows; ++row) {
        const int column = diagonal - row;
        if (column == 0) {
          paired[row] = pair(row, 0, corner_);
          corner_ = edges[row].cell;
        }
        if (column >= 0 && column < Columns) {
          // Taken before the cell is overwritten, which then needs no copy.
          const Value next =
              column + 1 < Columns ? pair(row, column + 1, cells_[column]) : paired[row];
          step(gotoh, column, paired[row], edges[row]);
          paired[row] = next;
        }
      }
    }
  }

  Value largest;

 private:
  LOCKSTEP_RULE void step(const Gotoh<M, Cells>& gotoh, int column, Value paired,
                          Handover<Cells>& edge) {
    const Value cell = M == Mode::linear ? gotoh.cell(paired, edge.cell, cells_[column])
                                         : gotoh.cell(paired, edge.gap, down_[column]);
    if (M == Mode::local && column % 2 == 1) {
      largest = Cells::max(edge.cell, cell, largest);
    }
    cells_[column] = edge.cell = cell;
  }

  Value corner_;
  Value cells_[Columns];
  Value down_[Columns];
};
