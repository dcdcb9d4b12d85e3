// Small kernels that can each be told to make one mistake. With Bug::none they are right.
#pragma once

#include <cstdint>
#include <span>

#include <lockstep/stream.hpp>

// clang-format off
#define LOCKSTEP_BUGS(BUG) \
  BUG(none) \
  BUG(missing_syncthreads) BUG(divergent_barrier) BUG(global_read_past_end) \
  BUG(global_read_before_start) BUG(global_write_past_end) BUG(shared_read_past_end) \
  BUG(shared_write_past_end) BUG(uninitialised_shared) BUG(unwritten_last) BUG(dropped_tail_tile) \
  BUG(changed_input) BUG(sign_extension) BUG(too_many_threads) BUG(empty_grid) \
  BUG(missing_syncwarp) BUG(wrong_lane_mask) BUG(non_atomic_update) BUG(overflow_16_bits) \
  BUG(missing_fence) BUG(deadlock_between_blocks) BUG(misaligned_vector) \
  BUG(padding_byte_in_data) BUG(order_from_atomics) \
  BUG(uncleared_scratch) BUG(stale_workspace) BUG(accumulating_output) BUG(missing_stream_wait) \
  BUG(work_left_on_stream) BUG(cached_result) BUG(host_pointer) BUG(use_after_free) BUG(host_crash) \
  BUG(endless_loop)
// clang-format on

namespace lockstep::wrong {

#define LOCKSTEP_BUG_ENUMERATOR(name) name,
enum class Bug : std::uint8_t { LOCKSTEP_BUGS(LOCKSTEP_BUG_ENUMERATOR) };
#undef LOCKSTEP_BUG_ENUMERATOR

inline constexpr unsigned tile = 64;
inline constexpr std::uint8_t wanted_byte = 0xFF;

using Bytes = std::span<const std::uint8_t>;

struct SumScratch {
  unsigned total, blocks_done;
};

struct Kernels {
  static constexpr const char* library = "lockstep_wrong_kernels";

  // sums[i] = bytes[i] + bytes[i + 1], with 0 after the last.
  void (*neighbours)(gpu::Stream&, Bug, Bytes, unsigned* sums);
  // The sum of squares. The scratch starts as zeros, and has a partial sum for each tile after it.
  void (*squares)(gpu::Stream&, Bug, Bytes, SumScratch* scratch, unsigned* partials, unsigned* sum);
  // Adds the number of wanted bytes to `count`.
  void (*count)(gpu::Stream&, Bug, Bytes, unsigned* count);
  // The odd bytes in order, at the front of `odd`. `taken` starts as zero.
  void (*keep_odd)(gpu::Stream&, Bug, Bytes, unsigned* taken, std::uint8_t* odd);
};

}  // namespace lockstep::wrong
