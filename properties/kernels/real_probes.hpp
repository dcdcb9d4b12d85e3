// The probes of floating-point functions with exact results. Their expressions see the operands
// as floats (fa), doubles (da), pairs of halves (ha) and pairs of bfloat16 (ba) too.
#pragma once

// clang-format off
#define LOCKSTEP_EACH_ROUNDING(name, ...) \
  mixed(name##_rn(__VA_ARGS__), name##_rz(__VA_ARGS__), name##_ru(__VA_ARGS__), name##_rd(__VA_ARGS__))
#define LOCKSTEP_ROUNDED_PROBE(PROBE, name, ...) PROBE(name, LOCKSTEP_EACH_ROUNDING(__##name, __VA_ARGS__))

#define LOCKSTEP_ARITHMETIC_PROBES(PROBE, p, Real) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, p##add, p##a, p##b) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, p##sub, p##a, p##b) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, p##mul, p##a, p##b) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, p##div, p##a, p##b) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, p##rcp, p##a) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, p##sqrt, p##a) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, ll2##Real, la) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, ull2##Real, a) \
  LOCKSTEP_TO_INTEGER_PROBES(PROBE, Real, p##a) \
  PROBE(min_max_##Real, mixed(min(p##a, p##b), max(p##a, p##b))) \
  PROBE(fmin_fmax_##Real, mixed(fmin(p##a, p##b), fmax(p##a, p##b))) \
  PROBE(classify_##Real, mixed(isnan(p##a) != 0, isinf(p##a) != 0, isfinite(p##a) != 0, any_nan(abs(p##a)))) \
  PROBE(atomicAdd_any_##Real, ATOMIC(atomicAdd, p##a, p##b))

#define LOCKSTEP_TO_INTEGER_PROBES(PROBE, Real, x) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, Real##2int, x) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, Real##2uint, x) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, Real##2ll, x) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, Real##2ull, x)

#define LOCKSTEP_COMPARISON_PROBE(PROBE, p, half, name) \
  PROBE(half##_##name, mixed(__h##name(p##a.x, p##b.x), __h##name##2(p##a, p##b), __hb##name##2(p##a, p##b), \
                             __h##name##2_mask(p##a, p##b), __h##name##u2(p##a, p##b)))

#define LOCKSTEP_HALF_PROBES(PROBE, p, half, Half) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, float2##half, fa) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, short2##half, static_cast<short>(a)) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, ushort2##half, static_cast<unsigned short>(a)) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, int2##half, ia >> uc % 32) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, uint2##half, ua >> uc % 32) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, ll2##half, la >> uc % 64) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, ull2##half, a >> uc % 64) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, half##2short, p##a.x) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, half##2ushort, p##a.x) \
  LOCKSTEP_TO_INTEGER_PROBES(PROBE, half, p##a.x) \
  PROBE(half##2char, mixed(__##half##2char_rz(p##a.x), __##half##2uchar_rz(p##a.x))) \
  PROBE(half##2float, bits_of(__##half##2float(p##a.x))) \
  PROBE(double2##half, bits_of(__double2##half(any_nan(da)))) \
  PROBE(half##_casts, mixed(Half(fa), Half(any_nan(da)), Half(ia), static_cast<float>(p##a.x), \
                            static_cast<int>(p##a.x), static_cast<bool>(p##a.x))) \
  PROBE(half##_pairs, mixed(__floats2##half##2_rn(fa, fb), __float2##half##2_rn(fa), \
                            __float22##half##2_rn(make_float2(fb, fc)), __##half##22float2(p##a), \
                            __low2float(p##a), __high2float(p##b))) \
  PROBE(half##_moves, mixed(__low2##half(p##a), __high2##half(p##a), __low2##half##2(p##a), __high2##half##2(p##a), \
                            __lows2##half##2(p##a, p##b), __highs2##half##2(p##a, p##b), __lowhigh2highlow(p##a), \
                            __halves2##half##2(p##a.y, p##b.x), __##half##2##half##2(p##c.x), \
                            __##half##_as_short(p##a.x), __short_as_##half(static_cast<short>(a)))) \
  PROBE(half##_add, mixed(__hadd2(p##a, p##b), __hsub2_rn(p##a, p##b))) \
  PROBE(half##_mul, bits_of(__hmul2(p##a, p##b))) \
  PROBE(half##_div, bits_of(__h2div(p##a, p##b))) \
  PROBE(half##_fma, FROM_SM_80(bits_of(__hfma2(p##a, p##b, p##c)))) \
  PROBE(half##_fma_relu, FROM_SM_80(bits_of(__hfma2_relu(p##a, p##b, p##c)))) \
  PROBE(half##_fma_sat, FROM_SM_80(bits_of(__hfma2_sat(p##a, p##b, p##c)))) \
  PROBE(half##_sat, mixed(__hadd2_sat(p##a, p##b), __hmul2_sat(p##a, p##b))) \
  PROBE(half##_min_max, mixed(__hmin2(p##a, p##b), __hmax2(p##a, p##b))) \
  PROBE(half##_min_max_nan, mixed(__hmin2_nan(p##a, p##b), __hmax2_nan(p##a, p##b))) \
  PROBE(half##_neg_abs, mixed(__hneg2(p##a), __habs2(p##a))) \
  PROBE(half##_whole, mixed(h2ceil(p##a), h2floor(p##a), h2trunc(p##a), h2rint(p##a))) \
  PROBE(half##_classify, mixed(__hisnan(p##a.x), __hisinf(p##a.x), __hisnan2(p##a))) \
  LOCKSTEP_COMPARISON_PROBE(PROBE, p, half, eq) \
  LOCKSTEP_COMPARISON_PROBE(PROBE, p, half, ne) \
  LOCKSTEP_COMPARISON_PROBE(PROBE, p, half, lt) \
  LOCKSTEP_COMPARISON_PROBE(PROBE, p, half, le) \
  LOCKSTEP_COMPARISON_PROBE(PROBE, p, half, gt) \
  LOCKSTEP_COMPARISON_PROBE(PROBE, p, half, ge) \
  PROBE(half##_operators, by_operators(p##a.x, p##b.x)) \
  PROBE(half##_pair_operators, by_operators(p##a, p##b)) \
  PROBE(half##_shuffles, mixed(__shfl_xor_sync(all, p##a, 5), __shfl_down_sync(all, p##a.y, 3))) \
  PROBE(half##_atomicAdd, ATOMIC(atomicAdd, p##a.x, p##b.x)) \
  PROBE(half##_pair_atomicAdd, ATOMIC(atomicAdd, p##a, p##b))

#define LOCKSTEP_REAL_PROBES(PROBE) \
  LOCKSTEP_ARITHMETIC_PROBES(PROBE, f, float) \
  LOCKSTEP_ARITHMETIC_PROBES(PROBE, d, double) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, fmaf, fa, fb, fc) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, fma, da, db, dc) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, int2float, ia) \
  LOCKSTEP_ROUNDED_PROBE(PROBE, uint2float, ua) \
  PROBE(double2float, isnan(da) ? 0 : LOCKSTEP_EACH_ROUNDING(__double2float, da)) \
  PROBE(frsqrt_rn, bits_of(__frsqrt_rn(fa))) \
  PROBE(saturatef, bits_of(__saturatef(fa))) \
  PROBE(fdividef_by_a_huge_number, bits_of(any_nan(fabsf(__fdividef(fa, 0x1p127F + fminf(fabsf(fb), 1)))))) \
  PROBE(exact_c_functions, mixed(any_nan(fmaf(fa, fb, fc)), any_nan(sqrtf(fa)), any_nan(rintf(fa)), any_nan(fmodf(fa, fb)))) \
  PROBE(results_through_pointers, isfinite(fa) ? split_up(fa, fb) : 0) \
  PROBE(reinterpretations, mixed(__float_as_int(fa), __float_as_uint(fb), __int_as_float(ia), __uint_as_float(ub), \
                                 __double_as_longlong(da), __longlong_as_double(la), __double2hiint(db), \
                                 __double2loint(db), __hiloint2double(ia, ib))) \
  PROBE(math_constants, mixed(LOCKSTEP_CONSTANTS(), LOCKSTEP_CONSTANTS(_F), CUDART_MAX_NORMAL_F, CUDART_SQRT_2_OVER_PI_F, \
                              CUDART_SQRT_2PI, CUDART_SQRT_PIO2, CUDART_SQRT_2OPI, CUDART_TWOTHIRD, \
                              LOCKSTEP_HALF_CONSTANTS(FP16), LOCKSTEP_HALF_CONSTANTS(BF16))) \
  PROBE(atomicAdd_shared_float, added_in_shared(fa, fb)) \
  PROBE(atomicAdd_float2, FROM_SM_90(ATOMIC(atomicAdd, make_float2(fa, fb), make_float2(fb, fc)))) \
  LOCKSTEP_HALF_PROBES(PROBE, h, half, __half) \
  LOCKSTEP_HALF_PROBES(PROBE, b, bfloat16, __nv_bfloat16)

#define LOCKSTEP_CONSTANTS(F) \
  CUDART_INF##F, CUDART_NAN##F, CUDART_MIN_DENORM##F, CUDART_NEG_ZERO##F, CUDART_THIRD##F, CUDART_SQRT_TWO##F, \
  CUDART_SQRT_HALF##F, CUDART_PI##F, CUDART_PIO2##F, CUDART_PIO4##F, CUDART_3PIO4##F, CUDART_2_OVER_PI##F, \
  CUDART_L2E##F, CUDART_L2T##F, CUDART_LG2##F, CUDART_LGE##F, CUDART_LN2##F, CUDART_LNT##F, CUDART_LNPI##F
#define LOCKSTEP_HALF_CONSTANTS(T) \
  CUDART_ONE_##T, CUDART_NEG_ZERO_##T, CUDART_MIN_DENORM_##T, CUDART_MAX_NORMAL_##T, CUDART_INF_##T, CUDART_NAN_##T
// clang-format on
