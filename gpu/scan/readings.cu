#include "gpu/runtime/for_each.cuh"
#include "gpu/runtime/prefix_sum.cuh"
#include "gpu/scan/kernels.hpp"

namespace lockstep::scan {
namespace {

struct RankTokens {
  [[nodiscard]] __device__ Offset value(Offset token) const {
    return tokens.is_whitespace(token) ? 0 : 1;
  }
  __device__ void store(Offset token, Offset rank) const { ranks[token] = rank; }
  __device__ void operator()(Offset token) const {
    if (!tokens.is_whitespace(token)) {
      magnitudes[ranks[token]] = tokens.magnitude(token);
    }
  }
  TokenView tokens;
  Offset* ranks;
  std::int64_t* magnitudes;
};

void read_magnitudes(gpu::Stream& stream, gpu::Workspace& workspace, const TokenView& tokens,
                     Offset* ranks, std::int64_t* magnitudes) {
  const gpu::Phase phase(stream, "magnitudes");
  const RankTokens ranked{tokens, ranks, magnitudes};
  gpu::prefix_sum(stream, workspace, tokens.count, ranked);
  gpu::for_each(stream, tokens.count, ranked);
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
