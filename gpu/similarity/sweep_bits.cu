// A lane of a sweep that holds one bit for each cell.
#include "gpu/runtime/bit_logic.cuh"
#include "gpu/runtime/carry_chain.cuh"
#include "gpu/similarity/sweep.cuh"

namespace lockstep::similarity {
namespace {

#define LOCKSTEP_RULE __device__ __forceinline__
#define LOCKSTEP_UNROLL _Pragma("unroll")
#include "gpu/similarity/myers-inl.hpp"

// The changes down a column are queues of bits: a row takes the top one, and adds one at the
// bottom.
template <int Words>
struct RegisterBits {
  using Word = unsigned;
  using Carry = unsigned;

  // Two digits' masks, which cost nothing to combine on the way.
  struct Equal {
    Word low, high;
  };
  static constexpr unsigned a = gpu::first_input, b = gpu::second_input, c = gpu::third_input;

  static LOCKSTEP_RULE Word equal_and(Equal equal, Word word) {
    return gpu::logic < a & b & c > (equal.low, equal.high, word);
  }
  static LOCKSTEP_RULE Word equal_or(Equal equal, Word word) {
    return gpu::logic < (a & b) | c > (equal.low, equal.high, word);
  }
  static LOCKSTEP_RULE Word both(Word x, Word y) { return gpu::logic < a & b > (x, y, 0); }
  static LOCKSTEP_RULE Word none_of(Word x, Word y, Word z) {
    return gpu::logic<~(a | b | c)>(x, y, z);
  }
  static LOCKSTEP_RULE Word select_or_not(Word choice, Word x, Word y) {
    return gpu::logic < (a & b) | (~a & ~c) > (choice, x, y);
  }
  // An addition can go to the multiplier's pipe.
  static LOCKSTEP_RULE Word disjoint_either(Word x, Word y) { return x + y; }

  static LOCKSTEP_RULE void add(Word (&sum)[Words], const Word (&addend)[Words], Word& queue) {
    gpu::add_with_carries(sum, addend, queue);
  }

  static LOCKSTEP_RULE void shift(Word (&words)[Words], Word& queue) {
    Word below = queue;
    queue = __funnelshift_l(words[Words - 1], queue, 1);
    for (Word& word : words) {
      const Word shifted = __funnelshift_l(below, word, 1);
      below = word;
      word = shifted;
    }
  }
};

template <LaneLayout Layout>
class BitLane {
  static constexpr int words = Layout.columns / 32;
  static constexpr unsigned queue_shift = 32 - word_symbols;
  using Bits = RegisterBits<words>;
  struct alignas(4 * words) Masks {
    unsigned bits[words];
  };
  using Digits = std::array<Masks, Layout.digits>;

 public:
  static constexpr LaneLayout layout = Layout;
  // So short that a branch round them, for idle lanes, costs more than it saves.
  static constexpr bool has_short_steps = words == 1;
  // The rows whose last cell is one more than that above, and one less, from the top bit down.
  using Edge = EdgeOf<2>;

  static __device__ Edge border(const Sweep& /*sweep*/) { return {{~0U << queue_shift, 0}}; }

  // The whole block must call. A row has a bit for each column that has the row's digit.
  static __device__ void write_profile(const Sweep& sweep, const Seat& seat, std::byte* profile) {
    auto* masks = reinterpret_cast<Masks*>(profile) + gpu::lane_index();
    const unsigned warp = threadIdx.x / gpu::warp_lanes;
    const unsigned warps = blockDim.x / gpu::warp_lanes;
    for (unsigned row = warp; row < sweep.alphabet.rows(); row += warps) {
      masks[row * panel_lanes] = {};
    }
    __syncthreads();
    if (!seat.exists) {
      return;
    }
    const std::uint32_t length = sweep.lengths[seat.slot.first];
    const int first = seat.first_place(Layout, length);
    const std::uint32_t end = first + Layout.columns;
    const Word* string = &sweep.words[sweep.first_words[seat.slot.first]];
#pragma unroll 4
    for (std::uint32_t word = max(first, 0) / word_symbols + warp; word * word_symbols < end;
         word += warps) {
      const Word loaded = load_word(&string[word]);
      for (unsigned index = 0; index < word_symbols; ++index) {
        const std::uint32_t column = word * word_symbols + index - first;
        for (unsigned digit = 0; digit < Layout.digits && column < Layout.columns; ++digit) {
          const unsigned row = (without_ending(loaded.symbols[index]) >> (8 * digit)) & 0xFF;
          atomicOr(&masks[row * panel_lanes].bits[column / 32], 1U << column % 32);
        }
      }
    }
  }

  // Padding columns neither rise nor match, so they hand the border on as it is.
  __device__ BitLane(const Sweep& sweep, const Seat& seat, const std::byte* profile)
      : profile_(profile),
        lane_offset_(lane_offset(sizeof(Masks))),
        length_(sweep.lengths[seat.slot.first]) {
    const int padding = -seat.first_place(Layout, length_);
    for (int word = 0; word < words; ++word) {
      columns_[word] = __funnelshift_lc(0, ~0U, max(padding - 32 * word, 0));
    }
  }

  __device__ __forceinline__ void restart() {
    for (int word = 0; word < words; ++word) {
      strip_.rises[word] = columns_[word];
      strip_.falls[word] = 0;
    }
    distance_ = length_;
  }

  // Narrow masks are all loaded at once. Wide ones are too many to hold.
  [[nodiscard]] __device__ __forceinline__ auto look_up(const Word& word) const {
    if constexpr (words == 1) {
      std::array<Digits, word_symbols> rows{};
      for (unsigned row = 0; row < word_symbols; ++row) {
        rows[row] = digits_of(word.symbols[row]);
      }
      return rows;
    } else {
      return word.symbols;
    }
  }

  template <class Rows>
  __device__ __forceinline__ void advance(const Rows& rows, Edge& edge,
                                          std::uint32_t /*first_row*/) {
    auto& [more, less] = edge.words;
#pragma unroll
    for (const auto& row : rows) {
      const Digits digits = digits_of(row);
      typename Bits::Equal equal[words];
      for (int index = 0; index < words; ++index) {
        equal[index] = {digits[0].bits[index], digits[1].bits[index]};
        if constexpr (Layout.digits == 4) {
          equal[index].high =
              Bits::equal_and({digits[2].bits[index], digits[3].bits[index]}, equal[index].high);
        }
      }
      strip_.advance(equal, more, less);
    }
    distance_ += __popc(more) - __popc(less);
    more <<= queue_shift;
    less <<= queue_shift;
  }

  // After the last word of a string, which had this many symbols.
  [[nodiscard]] __device__ __forceinline__ unsigned result(const Edge& edge,
                                                           unsigned symbols) const {
    return distance_ - __popc(edge.words[0] << symbols) + __popc(edge.words[1] << symbols);
  }

 private:
  static __device__ __forceinline__ Digits digits_of(const Digits& digits) { return digits; }
  [[nodiscard]] __device__ __forceinline__ Digits digits_of(std::uint32_t symbol) const {
    Digits digits{};
    for (unsigned digit = 0; digit < Layout.digits; ++digit) {
      digits[digit] = *reinterpret_cast<const Masks*>(
          profile_ + row_offset<Layout>(symbol, digit, lane_offset_));
    }
    return digits;
  }

  const std::byte* profile_;
  unsigned lane_offset_;
  std::uint32_t length_;
  unsigned columns_[words];
  unsigned distance_ = 0;  // the last column's cell
  BitStrip<Bits, words> strip_;
};

constexpr LaunchSweep launch_bit_sweep =
    launch_sweep<BitLane<bits_layout(false, 2)>, BitLane<bits_layout(false, 4)>,
                 BitLane<bits_layout(true, 2)>, BitLane<bits_layout(true, 4)>>;

}  // namespace
}  // namespace lockstep::similarity

LOCKSTEP_EXPORT_KERNELS(lockstep::similarity::SweepKernels<lockstep::similarity::Mode::bits>,
                        similarity::launch_bit_sweep)
