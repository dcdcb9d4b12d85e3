// A lane of a sweep that holds whole cells: one of 32 bits or two of 16 in each register.
#pragma once

#include "gpu/similarity/sweep.cuh"

namespace lockstep::similarity {

#define LOCKSTEP_RULE __device__ __forceinline__
#define LOCKSTEP_UNROLL _Pragma("unroll")
#include "gpu/similarity/gotoh-inl.hpp"

// Cells are positive, so a plain addition serves both halves of a register.
template <unsigned Strings>
struct RegisterCells {
  using Value = unsigned;
  using Cost = RegisterCost;
  static constexpr bool has_three_way_max = true;
  static constexpr bool is_packed = Strings == 2;

  static LOCKSTEP_RULE Value all(int value) {
    return static_cast<unsigned>(value) * (is_packed ? 0x10001 : 1);
  }
  static LOCKSTEP_RULE Value minus(Value cell, Cost cost) { return cell + cost.as_one_number; }
  static LOCKSTEP_RULE Value max(Value a, Value b) {
    return is_packed ? __vmaxu2(a, b) : ::max(a, b);
  }
  static LOCKSTEP_RULE Value max(Value a, Value b, Value c) {
    return is_packed ? __vimax3_u16x2(a, b, c) : __vimax3_u32(a, b, c);
  }
  static LOCKSTEP_RULE Value max_after(Value cell, Cost cost, Value other) {
    return is_packed ? __viaddmax_u16x2(cell, cost.as_halves, other)
                     : __viaddmax_u32(cell, cost.as_halves, other);
  }

  // A column takes 16 bits of the profile either way, and one dot product unpacks and adds them.
  // For two strings the upper byte is multiplied by -32768, so it holds -2 times the entry.
  static LOCKSTEP_RULE unsigned pack(const std::array<int, Strings>& entries) {
    return (is_packed ? (entries.front() & 0xFF) | (-2 * entries.back()) * 256 : entries.front()) &
           0xFFFF;
  }
  static LOCKSTEP_RULE Value plus_entry(Value cell, unsigned two_columns, int column) {
    const auto entries = static_cast<int>(two_columns);
    const auto base = static_cast<int>(cell);
    if constexpr (is_packed) {
      constexpr int weights = -0x7FFFFFFF;  // 1 and -32768
      return static_cast<Value>(column % 2 == 0 ? __dp2a_lo(weights, entries, base)
                                                : __dp2a_hi(weights, entries, base));
    } else {
      return static_cast<Value>(__dp2a_lo(entries, column % 2 == 0 ? 0x0001 : 0x0100, base));
    }
  }
};

template <LaneLayout Layout>
class CellLane {
  static constexpr Mode mode = Layout.mode;
  using Cells = RegisterCells<Layout.strings>;
  // A row of the profile is pieces of 8 columns, each with the lanes side by side.
  static constexpr unsigned piece_columns = 8;
  static constexpr unsigned pieces = Layout.columns / piece_columns;
  static constexpr unsigned piece_bytes = panel_lanes * sizeof(uint4);
  using Piece = std::array<unsigned, piece_columns / 2>;

 public:
  static constexpr LaneLayout layout = Layout;
  static constexpr bool has_short_steps = false;
  // For each row the last cell, then for each its gap, then the largest cell so far.
  using Edge = EdgeOf<Layout.edge_words()>;

  static __device__ Edge border(const Sweep& sweep) {
    const unsigned cell = Cells::all(bias + sweep.recurrence.border(0));
    Edge edge{};
    for (unsigned part = 0; part < edge.words.size(); ++part) {
      edge.words[part] =
          part < word_symbols ? cell : Gotoh<mode, Cells>(sweep.open, sweep.extend).gap_from(cell);
    }
    return edge;
  }

  // The whole block must call. Warps share out the pieces, and then the rows.
  static __device__ void write_profile(const Sweep& sweep, const Seat& seat, std::byte* profile) {
    const unsigned warps = blockDim.x / gpu::warp_lanes;
    const unsigned sharers = max(1U, warps / pieces);
    for (unsigned job = threadIdx.x / gpu::warp_lanes; seat.exists && job < pieces * sharers;
         job += warps) {
      const HeldPiece piece(sweep, seat, job % pieces);
      const auto write = [&](unsigned row, const auto& entry) {
        *reinterpret_cast<uint4*>(profile + row * Layout.row_bytes() + job % pieces * piece_bytes +
                                  gpu::lane_index() * sizeof(uint4)) = packed_piece(entry);
      };
#pragma unroll 1
      for (unsigned row = job / pieces; row < sweep.alphabet.rows(); row += sharers) {
        write(row, [&](unsigned half, unsigned column) {
          return entry_of(sweep, row, piece.symbols[half][column]);
        });
      }
      if (Layout.has_top_row() && job < pieces) {
        write(sweep.alphabet.rows(), [&](unsigned half, unsigned column) {
          return sweep.recurrence.border(piece.first_places[half] + static_cast<int>(column));
        });
      }
    }
  }

  __device__ CellLane(const Sweep& sweep, const Seat& seat, const std::byte* profile)
      : sweep_(&sweep),
        gotoh_(sweep.open, sweep.extend),
        profile_(profile),
        lane_offset_(lane_offset(sizeof(uint4))),
        is_sloped_(seat.is_head() && sweep.recurrence.slope != 0) {
    std::array<int, Layout.strings> corners{};
    for (unsigned half = 0; half < Layout.strings; ++half) {
      corners[half] = sweep.recurrence.border(
          seat.first_place(Layout, sweep.lengths[string_of(seat, half)]) - 1);
    }
    corner_ = Cells::plus_entry(gotoh_.zero(), Cells::pack(corners), 0);
  }

  __device__ __forceinline__ void restart() {
    if constexpr (Layout.has_top_row()) {
      Piece top{};
      strip_.restart(gotoh_, [&](int column) {
        if (column % piece_columns == 0) {
          top = load(sweep_->alphabet.rows() * Layout.row_bytes() + lane_offset_,
                     column / piece_columns);
        }
        return column < 0
                   ? corner_
                   : Cells::plus_entry(gotoh_.zero(), top[column % piece_columns / 2], column);
      });
    } else {
      strip_.restart(gotoh_, [&](int /*column*/) { return gotoh_.zero(); });
    }
  }

  // The entries are too many to hold, so they are loaded as they are needed.
  static __device__ __forceinline__ Word look_up(const Word& word) { return word; }

  __device__ __forceinline__ void advance(const Word& word, Edge& edge, std::uint32_t first_row) {
    if (Layout.takes_slope && is_sloped_) {
      for (unsigned row = 0; row < word_symbols; ++row) {
        edge.words[row] = Cells::all(bias + sweep_->recurrence.border(first_row + row));
      }
    }
    if constexpr (mode == Mode::local) {
      strip_.largest = Cells::max(strip_.largest, edge.words.back());
    }
    constexpr unsigned first_gap = mode == Mode::linear ? 0 : word_symbols;
    Handover<Cells> rows[word_symbols];
    std::array<Piece, word_symbols> entries;
    for (unsigned row = 0; row < word_symbols; ++row) {
      rows[row] = {edge.words[row], edge.words[first_gap + row]};
    }
    strip_.advance(gotoh_, rows, [&](int row, int column, unsigned diagonal) {
      if (column % piece_columns == 0) {
        entries[row] = entries_for(word.symbols[row], column / piece_columns);
      }
      return Cells::plus_entry(diagonal, entries[row][column % piece_columns / 2], column);
    });
    for (unsigned row = 0; row < word_symbols; ++row) {
      edge.words[first_gap + row] = rows[row].gap;
      edge.words[row] = rows[row].cell;
    }
    if constexpr (mode == Mode::local) {
      edge.words.back() = strip_.largest;
    }
  }

  // After the last word of a string, which had this many symbols.
  [[nodiscard]] __device__ __forceinline__ unsigned result(const Edge& edge,
                                                           unsigned symbols) const {
    if constexpr (mode == Mode::local) {
      return strip_.largest;
    } else {
      unsigned cell = edge.words[0];
      for (unsigned row = 1; row < word_symbols; ++row) {
        cell = row < symbols ? edge.words[row] : cell;
      }
      return cell;
    }
  }

 private:
  static constexpr std::uint32_t padding = Layout.digits == 1 ? 0 : UINT32_MAX;

  static __device__ std::uint32_t string_of(const Seat& seat, unsigned half) {
    return half == 0 ? seat.slot.first : seat.slot.second;
  }

  struct HeldPiece {
    __device__ HeldPiece(const Sweep& sweep, const Seat& seat, unsigned piece) {
      for (unsigned half = 0; half < Layout.strings; ++half) {
        const std::uint32_t length = sweep.lengths[string_of(seat, half)];
        const std::uint32_t* string = symbols_of(sweep, string_of(seat, half));
        first_places[half] =
            seat.first_place(Layout, length) + static_cast<int>(piece * piece_columns);
        for (unsigned column = 0; column < piece_columns; ++column) {
          const std::uint32_t place = first_places[half] + column;
          symbols[half][column] = place < length ? without_ending(string[place]) : padding;
        }
      }
    }

    std::array<int, Layout.strings> first_places;
    std::array<std::array<std::uint32_t, piece_columns>, Layout.strings> symbols;
  };

  static __device__ __forceinline__ int entry_of(const Sweep& sweep, unsigned row,
                                                 std::uint32_t held) {
    if constexpr (Layout.digits == 1) {
      return __ldg(&sweep.entries[row * table_stride + held]);
    } else {
      const unsigned digit = Layout.digits - 1 - (row >> sweep.alphabet.digit_bits);
      const int entry =
          ((held >> (8 * digit)) & 0xFF) == row ? sweep.match_entry : sweep.mismatch_entry;
      return held == padding ? sweep.recurrence.padding_entry() : entry;
    }
  }

  template <class Entry>
  static __device__ __forceinline__ uint4 packed_piece(const Entry& entry) {
    std::array<unsigned, piece_columns / 2> words{};
#pragma unroll
    for (unsigned column = 0; column < piece_columns; ++column) {
      std::array<int, Layout.strings> entries{};
      for (unsigned half = 0; half < Layout.strings; ++half) {
        entries[half] = entry(half, column);
      }
      words[column / 2] |= Cells::pack(entries) << (16 * (column % 2));
    }
    return {words[0], words[1], words[2], words[3]};
  }

  [[nodiscard]] __device__ __forceinline__ Piece load(unsigned row_offset, unsigned piece) const {
    const uint4 loaded =
        *reinterpret_cast<const uint4*>(profile_ + row_offset + piece * piece_bytes);
    return {loaded.x, loaded.y, loaded.z, loaded.w};
  }

  // A match scores no less than a mismatch, so the least entry of a symbol's digits is its own.
  [[nodiscard]] __device__ __forceinline__ Piece entries_for(std::uint32_t symbol,
                                                             unsigned piece) const {
    Piece entries = load(row_offset<Layout>(symbol, 0, lane_offset_), piece);
#pragma unroll
    for (unsigned digit = 1; digit < Layout.digits; ++digit) {
      const Piece other = load(row_offset<Layout>(symbol, digit, lane_offset_), piece);
      for (unsigned word = 0; word < entries.size(); ++word) {
        entries[word] = __vmins2(entries[word], other[word]);
      }
    }
    return entries;
  }

  const Sweep* sweep_;
  Gotoh<mode, Cells> gotoh_;
  const std::byte* profile_;
  unsigned lane_offset_;
  bool is_sloped_;
  unsigned corner_;
  Strip<mode, Cells, Layout.columns> strip_;
};

template <Mode M>
inline constexpr LaunchSweep launch_cell_sweep =
    launch_sweep<CellLane<packed_layout(M)>, CellLane<wide_layout(M, false)>,
                 CellLane<wide_layout(M, true)>, CellLane<digits_layout(M)>>;

}  // namespace lockstep::similarity
