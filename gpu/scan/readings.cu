#include "gpu/runtime/for_each.cuh"
#include "gpu/runtime/prefix_sum.cuh"
#include "gpu/scan/kernels.hpp"

namespace lockstep::scan {
namespace {

// The sum is over warps of tokens, and a ballot does the rest.
struct RankTokens {
  static constexpr unsigned turns = 16;  // of a warp

  [[nodiscard]] __device__ bool is_significant(Offset token) const {
    return token < tokens.count && !tokens.is_whitespace(token);
  }
  [[nodiscard]] __device__ Offset value(Offset warp) const {
    unsigned count = 0;
    for (unsigned lane = 0; lane < gpu::warp_lanes; ++lane) {
      count += is_significant(warp * gpu::warp_lanes + lane) ? 1 : 0;
    }
    return count;
  }
  __device__ void store(Offset warp, Offset rank) const { warp_ranks[warp] = rank; }

  // Numbers are slow, so they are left for last, when most lanes have one.
  __device__ void operator()(Offset thread) const {
    const Offset first = (thread - gpu::lane_index()) * turns + gpu::lane_index();
    unsigned numbers = 0;
    for (unsigned turn = 0; turn < turns; ++turn) {
      const Offset token = first + turn * gpu::warp_lanes;
      const unsigned significant = __ballot_sync(gpu::all_lanes, is_significant(token));
      if (token < tokens.count) {
        const Offset rank = warp_ranks[token / gpu::warp_lanes] +
                            __popc(significant & ((1U << gpu::lane_index()) - 1));
        ranks[token] = rank;
        if (tokens.kinds[token] == Kind::number) {
          numbers |= 1U << turn;
        } else if (is_significant(token)) {
          magnitudes[rank] =
              length_magnitude(tokens.text, tokens.starts[token + 1] - tokens.starts[token]);
        }
      }
    }
    for (; numbers != 0; numbers &= numbers - 1) {
      const Offset token = first + lowest_bit(numbers) * gpu::warp_lanes;
      magnitudes[ranks[token]] = tokens.magnitude(token);
    }
  }
  TokenView tokens;
  Offset* warp_ranks;
  Offset* ranks;
  std::int64_t* magnitudes;
};

void read_magnitudes(gpu::Stream& stream, gpu::Workspace& workspace, const TokenView& tokens,
                     Offset* ranks, std::int64_t* magnitudes) {
  const gpu::Phase phase(stream, "magnitudes");
  gpu::Scratch scratch(workspace);
  const auto warps = divide_up<Offset>(tokens.count, gpu::warp_lanes);
  const RankTokens ranked{tokens, scratch.take<Offset>(warps + 1).data(), ranks, magnitudes};
  gpu::prefix_sum(stream, workspace, warps, ranked);
  gpu::for_each(stream, divide_up<Offset>(warps, RankTokens::turns) * gpu::warp_lanes, ranked);
}

void read_spectrum(gpu::Stream& stream, const Spectrum& spectrum) {
  const gpu::Phase phase(stream, "spectrum");
  for_each_reading(spectrum,
                   [&](Offset count, const auto& read) { gpu::for_each(stream, count, read); });
}

}  // namespace
}  // namespace lockstep::scan

LOCKSTEP_EXPORT_KERNELS(lockstep::scan::ReadingKernels, lockstep::scan::read_magnitudes,
                        lockstep::scan::read_spectrum)
