// The arithmetic, comparisons, operators and atomics of half-inl.hpp. Each rule is written on the
// operands as floats, a, b and c, and its result is rounded once.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's names
// NOLINTBEGIN(bugprone-macro-parentheses): some arguments are types or operators

#define LOCKSTEP_UNARY(name, pair_name, rule)  \
  inline LOCKSTEP_HALF name(LOCKSTEP_HALF x) { \
    const float a = LOCKSTEP_WIDE(x);          \
    return LOCKSTEP_NARROW(rule);              \
  }                                            \
  inline LOCKSTEP_PAIR pair_name(LOCKSTEP_PAIR a) { return {name(a.x), name(a.y)}; }

#define LOCKSTEP_BINARY(name, pair_name, rule)                       \
  inline LOCKSTEP_HALF name(LOCKSTEP_HALF x, LOCKSTEP_HALF y) {      \
    const float a = LOCKSTEP_WIDE(x);                                \
    const float b = LOCKSTEP_WIDE(y);                                \
    return LOCKSTEP_NARROW(rule);                                    \
  }                                                                  \
  inline LOCKSTEP_PAIR pair_name(LOCKSTEP_PAIR a, LOCKSTEP_PAIR b) { \
    return {name(a.x, b.x), name(a.y, b.y)};                         \
  }

#define LOCKSTEP_ARITHMETIC(name, rule)                  \
  LOCKSTEP_BINARY(__h##name, __h##name##2, rule)         \
  LOCKSTEP_BINARY(__h##name##_rn, __h##name##2_rn, rule) \
  LOCKSTEP_BINARY(__h##name##_sat, __h##name##2_sat, lockstep::emulator::saturated(rule))

#define LOCKSTEP_FUSED(suffix, rule)                                                        \
  inline LOCKSTEP_HALF __hfma##suffix(LOCKSTEP_HALF a, LOCKSTEP_HALF b, LOCKSTEP_HALF c) {  \
    const double sum = lockstep::emulator::multiply_add_to_narrow(                          \
        LOCKSTEP_WIDE(a), LOCKSTEP_WIDE(b), LOCKSTEP_WIDE(c));                              \
    return LOCKSTEP_NARROW(rule);                                                           \
  }                                                                                         \
  inline LOCKSTEP_PAIR __hfma2##suffix(LOCKSTEP_PAIR a, LOCKSTEP_PAIR b, LOCKSTEP_PAIR c) { \
    return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)};                  \
  }

LOCKSTEP_ARITHMETIC(add, lockstep::emulator::multiply_add_to_narrow(a, 1, b))
LOCKSTEP_ARITHMETIC(sub, lockstep::emulator::multiply_add_to_narrow(a, 1, -b))
LOCKSTEP_ARITHMETIC(mul, static_cast<double>(a) * b)
LOCKSTEP_BINARY(__hdiv, __h2div, static_cast<double>(a) / b)
LOCKSTEP_BINARY(__hmin, __hmin2, fminf(a, b))
LOCKSTEP_BINARY(__hmax, __hmax2, fmaxf(a, b))
LOCKSTEP_BINARY(__hmin_nan, __hmin2_nan, isunordered(a, b) ? NAN : fminf(a, b))
LOCKSTEP_BINARY(__hmax_nan, __hmax2_nan, isunordered(a, b) ? NAN : fmaxf(a, b))
LOCKSTEP_FUSED(, sum)
LOCKSTEP_FUSED(_sat, lockstep::emulator::saturated(sum))
LOCKSTEP_FUSED(_relu, sum <= 0 ? 0 : sum)
LOCKSTEP_UNARY(__hneg, __hneg2, -a)
LOCKSTEP_UNARY(__habs, __habs2, fabsf(a))

#define LOCKSTEP_FUNCTION(name, rule) LOCKSTEP_UNARY(h##name, h2##name, rule)
#define LOCKSTEP_AS_IN_C(name) LOCKSTEP_FUNCTION(name, name(static_cast<double>(a)))
LOCKSTEP_AS_IN_C(ceil)
LOCKSTEP_AS_IN_C(floor)
LOCKSTEP_AS_IN_C(trunc)
LOCKSTEP_AS_IN_C(rint)
LOCKSTEP_AS_IN_C(sqrt)
LOCKSTEP_AS_IN_C(rsqrt)
LOCKSTEP_AS_IN_C(exp)
LOCKSTEP_AS_IN_C(exp2)
LOCKSTEP_AS_IN_C(exp10)
LOCKSTEP_AS_IN_C(log)
LOCKSTEP_AS_IN_C(log2)
LOCKSTEP_AS_IN_C(log10)
LOCKSTEP_AS_IN_C(sin)
LOCKSTEP_AS_IN_C(cos)
LOCKSTEP_AS_IN_C(tanh)
LOCKSTEP_FUNCTION(tanh_approx, tanhf(a))
LOCKSTEP_FUNCTION(rcp, 1.0 / a)

inline bool __hisnan(LOCKSTEP_HALF a) { return isnan(LOCKSTEP_WIDE(a)); }

inline LOCKSTEP_PAIR __hisnan2(LOCKSTEP_PAIR a) {
  return {LOCKSTEP_NARROW(__hisnan(a.x)), LOCKSTEP_NARROW(__hisnan(a.y))};
}

inline int __hisinf(LOCKSTEP_HALF a) { return __builtin_isinf_sign(LOCKSTEP_WIDE(a)); }

#define LOCKSTEP_TEST(name, rule)                                                        \
  inline bool __h##name(LOCKSTEP_HALF x, LOCKSTEP_HALF y) {                              \
    const float a = LOCKSTEP_WIDE(x);                                                    \
    const float b = LOCKSTEP_WIDE(y);                                                    \
    return rule;                                                                         \
  }                                                                                      \
  inline LOCKSTEP_PAIR __h##name##2(LOCKSTEP_PAIR a, LOCKSTEP_PAIR b) {                  \
    return {LOCKSTEP_NARROW(__h##name(a.x, b.x)), LOCKSTEP_NARROW(__h##name(a.y, b.y))}; \
  }                                                                                      \
  inline unsigned __h##name##2_mask(LOCKSTEP_PAIR a, LOCKSTEP_PAIR b) {                  \
    return (__h##name(a.x, b.x) ? 0xFFFF : 0) | (__h##name(a.y, b.y) ? 0xFFFF0000 : 0);  \
  }                                                                                      \
  inline bool __hb##name##2(LOCKSTEP_PAIR a, LOCKSTEP_PAIR b) {                          \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                   \
  }
// A NaN fails the first form and passes the second.
#define LOCKSTEP_COMPARISON(name, relation)               \
  LOCKSTEP_TEST(name, !isunordered(a, b) && a relation b) \
  LOCKSTEP_TEST(name##u, isunordered(a, b) || a relation b)
LOCKSTEP_COMPARISON(eq, ==)
LOCKSTEP_COMPARISON(ne, !=)
LOCKSTEP_COMPARISON(lt, <)
LOCKSTEP_COMPARISON(le, <=)
LOCKSTEP_COMPARISON(gt, >)
LOCKSTEP_COMPARISON(ge, >=)

#define LOCKSTEP_OPERATOR(T, sign, function)                                \
  inline T operator sign(const T& a, const T& b) { return function(a, b); } \
  inline T& operator sign##=(T & a, const T & b) { return a = function(a, b); }
#define LOCKSTEP_RELATION(T, sign, function) \
  inline bool operator sign(const T& a, const T& b) { return function(a, b); }
#define LOCKSTEP_STEP(T, sign, step)                               \
  inline T& operator sign##sign(T & a) { return a sign## = step; } \
  inline T operator sign##sign(T& a, int) {                        \
    const T old = a;                                               \
    sign##sign a;                                                  \
    return old;                                                    \
  }
#define LOCKSTEP_OPERATORS(T, two, all, divide, one) \
  LOCKSTEP_OPERATOR(T, +, __hadd##two)               \
  LOCKSTEP_OPERATOR(T, -, __hsub##two)               \
  LOCKSTEP_OPERATOR(T, *, __hmul##two)               \
  LOCKSTEP_OPERATOR(T, /, divide)                    \
  LOCKSTEP_RELATION(T, ==, all##eq##two)             \
  LOCKSTEP_RELATION(T, !=, all##neu##two)            \
  LOCKSTEP_RELATION(T, <, all##lt##two)              \
  LOCKSTEP_RELATION(T, <=, all##le##two)             \
  LOCKSTEP_RELATION(T, >, all##gt##two)              \
  LOCKSTEP_RELATION(T, >=, all##ge##two)             \
  LOCKSTEP_STEP(T, +, one)                           \
  LOCKSTEP_STEP(T, -, one)                           \
  inline T operator+(const T& a) { return a; }       \
  inline T operator-(const T& a) { return __hneg##two(a); }
#ifndef LOCKSTEP_NO_HALF_OPERATORS
LOCKSTEP_OPERATORS(LOCKSTEP_HALF, , __h, __hdiv, LOCKSTEP_NAME(__float2, )(1))
#endif
#ifndef LOCKSTEP_NO_PAIR_OPERATORS
LOCKSTEP_OPERATORS(LOCKSTEP_PAIR, 2, __hb, __h2div, LOCKSTEP_NAME(__float2, 2_rn)(1))
#endif

// Templates, so that they give way to a file's own for older cards.
template <class = void>
LOCKSTEP_HALF atomicAdd(LOCKSTEP_HALF* address, LOCKSTEP_HALF value) {
  return lockstep::emulator::atomic_update(address, [=](auto old) { return __hadd(old, value); });
}

template <class = void>
LOCKSTEP_PAIR atomicAdd(LOCKSTEP_PAIR* address, LOCKSTEP_PAIR value) {
  return lockstep::emulator::atomic_update(address, [=](auto old) { return __hadd2(old, value); });
}

#undef LOCKSTEP_OPERATORS
#undef LOCKSTEP_STEP
#undef LOCKSTEP_RELATION
#undef LOCKSTEP_OPERATOR
#undef LOCKSTEP_COMPARISON
#undef LOCKSTEP_TEST
#undef LOCKSTEP_AS_IN_C
#undef LOCKSTEP_FUNCTION
#undef LOCKSTEP_FUSED
#undef LOCKSTEP_ARITHMETIC
#undef LOCKSTEP_BINARY
#undef LOCKSTEP_UNARY

// NOLINTEND(bugprone-macro-parentheses)
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
