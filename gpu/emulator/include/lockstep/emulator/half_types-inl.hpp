// The types and conversions of half-inl.hpp.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's names

struct LOCKSTEP_HALF_RAW {
  unsigned short x;
};

struct alignas(4) LOCKSTEP_PAIR_RAW {
  unsigned short x, y;
};

struct LOCKSTEP_HALF {
  LOCKSTEP_HALF() = default;
  constexpr LOCKSTEP_HALF(LOCKSTEP_HALF_RAW raw) : bits_(raw.x) {}
  constexpr operator LOCKSTEP_HALF_RAW() const { return {bits_}; }

#ifndef LOCKSTEP_NO_CONVERSIONS
  template <lockstep::emulator::Number T>
  LOCKSTEP_HALF(T value) : LOCKSTEP_HALF(LOCKSTEP_NARROW(static_cast<long double>(value))) {}

  // From the other format.
  template <class Other>
    requires(std::is_class_v<Other> && sizeof(Other) == 2 && std::is_convertible_v<Other, float>)
  explicit LOCKSTEP_HALF(Other value) : LOCKSTEP_HALF(static_cast<float>(value)) {}

  operator float() const { return LOCKSTEP_WIDE(*this); }
  constexpr operator bool() const { return (bits_ & 0x7FFF) != 0; }

  template <std::integral T>
  operator T() const {
    return lockstep::emulator::to_integer<T>(LOCKSTEP_WIDE(*this),
                                             lockstep::emulator::Rounding::rz);
  }
#endif

 private:
  unsigned short bits_;
};

struct alignas(4) LOCKSTEP_PAIR {
  LOCKSTEP_PAIR() = default;
  constexpr LOCKSTEP_PAIR(LOCKSTEP_HALF low, LOCKSTEP_HALF high) : x(low), y(high) {}
  constexpr LOCKSTEP_PAIR(LOCKSTEP_PAIR_RAW raw)
      : x(LOCKSTEP_HALF_RAW{raw.x}), y(LOCKSTEP_HALF_RAW{raw.y}) {}
  operator LOCKSTEP_PAIR_RAW() const { return std::bit_cast<LOCKSTEP_PAIR_RAW>(*this); }

  LOCKSTEP_HALF x, y;
};

#define LOCKSTEP_CONVERSION(To, before, after, From, ...) \
  inline To LOCKSTEP_NAME(before, after)(From a) { return __VA_ARGS__; }
#define LOCKSTEP_TO_HALF(mode, name, From)                       \
  LOCKSTEP_CONVERSION(LOCKSTEP_HALF, __##name##2, _##mode, From, \
                      LOCKSTEP_NARROW(a, lockstep::emulator::Rounding::mode))
#define LOCKSTEP_TO_INTEGER(mode, name, Integer)                                \
  LOCKSTEP_CONVERSION(Integer, __, 2##name##_##mode, LOCKSTEP_HALF,             \
                      lockstep::emulator::to_integer<Integer>(LOCKSTEP_WIDE(a), \
                                                              lockstep::emulator::Rounding::mode))
#define LOCKSTEP_BOTH_WAYS(name, Integer)                 \
  LOCKSTEP_FOR_ROUNDINGS(LOCKSTEP_TO_HALF, name, Integer) \
  LOCKSTEP_FOR_ROUNDINGS(LOCKSTEP_TO_INTEGER, name, Integer)

LOCKSTEP_BOTH_WAYS(short, short)
LOCKSTEP_BOTH_WAYS(ushort, unsigned short)
LOCKSTEP_BOTH_WAYS(int, int)
LOCKSTEP_BOTH_WAYS(uint, unsigned)
LOCKSTEP_BOTH_WAYS(ll, long long)
LOCKSTEP_BOTH_WAYS(ull, unsigned long long)
LOCKSTEP_TO_INTEGER(rz, char, signed char)
LOCKSTEP_TO_INTEGER(rz, uchar, unsigned char)
LOCKSTEP_FOR_ROUNDINGS(LOCKSTEP_TO_HALF, float, float)
LOCKSTEP_CONVERSION(LOCKSTEP_HALF, __float2, , float, LOCKSTEP_NARROW(a))
LOCKSTEP_CONVERSION(LOCKSTEP_HALF, __double2, , double, LOCKSTEP_NARROW(a))
LOCKSTEP_CONVERSION(float, __, 2float, LOCKSTEP_HALF, LOCKSTEP_WIDE(a))

LOCKSTEP_CONVERSION(short, __, _as_short, LOCKSTEP_HALF, std::bit_cast<short>(a))
LOCKSTEP_CONVERSION(unsigned short, __, _as_ushort, LOCKSTEP_HALF, std::bit_cast<unsigned short>(a))
LOCKSTEP_CONVERSION(LOCKSTEP_HALF, __short_as_, , short, std::bit_cast<LOCKSTEP_HALF>(a))
LOCKSTEP_CONVERSION(LOCKSTEP_HALF, __ushort_as_, , unsigned short, LOCKSTEP_HALF_RAW{a})

LOCKSTEP_CONVERSION(LOCKSTEP_PAIR, __float2, 2_rn, float, {LOCKSTEP_NARROW(a), LOCKSTEP_NARROW(a)})
LOCKSTEP_CONVERSION(LOCKSTEP_PAIR, __float22, 2_rn, float2,
                    {LOCKSTEP_NARROW(a.x), LOCKSTEP_NARROW(a.y)})
LOCKSTEP_CONVERSION(float2, __, 22float2, LOCKSTEP_PAIR, {LOCKSTEP_WIDE(a.x), LOCKSTEP_WIDE(a.y)})
LOCKSTEP_CONVERSION(LOCKSTEP_PAIR, LOCKSTEP_NAME(__, 2), 2, LOCKSTEP_HALF, {a, a})
LOCKSTEP_CONVERSION(LOCKSTEP_HALF, __low2, , LOCKSTEP_PAIR, a.x)
LOCKSTEP_CONVERSION(LOCKSTEP_HALF, __high2, , LOCKSTEP_PAIR, a.y)
LOCKSTEP_CONVERSION(LOCKSTEP_PAIR, __low2, 2, LOCKSTEP_PAIR, {a.x, a.x})
LOCKSTEP_CONVERSION(LOCKSTEP_PAIR, __high2, 2, LOCKSTEP_PAIR, {a.y, a.y})
inline float __low2float(LOCKSTEP_PAIR a) { return LOCKSTEP_WIDE(a.x); }
inline float __high2float(LOCKSTEP_PAIR a) { return LOCKSTEP_WIDE(a.y); }
inline LOCKSTEP_PAIR __lowhigh2highlow(LOCKSTEP_PAIR a) { return {a.y, a.x}; }

#define LOCKSTEP_PAIR_OF(before, after, From, ...) \
  inline LOCKSTEP_PAIR LOCKSTEP_NAME(before, after)(From a, From b) { return {__VA_ARGS__}; }
LOCKSTEP_PAIR_OF(make_, 2, LOCKSTEP_HALF, a, b)
LOCKSTEP_PAIR_OF(__halves2, 2, LOCKSTEP_HALF, a, b)
LOCKSTEP_PAIR_OF(__floats2, 2_rn, float, LOCKSTEP_NARROW(a), LOCKSTEP_NARROW(b))
LOCKSTEP_PAIR_OF(__lows2, 2, LOCKSTEP_PAIR, a.x, b.x)
LOCKSTEP_PAIR_OF(__highs2, 2, LOCKSTEP_PAIR, a.y, b.y)

#undef LOCKSTEP_PAIR_OF
#undef LOCKSTEP_BOTH_WAYS
#undef LOCKSTEP_TO_INTEGER
#undef LOCKSTEP_TO_HALF
#undef LOCKSTEP_CONVERSION

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
