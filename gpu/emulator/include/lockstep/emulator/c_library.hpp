// The parts of the C library that nvcc gives to every file.
#pragma once

// These go to module/c_library.cpp. Some write through a pointer, which must be checked, and the
// others order the two zeros as a card does.
// NOLINTBEGIN(readability-*,bugprone-macro-parentheses): the C library declares them again
#define LOCKSTEP_RENAMED(Result, name, ...) \
  extern "C" Result name(__VA_ARGS__) noexcept __asm__("lockstep_" #name);
#define LOCKSTEP_RENAMED_FOR(T, suffix)             \
  LOCKSTEP_RENAMED(void, sincos##suffix, T, T*, T*) \
  LOCKSTEP_RENAMED(T, frexp##suffix, T, int*)       \
  LOCKSTEP_RENAMED(T, modf##suffix, T, T*)          \
  LOCKSTEP_RENAMED(T, remquo##suffix, T, T, int*)   \
  LOCKSTEP_RENAMED(T, fmin##suffix, T, T)           \
  LOCKSTEP_RENAMED(T, fmax##suffix, T, T)
LOCKSTEP_RENAMED_FOR(float, f)
LOCKSTEP_RENAMED_FOR(double, )
#undef LOCKSTEP_RENAMED_FOR
#undef LOCKSTEP_RENAMED
// NOLINTEND(readability-*,bugprone-macro-parentheses)

// The standard library's float overloads call these, and only GCC gives them the new names.
#ifdef __clang__
// NOLINTBEGIN(bugprone-reserved-identifier)
#define __builtin_fminf ::fminf
#define __builtin_fmaxf ::fmaxf
#define __builtin_modff ::modff
#define __builtin_remquof ::remquof
// NOLINTEND(bugprone-reserved-identifier)
#endif

// NOLINTBEGIN(modernize-deprecated-headers): these put the overloads in the global namespace
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
// NOLINTEND(modernize-deprecated-headers)
