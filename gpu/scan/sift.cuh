// A token depends only on where it starts, so the full rules can be tried at every suspect before
// it is known which of them start tokens. Suspects are sorted first, to keep a warp's lanes in
// step.
#pragma once

#include "gpu/runtime/planes.cuh"
#include "gpu/scan/kernels.hpp"
#include "gpu/scan/survey.cuh"
#include "gpu/scan/tile_text.cuh"

namespace lockstep::scan {

using gpu::is;
using gpu::Planes;

#include "gpu/scan/screen-inl.hpp"

namespace whole {
using Text = DeviceText;
#include "gpu/scan/lexer-inl.hpp"
}  // namespace whole

// The tokens at suspects. Those that a tile did not decide are decided when a walk needs them.
struct Verdicts {
  [[nodiscard]] __device__ Offset end_of(Offset at, whole::Lexer& lexer) const {
    const bool is_decided = (decided[at / block_bytes] >> at % block_bytes & 1) != 0;
    return is_decided ? at + marks.verdicts[at].length() : decide(at, lexer);
  }

  [[nodiscard]] __device__ __attribute__((noinline)) Offset decide(Offset at,
                                                                   whole::Lexer& lexer) const {
    const whole::Token token = lexer.token_at(at, blobs);
    marks.verdicts[at] = Verdict(token.kind, 0);
    return token.end;
  }

  DeviceText text;
  const std::uint8_t* blobs;
  Marks marks;
  std::uint32_t* decided;  // by block
};

// A thread has a block of the tile. Those in its margins are another tile's to sift.
class SiftTile {
 public:
  static constexpr unsigned threads = tile::Text::blocks;
  static constexpr unsigned own_begin = tile::Text::margin_before;
  static constexpr unsigned own_end = tile::Text::bytes - tile::Text::margin_after;
  static constexpr unsigned own_blocks = (own_end - own_begin) / block_bytes;

  struct Shared {
    std::array<Sieve, threads> sieves;
    std::array<std::uint32_t, threads> claimed;  // suspects that some thread tries
    std::array<unsigned, suspect_sorts> counts;
    std::array<std::uint16_t, own_end - own_begin> queue;
  };
  using Sorted = std::array<std::uint32_t, suspect_sorts>;
  using Window = Words<2 * block_bytes>;

  __device__ SiftTile(const Verdicts& all, Shared& shared)
      : all_(&all),
        shared_(&shared),
        origin_(Offset{blockIdx.x} * own_blocks * block_bytes - own_begin) {}

  [[nodiscard]] __device__ Window window() const {
    return {all_->text, first_byte() - screen_context_bytes};
  }

  static __device__ Planes<std::uint64_t> planes_of(const Window& window) {
    const Planes<unsigned> low = gpu::planes_of(window.words.data());
    const Planes<unsigned> high = gpu::planes_of(window.words.data() + block_bytes / 4);
    Planes<std::uint64_t> planes;
    for (unsigned plane = 0; plane < planes.size(); ++plane) {
      planes[plane] = std::uint64_t{high[plane]} << 32 | low[plane];
    }
    return planes;
  }

  [[nodiscard]] __device__ tile::Text stage(const Window& window,
                                            const Planes<std::uint64_t>& planes) const {
    Planes<unsigned> own_planes;
    for (unsigned plane = 0; plane < planes.size(); ++plane) {
      own_planes[plane] = own(planes[plane]);
    }
    return {all_->text.tables, window.words.data() + screen_context_bytes / 4, own_planes,
            inside()};
  }

  // The whole warp must call. Stores this thread's sieve, and returns the suspects to try.
  [[nodiscard]] __device__ Sorted screen(const Planes<std::uint64_t>& planes) const {
    const Screen<std::uint64_t> found = Screener(planes).screen();
    Sorted sorted;
    for (unsigned sort = 0; sort < suspect_sorts; ++sort) {
      sorted[sort] = own(found.suspects[sort]);
    }
    sorted[1] |= own(found.word) & contacts(own(found.mailbox), own(found.contact));

    // A text of wide characters has no other suspects to go on from.
    const std::uint32_t leads = own(found.leads);
    const std::uint32_t inner = own(found.inner) & ~(leads & (0 - leads));
    const Offset block = first_byte() / block_bytes;
    const bool is_own = threadIdx.x - own_begin / block_bytes < own_blocks && inside() != 0;
    const bool is_by_blob = is_own && (all_->blobs[block] | all_->blobs[block + 1]) != 0;
    // A tile knows of no blobs, nor that the text starts.
    const std::uint32_t can_try = is_own && !is_by_blob ? inside() & ~(block == 0 ? 1U : 0U) : 0;
    const std::uint32_t worth_trying = own(found.starts) & ~inner & can_try;
    std::uint32_t suspects = 0;
    for (std::uint32_t& bits : sorted) {
      const std::uint32_t fresh = bits & ~suspects;
      suspects |= bits;
      bits = fresh & worth_trying;
    }
    shared_->sieves[threadIdx.x] = {own(found.starts), suspects & can_try};
    shared_->claimed[threadIdx.x] = suspects & worth_trying;
    if (is_own) {
      all_->marks.sieves[block] = {own(found.starts), is_by_blob ? ~own(found.blank) : suspects};
      all_->decided[block] = suspects & worth_trying;
    }
    return sorted;
  }

  // The whole block must call. Returns how many the queue holds.
  [[nodiscard]] __device__ unsigned enqueue(const Sorted& sorted) const {
    if (threadIdx.x < suspect_sorts) {
      shared_->counts[threadIdx.x] = 0;
    }
    __syncthreads();
    std::array<unsigned, suspect_sorts> places;
    for (unsigned sort = 0; sort < suspect_sorts; ++sort) {
      places[sort] =
          sorted[sort] == 0 ? 0 : atomicAdd(&shared_->counts[sort], __popc(sorted[sort]));
    }
    __syncthreads();
    unsigned count = 0;
#pragma unroll
    for (unsigned sort = 0; sort < suspect_sorts; ++sort) {
      unsigned place = count + places[sort];
      for (std::uint32_t bits = sorted[sort]; bits != 0; bits &= bits - 1) {
        shared_->queue[place++] = threadIdx.x * block_bytes + lowest_bit(bits);
      }
      count += shared_->counts[sort];
    }
    __syncthreads();
    return count;
  }

  // The whole warp must call. A token that ends before a suspect which is not queued tries it too.
  __device__ void decide(const tile::Text& text, unsigned count) const {
    constexpr unsigned most_in_a_row = 6;
    for (unsigned index = threadIdx.x; index - gpu::lane_index() < count; index += threads) {
      unsigned place = index < count ? shared_->queue[index] : none;
      for (unsigned turn = 1; __any_sync(gpu::all_lanes, place != none) != 0; ++turn) {
        const unsigned end = place == none ? none : decide_at(text, place);
        place = turn < most_in_a_row && end < none ? claim_from(end) : none;
      }
    }
  }

 private:
  static constexpr unsigned none = tile::Text::bytes;

  static __device__ std::uint32_t own(std::uint64_t window) {
    return static_cast<std::uint32_t>(window >> screen_context_bytes);
  }
  [[nodiscard]] __device__ Offset first_byte() const { return origin_ + threadIdx.x * block_bytes; }
  [[nodiscard]] __device__ std::uint32_t inside() const {
    return first_byte() < all_->text.size ? places_up_to(first_byte(), all_->text.size) : 0;
  }
  [[nodiscard]] __device__ std::uint32_t* decided_of(unsigned place) const {
    return all_->decided + (origin_ + place) / block_bytes;
  }

  // Returns the token's end, if the tile can tell it.
  [[nodiscard]] __device__ unsigned decide_at(const tile::Text& text, unsigned place) const {
    tile::Text::forget_overrun();
    const tile::Token token = tile::Lexer(text).token_outside_blobs(place);
    if (tile::Text::has_overrun() || token.end - place > Verdict::longest) {
      atomicAnd(decided_of(place), ~(1U << place % block_bytes));
      return none;
    }
    all_->marks.verdicts[origin_ + place] = Verdict(token.kind, token.end - place);
    return token.end;
  }

  static __device__ __attribute__((noinline)) bool leads_to_contact(const DeviceText& text,
                                                                    Offset at) {
    const unsigned byte = text[text.run_end(set::mailbox, at)];
    return byte == '@' || byte == ':' || byte >= 0x80;
  }

  // Lanes stand to the warp as bytes do to a block. A short run that leaves the warp is taken to
  // reach a contact, and a long one is followed.
  [[nodiscard]] __device__ std::uint32_t contacts(std::uint32_t run, std::uint32_t marks) const {
    if (run == ~0U && gpu::lane_index() + 1 == gpu::warp_lanes &&
        !leads_to_contact(all_->text, first_byte() + block_bytes)) {
      run = 0;
    }
    const unsigned whole = __ballot_sync(gpu::all_lanes, run == ~0U);
    const unsigned reaching = __ballot_sync(gpu::all_lanes, (marks & (run ^ (run + 1))) != 0);
    const unsigned after = reaches_contact(whole, reaching, true) >> 1 | 1U << 31;
    return reaches_contact(run, marks, (after >> gpu::lane_index() & 1) != 0);
  }

  // The next suspect from a token's start, if it is in the same block and no other thread has it.
  [[nodiscard]] __device__ unsigned claim_from(unsigned place) const {
    const unsigned block = place / block_bytes;
    const Sieve sieve = shared_->sieves[block];
    const std::uint32_t from = 1U << place % block_bytes;
    const std::uint32_t later = (sieve.starts | from) & sieve.suspects & (0 - from);
    const std::uint32_t next = later & (0 - later);
    const bool is_won = next != 0 && (atomicOr(&shared_->claimed[block], next) & next) == 0;
    if (is_won) {
      atomicOr(decided_of(place), next);
    }
    return is_won ? block * block_bytes + lowest_bit(next) : none;
  }

  const Verdicts* all_;
  Shared* shared_;
  Offset origin_;  // the first tile's lies before the text
};

}  // namespace lockstep::scan
