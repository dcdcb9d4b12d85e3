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

using ByteTag = hn::ScalableTag<std::uint8_t>;

HWY_INLINE Word operator&(Word a, Word b) { return hn::And(a.vector, b.vector); }
HWY_INLINE Word operator|(Word a, Word b) { return hn::Or(a.vector, b.vector); }
HWY_INLINE Word operator^(Word a, Word b) { return hn::Xor(a.vector, b.vector); }
HWY_INLINE Word operator+(Word a, Word b) { return hn::Add(a.vector, b.vector); }
// Not hn::Not, which the compiler cannot fold into its neighbours.
HWY_INLINE Word operator~(Word a) { return hn::Xor(a.vector, Word(UINT64_MAX).vector); }
HWY_INLINE Word operator<<(Word a, int bits) { return hn::ShiftLeftSame(a.vector, bits); }
HWY_INLINE Word operator>>(Word a, int bits) { return hn::ShiftRightSame(a.vector, bits); }

inline constexpr bool select_is_one_instruction = HWY_TARGET <= HWY_AVX3;

HWY_INLINE Word select(Word choice, Word if_set, Word if_clear) {
  return select_is_one_instruction ? hn::IfVecThenElse(choice.vector, if_set.vector,
                                                       if_clear.vector)  // only here bit by bit
                                   : (choice & if_set) | hn::AndNot(choice.vector, if_clear.vector);
}

HWY_INLINE bool any(Word word) {
  return !hn::AllTrue(Word::Tag(), hn::Eq(word.vector, Word().vector));
}

HWY_INLINE Word count_bits(Word word) {
#if HWY_TARGET <= HWY_AVX3_DL || HWY_TARGET == HWY_SCALAR
  return hn::PopulationCount(word.vector);
#else
  return hn::SumsOf8(hn::PopulationCount(hn::BitCast(ByteTag(), word.vector)));  // half the work
#endif
}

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
  const auto bits =
      hn::Max(hn::Sub(hn::Set(tag, place), hn::LoadU(tag, starts.data())), hn::Zero(tag));
  const auto shift = hn::BitCast(Word::Tag(), hn::And(bits, hn::Set(tag, 63)));
  const auto full = hn::BitCast(Word::Tag(), hn::VecFromMask(tag, hn::Gt(bits, hn::Set(tag, 63))));
  return ~Word(hn::Shl(Word(UINT64_MAX).vector, shift)) | full;
}

// load_strided deals the 64 bytes at each lane's place round eight words: what to_planes takes.
#if HWY_TARGET == HWY_SCALAR

HWY_INLINE std::array<Word, 8> load_strided(const std::uint8_t* bytes, std::int64_t /*stride*/) {
  std::array<Word, 8> words{};
  for (std::int64_t place = 0; place < 64; ++place) {
    words[place % 8] = words[place % 8] | Word(std::uint64_t{bytes[place]} << (place / 8 * 8));
  }
  return words;
}

#elif HWY_TARGET <= HWY_AVX3_DL

// Three rounds of parting even bytes from odd, which here is one instruction.
HWY_INLINE std::array<Word, 8> load_strided(const std::uint8_t* bytes, std::int64_t stride) {
  const ByteTag tag;
  std::array<Word, 8> words{};
  for (std::int64_t lane = 0; lane < 8; ++lane) {
    words[lane] = hn::BitCast(Word::Tag(), hn::LoadU(tag, bytes + lane * stride));
  }
  for (int round = 0; round < 3; ++round) {
    const std::array<Word, 8> mixed = words;
    for (std::size_t pair = 0; pair < 4; ++pair) {
      const auto low = hn::BitCast(tag, mixed[2 * pair].vector);
      const auto high = hn::BitCast(tag, mixed[2 * pair + 1].vector);
      words[pair] = hn::BitCast(Word::Tag(), hn::ConcatEven(tag, high, low));
      words[pair + 4] = hn::BitCast(Word::Tag(), hn::ConcatOdd(tag, high, low));
    }
  }
  return words;
}

#else

// Each 16 bytes of the vector come from `distance` after the 16 before.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const std::uint8_t* bytes, std::int64_t distance) {
  if constexpr (constexpr std::int64_t blocks = sizeof(hn::Vec<Tag>) / 16; blocks == 1) {
    return hn::LoadU(tag, bytes);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_blocks(half, bytes + blocks / 2 * distance, distance),
                       load_blocks(half, bytes, distance));
  }
}

// Four rounds of interleaving, which works within 16 bytes: two lanes.
HWY_INLINE std::array<Word, 8> load_strided(const std::uint8_t* bytes, std::int64_t stride) {
  const ByteTag tag;
  std::array<Word, 8> words{};
  for (std::int64_t block = 0; block < 8; ++block) {
    words[block] = hn::BitCast(
        Word::Tag(), load_blocks(tag, bytes + block / 4 * stride + block % 4 * 16, 2 * stride));
  }
  for (int round = 0; round < 4; ++round) {
    const std::array<Word, 8> parted = words;
    for (std::size_t pair = 0; pair < 4; ++pair) {
      const auto first = hn::BitCast(tag, parted[pair].vector);
      const auto second = hn::BitCast(tag, parted[pair + 4].vector);
      words[2 * pair] = hn::BitCast(Word::Tag(), hn::InterleaveLower(tag, first, second));
      words[2 * pair + 1] = hn::BitCast(Word::Tag(), hn::InterleaveUpper(tag, first, second));
    }
  }
  return words;
}

#endif
