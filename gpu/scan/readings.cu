#include "gpu/runtime/for_each.cuh"
#include "gpu/runtime/prefix_sum.cuh"
#include "gpu/scan/kernels.hpp"

namespace lockstep::scan {
namespace {

static_assert(Ranks::tokens == gpu::warp_lanes);
constexpr unsigned turns = 16;  // of a warp, each over one Ranks

__device__ Offset first_token_of(Offset thread) {
  return (thread - gpu::lane_index()) * turns + gpu::lane_index();
}

struct MarkSignificant {
  __device__ void operator()(Offset thread) const {
    std::uint32_t own = 0;
    for (unsigned turn = 0; turn < turns; ++turn) {
      const Offset token = first_token_of(thread) + turn * Ranks::tokens;
      const std::uint32_t bits =
          __ballot_sync(gpu::all_lanes, token < tokens.count && !tokens.is_whitespace(token));
      own = turn == gpu::lane_index() ? bits : own;
    }
    const Offset group = thread / gpu::warp_lanes * turns + gpu::lane_index();
    if (gpu::lane_index() < turns && group * Ranks::tokens < tokens.count) {
      ranks[group].significant = own;
    }
  }
  TokenView tokens;
  Ranks* ranks;
};

struct CountSignificant {
  [[nodiscard]] __device__ Offset value(Offset group) const {
    return __popc(ranks[group].significant);
  }
  __device__ void store(Offset group, Offset rank) const { ranks[group].before = rank; }
  Ranks* ranks;
};

// Numbers are slow, so a warp lists its own, and then every lane has one.
struct Measure {
  // These turns' loads all start before any store, which they would otherwise have to wait for.
  static constexpr unsigned turns_at_once = 4;
  struct Facts {
    Kind kind;
    Offset rank, length;
  };

  [[nodiscard]] __device__ Facts facts_of(Offset token) const {
    const Offset held = std::min(token, tokens.count - 1);
    const Kind kind = tokens.kinds[held];
    return {token == held ? kind : Kind::whitespace, tokens.rank_of(held),
            tokens.starts[held + 1] - tokens.starts[held]};
  }

  __device__ void operator()(Offset thread) const {
    __shared__ std::uint16_t lists[gpu::for_each_threads / gpu::warp_lanes][turns * Ranks::tokens];
    std::uint16_t* list = lists[threadIdx.x / gpu::warp_lanes];
    const Offset first = first_token_of(thread) - gpu::lane_index();
    unsigned numbers = 0;
    for (unsigned begin = 0; begin < turns; begin += turns_at_once) {
      const auto place_of = [&](unsigned turn) {
        return (begin + turn) * Ranks::tokens + gpu::lane_index();
      };
      std::array<Facts, turns_at_once> facts;
#pragma unroll
      for (unsigned turn = 0; turn < turns_at_once; ++turn) {
        facts[turn] = facts_of(first + place_of(turn));
      }
#pragma unroll
      for (unsigned turn = 0; turn < turns_at_once; ++turn) {
        const auto [kind, rank, length] = facts[turn];
        const unsigned bits = __ballot_sync(gpu::all_lanes, kind == Kind::number);
        if (kind == Kind::number) {
          list[numbers + __popc(bits & ((1U << gpu::lane_index()) - 1))] = place_of(turn);
        } else if (kind != Kind::whitespace) {
          magnitudes[rank] = length_magnitude(tokens.text, length);
        }
        numbers += __popc(bits);
      }
    }
    __syncwarp();
    for (unsigned index = gpu::lane_index(); index < numbers; index += gpu::warp_lanes) {
      magnitudes[tokens.rank_of(first + list[index])] = tokens.magnitude(first + list[index]);
    }
  }
  TokenView tokens;
  std::int64_t* magnitudes;
};

void read_magnitudes(gpu::Stream& stream, gpu::Workspace& workspace, const TokenView& tokens,
                     Ranks* ranks, std::int64_t* magnitudes) {
  const gpu::Phase phase(stream, "magnitudes");
  const auto groups = divide_up<Offset>(tokens.count, Ranks::tokens);
  const Offset threads = divide_up<Offset>(groups, turns) * gpu::warp_lanes;
  gpu::for_each(stream, threads, MarkSignificant{tokens, ranks});
  gpu::prefix_sum(stream, workspace, groups, CountSignificant{ranks});
  Measure measure{tokens, magnitudes};
  measure.tokens.ranks = ranks;
  gpu::for_each(stream, threads, measure);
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
