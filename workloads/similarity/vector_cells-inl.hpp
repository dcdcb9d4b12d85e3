// Cells in the lanes of a host vector, and their profile. Included once for each instruction set.

template <class D>
struct VectorCells {
  using Lane = hn::TFromD<D>;
  using Value = hn::Vec<D>;
  using Cost = Value;
  static constexpr bool has_three_way_max = false;
  static constexpr std::size_t lanes = hn::MaxLanes(D());

  static constexpr int lost_bias = sizeof(Lane) == 1 ? bias - byte_bias : 0;

  // Of a cell with the full bias, or of a cost, an entry or a code, which are all smaller.
  static HWY_INLINE Lane lane_of(int value) {
    return static_cast<Lane>(value >= bias ? value - lost_bias : value);
  }
  static HWY_INLINE std::uint32_t cell_of(Lane lane) { return lane + lost_bias; }

  static HWY_INLINE Value all(int value) { return hn::Set(D(), lane_of(value)); }
  static HWY_INLINE Value minus(Value cell, Cost cost) { return hn::Sub(cell, cost); }
  static HWY_INLINE Value max(Value a, Value b) { return hn::Max(a, b); }
  // The last operand is the one that comes late.
  static HWY_INLINE Value max(Value a, Value b, Value c) { return hn::Max(hn::Max(a, b), c); }
  static HWY_INLINE Value max_after(Value cell, Cost cost, Value other) {
    return hn::Max(hn::Sub(cell, cost), other);
  }

  static HWY_INLINE Value load(const Lane* vectors, std::size_t index) {
    return hn::Load(D(), &vectors[index * lanes]);
  }
  static HWY_INLINE void store(Value value, Lane* vectors, std::size_t index) {
    hn::Store(value, D(), &vectors[index * lanes]);
  }
};

// What each streamed symbol adds in each of some columns. A lane's columns are a stretch of a
// string.
template <class D>
class Profile {
  using Cells = VectorCells<D>;
  using Lane = typename Cells::Lane;
  using Value = typename Cells::Value;
  static constexpr Lane padding = sizeof(Lane) == 1 ? 0xFF : 0xFFFF;

 public:
  Profile(const Group& group, Buffers& buffers, std::size_t columns)
      : group_(&group),
        buffers_(&buffers),
        columns_(columns),
        codes_(buffers.codes.take<Lane>(columns * Cells::lanes)) {
    std::fill_n(codes_, columns * Cells::lanes, padding);
    buffers.rows.reset(group.substitutions->symbols);
    for (std::uint32_t symbol = 0;
         group.substitutions->has_table && symbol < group.substitutions->symbols; ++symbol) {
      buffers.rows.add(symbol);
    }
  }

  // Places outside the string are padding.
  void set_lane(std::size_t lane, Symbols string, std::int64_t first_place) {
    const std::int64_t end =
        std::min(static_cast<std::int64_t>(columns_), std::ssize(string) - first_place);
    for (std::int64_t column = std::max<std::int64_t>(0, -first_place); column < end; ++column) {
      codes_[column * Cells::lanes + lane] = buffers_->rows.add(string[first_place + column]);
    }
  }

  // Once every lane is set.
  void write() {
    const Substitutions& substitutions = *group_->substitutions;
    const Recurrence& recurrence = *group_->recurrence;
    const std::size_t rows = buffers_->rows.count();
    entries_ = buffers_->profile.take<Lane>(rows * columns_ * Cells::lanes);
    row_of_ = buffers_->rows.by_symbol();
    const Value of_padding = Cells::all(recurrence.padding_entry());
    const Value of_match = Cells::all(recurrence.entry(substitutions.match));
    const Value of_mismatch = Cells::all(recurrence.entry(-substitutions.mismatch));
    const Value shift = Cells::all(recurrence.entry(-128));
    for (std::size_t row = substitutions.has_table ? 1 : 0; row < rows; ++row) {
      for (std::size_t column = 0; column < columns_; ++column) {
        const Value codes = Cells::load(codes_, column);
        const Value entries =
            substitutions.has_table
                ? hn::Add(look_up(substitutions.table[row - 1].data(), codes), shift)
                : hn::IfThenElse(hn::Eq(codes, Cells::all(static_cast<int>(row))), of_match,
                                 of_mismatch);
        Cells::store(hn::IfThenElse(is_padding(column), of_padding, entries), entries_,
                     row * columns_ + column);
      }
    }
  }

  [[nodiscard]] HWY_INLINE const Lane* row(std::uint32_t symbol, std::size_t columns) const {
    return &entries_[row_of_[symbol] * columns * Cells::lanes];
  }
  [[nodiscard]] HWY_INLINE auto is_padding(std::size_t column) const {
    return hn::Eq(Cells::load(codes_, column), Cells::all(padding));
  }

 private:
  // table[code - 1], from 32 bytes.
  static HWY_INLINE Value look_up(const std::uint8_t* table, Value codes) {
    const Value classes = hn::And(hn::Sub(codes, Cells::all(1)), Cells::all(31));
#if HWY_TARGET == HWY_SCALAR
    return Cells::all(table[hn::GetLane(classes)]);
#else
    const hn::Repartition<std::uint8_t, D> bytes;
    const auto places = hn::BitCast(bytes, hn::And(classes, Cells::all(15)));
    const Value low = hn::BitCast(D(), hn::TableLookupBytes(hn::LoadDup128(bytes, table), places));
    const Value high =
        hn::BitCast(D(), hn::TableLookupBytes(hn::LoadDup128(bytes, table + 16), places));
    return hn::And(hn::IfThenElse(hn::TestBit(classes, Cells::all(16)), high, low),
                   Cells::all(0xFF));
#endif
  }

  const Group* group_;
  Buffers* buffers_;
  std::size_t columns_;
  Lane* codes_;  // each column's row number
  Lane* entries_ = nullptr;
  const std::uint16_t* row_of_ = nullptr;
};
