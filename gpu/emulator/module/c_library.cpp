// Functions of the C library that must behave otherwise in a kernel.
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include <lockstep/emulator/arithmetic.hpp>
#include <lockstep/emulator/calls.hpp>

namespace lockstep::emulator {
namespace {

template <class T>
T* checked(T* result) {
  access(result, sizeof(T), AccessKind::write);
  return result;
}

// A NaN loses to a number, and -0 is less than +0.
template <class T>
T extreme(T a, T b, bool least) {
  if (std::isnan(a) || std::isnan(b)) {
    return canonical(std::isnan(a) ? b : a);
  }
  return (a == b ? std::signbit(a) : a < b) == least ? a : b;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define LOCKSTEP_MATHS_FOR(T, suffix)                                                         \
  void lockstep_sincos##suffix(T x, T* sine, T* cosine) {                                     \
    *checked(sine) = std::sin(x);                                                             \
    *checked(cosine) = std::cos(x);                                                           \
  }                                                                                           \
  T lockstep_frexp##suffix(T x, int* exponent) { return std::frexp(x, checked(exponent)); }   \
  T lockstep_modf##suffix(T x, T* whole) { return std::modf(x, checked(whole)); }             \
  T lockstep_remquo##suffix(T x, T y, int* bits) { return std::remquo(x, y, checked(bits)); } \
  T lockstep_fmin##suffix(T a, T b) { return extreme(a, b, true); }                           \
  T lockstep_fmax##suffix(T a, T b) { return extreme(a, b, false); }
// NOLINTEND(bugprone-macro-parentheses)

// Weak, because a file may define its own fminf for compilers other than nvcc.
#pragma weak lockstep_fminf
#pragma weak lockstep_fmaxf

extern "C" {

LOCKSTEP_MATHS_FOR(float, f)
LOCKSTEP_MATHS_FOR(double, )

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): what assert calls
[[noreturn]] void __assert_fail(const char* condition, const char* file, unsigned line,
                                const char* function) noexcept {
  failed_assertion(condition, file, line);
  std::fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, condition);
  std::abort();
}

}  // extern "C"

}  // namespace lockstep::emulator
