// The host's inner loops. As on a device, some strings are held while others stream by.
#pragma once

#include <hwy/aligned_allocator.h>

#include <string_view>

#include "workloads/similarity/job.hpp"

namespace lockstep::similarity::on_host {

// Bytes, code points, or a matrix's classes.
using Symbols = std::span<const std::uint32_t>;

// Grows, and holds whatever its last user left.
class AlignedBuffer {
 public:
  template <class T>
  T* take(std::size_t count) {
    if (bytes_ < count * sizeof(T)) {
      memory_ = hwy::AllocateAligned<std::uint8_t>(count * sizeof(T));
      bytes_ = memory_ ? count * sizeof(T) : 0;
      if (!memory_) {
        throw std::bad_alloc();
      }
    }
    return reinterpret_cast<T*>(memory_.get());
  }

 private:
  hwy::AlignedFreeUniquePtr<std::uint8_t[]> memory_;
  std::size_t bytes_ = 0;
};

// Gives a row of the profile to each symbol of the columns in hand. All others share row 0.
class RowNumbers {
 public:
  // Forgets the rows, if there are more than `kept`.
  void reset(std::size_t symbols, std::size_t kept = 0) {
    rows_.resize(symbols);
    if (numbered_.size() > kept) {
      for (const std::uint32_t symbol : numbered_) {
        rows_[symbol] = 0;
      }
      numbered_.clear();
    }
  }

  std::uint16_t add(std::uint32_t symbol) {
    if (rows_[symbol] == 0) {
      numbered_.push_back(symbol);
      rows_[symbol] = static_cast<std::uint16_t>(numbered_.size());
    }
    return rows_[symbol];
  }

  [[nodiscard]] const std::uint16_t* by_symbol() const { return rows_.data(); }
  [[nodiscard]] std::size_t count() const { return numbered_.size() + 1; }

 private:
  std::vector<std::uint16_t> rows_;
  std::vector<std::uint32_t> numbered_;
};

// One thread's memory.
struct Buffers {
  RowNumbers rows;
  AlignedBuffer profile, codes, edges, cells;
};

struct Substitutions {
  std::size_t symbols;  // one more than the largest
  int match, mismatch;
  bool has_table;
  // Plus 128, by streamed class and then held class.
  alignas(16) std::array<std::array<std::uint8_t, Matrix::max_classes>, Matrix::max_classes> table;
};

struct Group {
  // At most.
  [[nodiscard]] std::size_t rows() const {
    return streamed.back().data() + streamed.back().size() - streamed.front().data();
  }

  const Recurrence* recurrence;
  const Substitutions* substitutions;
  std::span<const Symbols> held;      // the first needs the most words or columns
  std::span<const Symbols> streamed;  // in the order of memory, unless they are those of pairs
  unsigned lane_bytes;
  // By streamed string, then held one. Whole vectors may be written for each streamed string.
  Score* scores;
  std::size_t stride;
};

using Kernel = void (*)(const Group&, Buffers&);

struct Kernels {
  std::size_t vector_bytes;  // 1 where there are no vectors
  Kernel side_by_side;       // a held string in each lane
  Kernel alone;              // one held string
  // A pair in each lane, with the scores side by side. Null if there is none.
  Kernel pairs = nullptr;
};

// Local alignments may have cells of one byte, which carry this in place of `bias`.
inline constexpr int byte_bias = 32;
// Cells grow by a step at a time, so the largest comes close to a limit before any passes it. A
// score above these may therefore be wrong, and no other is.
inline constexpr int largest_byte_step = 17;
inline constexpr int largest_byte_score = UINT8_MAX - byte_bias - largest_byte_step;
inline constexpr int largest_packed_score = UINT16_MAX - bias - INT8_MAX;

inline constexpr std::size_t max_lanes = 32;  // of two bytes or more
// A row of one word waits for the row before, so short strings go several vectors at a time.
inline constexpr int narrow_vectors = 4;
inline constexpr std::size_t max_held_strings = 1024;
// A longer string fills a vector well enough by itself.
inline constexpr std::size_t longest_in_a_pair_lane = 2048;
// Each streamed symbol then takes two vectors of memory.
inline constexpr std::size_t max_rows_side_by_side = std::size_t{1} << 19;

Kernels bit_kernels(std::string_view vectors);
Kernels cell_kernels(std::string_view vectors);

}  // namespace lockstep::similarity::on_host
