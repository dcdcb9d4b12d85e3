#pragma once

#include <cstddef>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's names

// Two elements are aligned to their size, and four to their size or 16 bytes, as on a card.
#define LOCKSTEP_VECTOR_TYPES(name, T)                                          \
  struct name##1 { T x; };                                                      \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  constexpr name##1 make_##name##1(T x) { return {x}; }                         \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                 \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }         \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

LOCKSTEP_VECTOR_TYPES(char, signed char)
LOCKSTEP_VECTOR_TYPES(uchar, unsigned char)
LOCKSTEP_VECTOR_TYPES(short, short)
LOCKSTEP_VECTOR_TYPES(ushort, unsigned short)
LOCKSTEP_VECTOR_TYPES(int, int)
LOCKSTEP_VECTOR_TYPES(uint, unsigned)
LOCKSTEP_VECTOR_TYPES(long, long)
LOCKSTEP_VECTOR_TYPES(ulong, unsigned long)
LOCKSTEP_VECTOR_TYPES(longlong, long long)
LOCKSTEP_VECTOR_TYPES(ulonglong, unsigned long long)
LOCKSTEP_VECTOR_TYPES(float, float)
LOCKSTEP_VECTOR_TYPES(double, double)
#undef LOCKSTEP_VECTOR_TYPES

#define LOCKSTEP_ALIGNED_VECTOR(name, T, bytes)                                \
  struct alignas(bytes) name##4_##bytes##a { T x, y, z, w; };                  \
  constexpr name##4_##bytes##a make_##name##4_##bytes##a(T x, T y, T z, T w) { \
    return {x, y, z, w};                                                       \
  }
#define LOCKSTEP_WIDE_VECTORS(name, T) \
  LOCKSTEP_ALIGNED_VECTOR(name, T, 16) LOCKSTEP_ALIGNED_VECTOR(name, T, 32)

LOCKSTEP_WIDE_VECTORS(long, long)
LOCKSTEP_WIDE_VECTORS(ulong, unsigned long)
LOCKSTEP_WIDE_VECTORS(longlong, long long)
LOCKSTEP_WIDE_VECTORS(ulonglong, unsigned long long)
LOCKSTEP_WIDE_VECTORS(double, double)
#undef LOCKSTEP_WIDE_VECTORS
#undef LOCKSTEP_ALIGNED_VECTOR

struct dim3 {
  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  constexpr operator uint3() const { return {x, y, z}; }

  unsigned x, y, z;
};

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
