// A Highway vector of 64-bit lanes as the Word of bit_planes-inl.hpp, which says how to include it.

namespace hn = hwy::HWY_NAMESPACE;

struct Word {
  using Tag = hn::ScalableTag<std::uint64_t>;
  using Vector = hn::Vec<Tag>;
  static constexpr std::int64_t lanes = sizeof(Vector) / sizeof(std::uint64_t);

  // Trivial, because a constructor that the compiler writes for an array of these has no target.
  Word() = default;
  HWY_INLINE explicit Word(std::uint64_t pattern) : vector(hn::Set(Tag(), pattern)) {}
  HWY_INLINE Word(Vector lanes_of_word) : vector(lanes_of_word) {}

  Vector vector;
};

HWY_INLINE Word operator&(Word a, Word b) { return hn::And(a.vector, b.vector); }
HWY_INLINE Word operator|(Word a, Word b) { return hn::Or(a.vector, b.vector); }
HWY_INLINE Word operator+(Word a, Word b) { return hn::Add(a.vector, b.vector); }
// Not hn::Not, which the compiler cannot fold into its neighbours.
HWY_INLINE Word operator~(Word a) { return hn::Xor(a.vector, Word(UINT64_MAX).vector); }
HWY_INLINE Word operator<<(Word a, int bits) { return hn::ShiftLeftSame(a.vector, bits); }
HWY_INLINE Word operator>>(Word a, int bits) { return hn::ShiftRightSame(a.vector, bits); }

HWY_INLINE Word select(Word choice, Word if_set, Word if_clear) {
#if HWY_TARGET <= HWY_AVX3
  return hn::IfVecThenElse(choice.vector, if_set.vector, if_clear.vector);  // bit by bit only here
#else
  return (choice & if_set) | hn::AndNot(choice.vector, if_clear.vector);
#endif
}

HWY_INLINE bool any(Word word) { return !hn::AllTrue(Word::Tag(), hn::Eq(word.vector, Word().vector)); }
HWY_INLINE Word count_bits(Word word) { return hn::PopulationCount(word.vector); }

HWY_INLINE std::uint64_t sum_of_lanes(Word word) {
  return hn::GetLane(hn::SumOfLanes(Word::Tag(), word.vector));
}

// In what follows, bit b of lane l stands for the place l * stride + b.

// The word must not be zero.
HWY_INLINE std::int64_t first_bit(Word word, std::int64_t stride) {
  std::array<std::uint64_t, Word::lanes> lanes{};
  hn::StoreU(word.vector, Word::Tag(), lanes.data());
  std::int64_t lane = 0;
  while (lanes[lane] == 0) {
    ++lane;
  }
  return lane * stride + std::countr_zero(lanes[lane]);
}

HWY_INLINE Word bits_below(std::int64_t place, std::int64_t stride) {
  const hn::RebindToSigned<Word::Tag> tag;
  std::array<std::int64_t, Word::lanes> starts{};
  for (std::int64_t lane = 0; lane < Word::lanes; ++lane) {
    starts[lane] = lane * stride;
  }
  const auto bits = hn::Max(hn::Sub(hn::Set(tag, place), hn::LoadU(tag, starts.data())), hn::Zero(tag));
  const auto shift = hn::BitCast(Word::Tag(), hn::And(bits, hn::Set(tag, 63)));
  const auto full = hn::BitCast(Word::Tag(), hn::VecFromMask(tag, hn::Gt(bits, hn::Set(tag, 63))));
  return ~Word(hn::Shl(Word(UINT64_MAX).vector, shift)) | full;
}

// The 64 bytes at each lane's place, dealt round eight words: what to_planes takes.
HWY_INLINE std::array<Word, 8> load_strided(const std::uint8_t* bytes, std::int64_t stride) {
  std::array<Word, 8> words{};
#if HWY_TARGET == HWY_SCALAR
  for (std::int64_t place = 0; place < 64; ++place) {
    words[place % 8] = words[place % 8] | Word(std::uint64_t{bytes[place]} << (place / 8 * 8));
  }
  static_cast<void>(stride);
#else
  const hn::Repartition<std::uint8_t, Word::Tag> tag;
  constexpr std::int64_t vector_bytes = sizeof(Word::Vector);
  for (std::int64_t index = 0; index < 8; ++index) {
    const std::int64_t place = index * vector_bytes;
    words[index] = hn::BitCast(Word::Tag(), hn::LoadU(tag, bytes + place / 64 * stride + place % 64));
  }
  // Three rounds of parting even bytes from odd sort them by their place modulo 8.
  for (int round = 0; round < 3; ++round) {
    const std::array<Word, 8> mixed = words;
    for (std::size_t pair = 0; pair < 4; ++pair) {
      const auto low = hn::BitCast(tag, mixed[2 * pair].vector);
      const auto high = hn::BitCast(tag, mixed[2 * pair + 1].vector);
      words[pair] = hn::BitCast(Word::Tag(), hn::ConcatEven(tag, high, low));
      words[pair + 4] = hn::BitCast(Word::Tag(), hn::ConcatOdd(tag, high, low));
    }
  }
#endif
  return words;
}
