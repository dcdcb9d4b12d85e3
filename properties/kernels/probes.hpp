// One probe for each intrinsic and wrapper. An expression sees the 64-bit operands a, b and c of
// its thread, the same as unsigned (ua) and int (ia), and the helpers of probes.cu.
#pragma once

#include <array>
#include <cstdint>

#include <lockstep/stream.hpp>

#include "properties/kernels/real_probes.hpp"

// clang-format off
#define LOCKSTEP_DPX_PROBES(PROBE, stem) \
  PROBE(stem##_s32, __##stem##_s32(ia, ib, ic)) \
  PROBE(stem##_u32, __##stem##_u32(ua, ub, uc)) \
  PROBE(stem##_s32_relu, __##stem##_s32_relu(ia, ib, ic)) \
  PROBE(stem##_s16x2, __##stem##_s16x2(ua, ub, uc)) \
  PROBE(stem##_u16x2, __##stem##_u16x2(ua, ub, uc)) \
  PROBE(stem##_s16x2_relu, __##stem##_s16x2_relu(ua, ub, uc))

#define LOCKSTEP_EXTREME_PROBES(PROBE, extreme) \
  LOCKSTEP_DPX_PROBES(PROBE, vi##extreme##3) \
  LOCKSTEP_DPX_PROBES(PROBE, viadd##extreme) \
  PROBE(vib##extreme##_s32, with_flags(__vib##extreme##_s32(ia, ib, &low), low, high)) \
  PROBE(vib##extreme##_u32, with_flags(__vib##extreme##_u32(ua, ub, &low), low, high)) \
  PROBE(vib##extreme##_s16x2, with_flags(__vib##extreme##_s16x2(ua, ub, &high, &low), low, high)) \
  PROBE(vib##extreme##_u16x2, with_flags(__vib##extreme##_u16x2(ua, ub, &high, &low), low, high)) \
  PROBE(vi##extreme##_s32_relu, __vi##extreme##_s32_relu(ia, ib)) \
  PROBE(vi##extreme##_s16x2_relu, __vi##extreme##_s16x2_relu(ua, ub)) \
  PROBE(v##extreme##s2, __v##extreme##s2(ua, ub)) \
  PROBE(v##extreme##u2, __v##extreme##u2(ua, ub)) \
  PROBE(extreme##_int, extreme(ia, ib)) \
  PROBE(extreme##_mixed, extreme(ia, ub)) \
  PROBE(extreme##_64, extreme(a, b)) \
  PROBE(reduce_##extreme##_int, FROM_SM_80(__reduce_##extreme##_sync(third, ia))) \
  PROBE(reduce_##extreme##_unsigned, FROM_SM_80(__reduce_##extreme##_sync(third, ua)))

#define LOCKSTEP_ATOMIC_PROBES(PROBE, name) \
  PROBE(name##_int, ATOMIC(name, ia, ib)) \
  PROBE(name##_unsigned, ATOMIC(name, ua, ub)) \
  PROBE(name##_64, ATOMIC(name, a, b))

#define LOCKSTEP_PACKED_PROBES_WITH_SIGN(PROBE, sign, n) \
  PROBE(packed_##sign##n, mixed(__vmax##sign##n(ua, ub), __vmin##sign##n(ua, ub), __vabsdiff##sign##n(ua, ub), __vsad##sign##n(ua, ub))) \
  PROBE(vavg##sign##n, __vavg##sign##n(ua, ub)) \
  PROBE(packed_saturated_##sign##n, mixed(__vadd##sign##s##n(ua, ub), __vsub##sign##s##n(ua, ub))) \
  PROBE(packed_order_##sign##n, mixed(__vcmpge##sign##n(ua, ub), __vcmpgt##sign##n(ua, ub), __vcmple##sign##n(ua, ub), \
                                   __vcmplt##sign##n(ua, ub), __vsetge##sign##n(ua, ub), __vsetlt##sign##n(ua, ub)))

#define LOCKSTEP_PACKED_PROBES(PROBE, n) \
  PROBE(packed_signs_##n, mixed(__vneg##n(ua), __vnegss##n(ua), __vabs##n(ua), __vabsss##n(ua))) \
  PROBE(packed_##n, mixed(__vadd##n(ua, ub), __vsub##n(ua, ub), __vhaddu##n(ua, ub), __vcmpeq##n(ua, ub), __vsetne##n(ua, ub)))

#define LOCKSTEP_GROUP_PROBES(PROBE, name, group) \
  PROBE(name##_ranks, meta_ranks(group)) \
  PROBE(name##_shuffles, exchanges(group, ua)) \
  PROBE(name##_votes, votes(group, ua)) \
  PROBE(name##_reductions, reductions(group, ua))

#define LOCKSTEP_PROBES(PROBE) \
  LOCKSTEP_REAL_PROBES(PROBE) \
  LOCKSTEP_GROUP_PROBES(PROBE, warp_tile, tile<32>()) \
  LOCKSTEP_GROUP_PROBES(PROBE, nested_tile, cg::tiled_partition<4>(tile<16>())) \
  LOCKSTEP_GROUP_PROBES(PROBE, labeled_group, lanes_alike(ub % 3)) \
  PROBE(tile_edges, mixed(tile<8>().shfl_xor(ua, 5), tile<8>().shfl_up(ua, 3), tile<8>().shfl_down(ua, 3))) \
  PROBE(binary_group, meta_ranks(cg::binary_partition(tile<8>(), ub % 3 == 0))) \
  PROBE(block_groups, mixed(ranks(cg::this_thread_block()), ranks(cg::tiled_partition(cg::this_thread_block(), 8)), \
                            cg::this_grid().thread_rank(), cg::this_grid().size())) \
  PROBE(activemask, active_in_a_branch(ua)) \
  LOCKSTEP_PACKED_PROBES(PROBE, 2) \
  LOCKSTEP_PACKED_PROBES(PROBE, 4) \
  LOCKSTEP_PACKED_PROBES_WITH_SIGN(PROBE, s, 2) \
  LOCKSTEP_PACKED_PROBES_WITH_SIGN(PROBE, u, 2) \
  LOCKSTEP_PACKED_PROBES_WITH_SIGN(PROBE, s, 4) \
  LOCKSTEP_PACKED_PROBES_WITH_SIGN(PROBE, u, 4) \
  PROBE(dp4a, mixed(__dp4a(ia, ib, ic), __dp4a(ua, ub, uc), __dp4a(make_char4(1, -2, 3, -4), make_char4(5, 6, -7, 8), ic))) \
  PROBE(mul24, mixed(__mul24(ia, ib), __umul24(ua, ub))) \
  PROBE(halving_adds, mixed(__hadd(ia, ib), __rhadd(ia, ib), __uhadd(ua, ub), __urhadd(ua, ub))) \
  PROBE(sad, mixed(__sad(ia, ib, uc), __usad(ua, ub, uc))) \
  PROBE(fns, __fns(ua, ub % 32, static_cast<int>(uc % 21) - 10)) \
  PROBE(named_extremes, mixed(umin(ua, ub), umax(ua, ub), llmin(la, lb), llmax(la, lb), ullmin(a, b), ullmax(a, b))) \
  PROBE(hinted_loads, mixed(__ldca(&operands->a), __ldlu(&operands->b), __ldcv(&operands->c))) \
  PROBE(hinted_stores, hinted_stores(reinterpret_cast<unsigned long long*>(result), a)) \
  PROBE(long_vector_layouts, layouts<long1, long2, long3, ulong2, ulong3>()) \
  PROBE(atomicAdd_block, ATOMIC(atomicAdd_block, ua, ub)) \
  PROBE(atomicMax_system, ATOMIC(atomicMax_system, ia, ib)) \
  PROBE(atomicCAS_block, ATOMIC(atomicCAS_block, ua, ub, uc)) \
  PROBE(atomicCAS_16, ATOMIC(atomicCAS, static_cast<unsigned short>(a), static_cast<unsigned short>(b), static_cast<unsigned short>(c))) \
  PROBE(popc, __popc(ua)) \
  PROBE(popcll, __popcll(a)) \
  PROBE(clz, __clz(ia)) \
  PROBE(clzll, __clzll(la)) \
  PROBE(ffs, __ffs(ia)) \
  PROBE(ffsll, __ffsll(la)) \
  PROBE(brev, __brev(ua)) \
  PROBE(brevll, __brevll(a)) \
  PROBE(byte_perm, __byte_perm(ua, ub, uc)) \
  PROBE(funnelshift_l, __funnelshift_l(ua, ub, uc % 70)) \
  PROBE(funnelshift_lc, __funnelshift_lc(ua, ub, uc % 70)) \
  PROBE(funnelshift_r, __funnelshift_r(ua, ub, uc % 70)) \
  PROBE(funnelshift_rc, __funnelshift_rc(ua, ub, uc % 70)) \
  PROBE(mulhi, __mulhi(ia, ib)) \
  PROBE(umulhi, __umulhi(ua, ub)) \
  PROBE(mul64hi, __mul64hi(la, lb)) \
  PROBE(umul64hi, __umul64hi(a, b)) \
  PROBE(dp2a_lo_int, __dp2a_lo(ia, ib, ic)) \
  PROBE(dp2a_hi_int, __dp2a_hi(ia, ib, ic)) \
  PROBE(dp2a_lo_unsigned, __dp2a_lo(ua, ub, uc)) \
  PROBE(dp2a_hi_unsigned, __dp2a_hi(ua, ub, uc)) \
  PROBE(vadd2, __vadd2(ua, ub)) \
  PROBE(vsub2, __vsub2(ua, ub)) \
  LOCKSTEP_EXTREME_PROBES(PROBE, max) \
  LOCKSTEP_EXTREME_PROBES(PROBE, min) \
  PROBE(ldg, __ldg(&operands->a)) \
  PROBE(ldcg, __ldcg(&operands->b)) \
  PROBE(ldcs, __ldcs(&operands->c)) \
  PROBE(vector_layouts, vector_layouts()) \
  PROBE(shfl, __shfl_sync(all, ua, ib, width)) \
  PROBE(shfl_64, __shfl_sync(all, a, ib, width)) \
  PROBE(shfl_short, __shfl_sync(all, static_cast<short>(a), ib, width)) \
  PROBE(shfl_float, bits_of(__shfl_sync(all, static_cast<float>(ia), ib, width))) \
  PROBE(shfl_double, bits_of(__shfl_sync(all, static_cast<double>(ia), ib, width))) \
  PROBE(shfl_masked, __shfl_sync(third, ua, static_cast<int>(lane % 3 + ub % 10 * 3))) \
  PROBE(shfl_up, __shfl_up_sync(all, ua, ub % 40, width)) \
  PROBE(shfl_down, __shfl_down_sync(all, ua, ub % 40, width)) \
  PROBE(shfl_xor, __shfl_xor_sync(all, ua, static_cast<int>(ub % 40), width)) \
  PROBE(ballot, __ballot_sync(all, ia & 6)) \
  PROBE(ballot_masked, __ballot_sync(third, ia & 6)) \
  PROBE(any, __any_sync(third, ua % 16 == 3)) \
  PROBE(all, __all_sync(third, ua % 16 != 3)) \
  PROBE(match_any, __match_any_sync(all, ua % 5)) \
  PROBE(match_any_64, __match_any_sync(third, a >> 62 << 62)) \
  PROBE(match_all, with_flags(__match_all_sync(third, ua % 16 == 3 ? 1U : 0U, &same), same, high)) \
  PROBE(reduce_add, FROM_SM_80(__reduce_add_sync(third, ia))) \
  PROBE(reduce_add_unsigned, FROM_SM_80(__reduce_add_sync(all, ua))) \
  PROBE(reduce_and, FROM_SM_80(__reduce_and_sync(third, ~(1U << ua % 32)))) \
  PROBE(reduce_or, FROM_SM_80(__reduce_or_sync(third, 1U << ua % 32))) \
  PROBE(reduce_xor, FROM_SM_80(__reduce_xor_sync(third, ua))) \
  PROBE(syncthreads_count, __syncthreads_count(ia & 6)) \
  PROBE(syncthreads_and, __syncthreads_and(ua % 128 != 3)) \
  PROBE(syncthreads_or, __syncthreads_or(ua % 128 == 3)) \
  LOCKSTEP_ATOMIC_PROBES(PROBE, atomicAdd) \
  LOCKSTEP_ATOMIC_PROBES(PROBE, atomicExch) \
  LOCKSTEP_ATOMIC_PROBES(PROBE, atomicMin) \
  LOCKSTEP_ATOMIC_PROBES(PROBE, atomicMax) \
  LOCKSTEP_ATOMIC_PROBES(PROBE, atomicAnd) \
  LOCKSTEP_ATOMIC_PROBES(PROBE, atomicOr) \
  LOCKSTEP_ATOMIC_PROBES(PROBE, atomicXor) \
  PROBE(atomicAdd_float, ATOMIC(atomicAdd, static_cast<float>(ia), static_cast<float>(ib))) \
  PROBE(atomicAdd_double, ATOMIC(atomicAdd, static_cast<double>(la), static_cast<double>(lb))) \
  PROBE(atomicExch_float, ATOMIC(atomicExch, static_cast<float>(ia), static_cast<float>(ib))) \
  PROBE(atomicMin_signed_64, ATOMIC(atomicMin, la, lb)) \
  PROBE(atomicMax_signed_64, ATOMIC(atomicMax, la, lb)) \
  PROBE(atomicSub_int, ATOMIC(atomicSub, ia, ib)) \
  PROBE(atomicSub_unsigned, ATOMIC(atomicSub, ua, ub)) \
  PROBE(atomicInc, ATOMIC(atomicInc, ua, ub)) \
  PROBE(atomicDec, ATOMIC(atomicDec, ua, ub)) \
  PROBE(atomicCAS_int, ATOMIC(atomicCAS, ia, ib, ic)) \
  PROBE(atomicCAS_unsigned, ATOMIC(atomicCAS, ua, ub, uc)) \
  PROBE(atomicCAS_64, ATOMIC(atomicCAS, a, b, c)) \
  PROBE(select, gpu::select(ua, ub, uc)) \
  PROBE(add_with_carries_1, sum_with_carries<1>(*operands)) \
  PROBE(add_with_carries_4, sum_with_carries<4>(*operands)) \
  PROBE(warp_inclusive_sum, gpu::warp_inclusive_sum(a)) \
  PROBE(warp_sum, gpu::warp_sum(ua)) \
  PROBE(warp_min, gpu::warp_min(ua | 1U << lane)) \
  PROBE(warp_or, gpu::warp_or(1U << ua % 32)) \
  PROBE(warp_reduce, gpu::warp_reduce(a, [](auto x, auto y) { return x ^ y; }))
// clang-format on

namespace lockstep::tests {

#define LOCKSTEP_PROBE_NAME(name, ...) #name,
inline constexpr auto probe_names = std::to_array({LOCKSTEP_PROBES(LOCKSTEP_PROBE_NAME)});
#undef LOCKSTEP_PROBE_NAME

struct Operands {
  unsigned long long a, b, c;
};

inline constexpr unsigned probe_block_threads = 64;
inline constexpr unsigned probe_threads = 48 * probe_block_threads;
// Every thread's result, on a card that is too old for the instruction.
inline constexpr std::uint64_t probe_unsupported = 0x756E737570706F72;

struct ProbeKernels {
  static constexpr const char* library = "lockstep_test_kernels";

  void (*run)(gpu::Stream&, unsigned probe, const Operands*, std::uint64_t* results);
};

}  // namespace lockstep::tests
