// Words of bits in host vectors. Included once for each instruction set.

template <class D>
struct VectorLogic {
  using Tag = D;
  using Lane = hn::TFromD<D>;
  using Word = hn::Vec<D>;
  using Equal = Word;
  static constexpr std::size_t lanes = hn::MaxLanes(D());
  static constexpr int top_bit = 8 * sizeof(Lane) - 1;

  static HWY_INLINE Word ones() { return hn::Set(D(), hwy::LimitsMax<Lane>()); }
  static HWY_INLINE Word equal_and(Word equal, Word word) { return hn::And(equal, word); }
  static HWY_INLINE Word equal_or(Word equal, Word word) { return hn::Or(equal, word); }
  static HWY_INLINE Word both(Word a, Word b) { return hn::And(a, b); }
  static HWY_INLINE Word none_of(Word a, Word b, Word c) {
    return hn::AndNot(hn::Or3(a, b, c), ones());
  }
  static HWY_INLINE Word disjoint_either(Word a, Word b) { return hn::Or(a, b); }
  static HWY_INLINE Word select_or_not(Word choice, Word a, Word b) {
    return hn::OrAnd(hn::AndNot(hn::Or(choice, b), ones()), choice, a);
  }

  // The top bit is the carry out of total = part + whole, where part's bits are among whole's.
  static HWY_INLINE Word carries_of(Word part, Word whole, Word total) {
    return hn::Or(part, hn::AndNot(total, whole));
  }
};

// Each lane is a string of its own.
template <class D, int Words>
struct SideBySideBits : VectorLogic<D> {
  using Logic = VectorLogic<D>;
  using Word = typename Logic::Word;
  using Carry = Word;
  static constexpr int words = Words;
  static constexpr std::size_t strings = Logic::lanes;

  static HWY_INLINE Carry carry_of(unsigned bit) { return hn::Set(D(), bit); }

  static HWY_INLINE void add(Word (&sum)[Words], const Word (&addend)[Words], Carry& carry) {
    LOCKSTEP_UNROLL
    for (int word = 0; word < Words; ++word) {
      const Word total = hn::Add(hn::Add(sum[word], addend[word]), carry);
      carry = hn::ShiftRight<Logic::top_bit>(Logic::carries_of(sum[word], addend[word], total));
      sum[word] = total;
    }
  }

  static HWY_INLINE void shift(Word (&all)[Words], Carry& carry) {
    LOCKSTEP_UNROLL
    for (Word& word : all) {
      const Word shifted = hn::Or(hn::Add(word, word), carry);
      carry = hn::ShiftRight<Logic::top_bit>(word);
      word = shifted;
    }
  }
};

// Each lane of each word is a whole string, so no carry comes in but the border's.
template <class D, int Words>
struct SeparateBits : VectorLogic<D> {
  using Word = typename VectorLogic<D>::Word;
  using Carry = unsigned;
  static constexpr int words = Words;
  static constexpr std::size_t strings = Words * VectorLogic<D>::lanes;

  static HWY_INLINE Carry carry_of(unsigned bit) { return bit; }

  static HWY_INLINE void add(Word (&sum)[Words], const Word (&addend)[Words], Carry /*none*/) {
    LOCKSTEP_UNROLL
    for (int word = 0; word < Words; ++word) {
      sum[word] = hn::Add(sum[word], addend[word]);
    }
  }

  static HWY_INLINE void shift(Word (&all)[Words], Carry border) {
    LOCKSTEP_UNROLL
    for (Word& word : all) {
      word = hn::Or(hn::Add(word, word), hn::Set(D(), border));
    }
  }
};

// All lanes are one string. An addition's carries are worked out in an integer, a bit to a lane.
template <class D, int Words>
struct EndToEndBits : VectorLogic<D> {
  using Logic = VectorLogic<D>;
  using Word = typename Logic::Word;
  using Carry = std::uint8_t;
  static constexpr int words = Words;
  static constexpr std::size_t strings = 1;

  static HWY_INLINE Carry carry_of(unsigned bit) { return static_cast<Carry>(bit); }

  static HWY_INLINE void add(Word (&sum)[Words], const Word (&addend)[Words], Carry& carry) {
    std::uint64_t makes = 0;
    std::uint64_t passes = 0;
    LOCKSTEP_UNROLL
    for (int word = 0; word < Words; ++word) {
      const Word total = hn::Add(sum[word], addend[word]);
      makes |= top_bits(Logic::carries_of(sum[word], addend[word], total)) << (word * Logic::lanes);
      passes |= bits_of(D(), hn::Eq(total, Logic::ones())) << (word * Logic::lanes);
      sum[word] = total;
    }
    const std::uint64_t carries = (2 * makes + carry + passes) ^ passes;
    carry = static_cast<Carry>(carries >> (Words * Logic::lanes));
    LOCKSTEP_UNROLL
    for (int word = 0; word < Words; ++word) {
      const Word own = hn::Shr(hn::Set(D(), carries), hn::Iota(D(), word * Logic::lanes));
      sum[word] = hn::Add(sum[word], hn::And(own, hn::Set(D(), 1)));
    }
  }

  static HWY_INLINE void shift(Word (&all)[Words], Carry& carry) {
    Word before = hn::Set(D(), carry);
    LOCKSTEP_UNROLL
    for (Word& word : all) {
      const Word tops = rotated(hn::ShiftRight<Logic::top_bit>(word));
      word = hn::Or(hn::Add(word, word), hn::IfThenElse(hn::FirstN(D(), 1), before, tops));
      before = tops;
    }
    carry = static_cast<Carry>(hn::GetLane(before));
  }

 private:
  template <class Tag>
  static HWY_INLINE std::uint64_t bits_of(Tag tag, hn::Mask<Tag> mask) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(tag, mask, bytes.data());
    return bytes.front();
  }

  static HWY_INLINE std::uint64_t top_bits(Word word) {
    const hn::RebindToSigned<D> with_sign;
    return bits_of(with_sign, hn::Lt(hn::BitCast(with_sign, word), hn::Zero(with_sign)));
  }

  // Each lane takes the one before, and the first the last.
  static HWY_INLINE Word rotated(Word word) {
    if constexpr (Logic::lanes == 1) {
      return word;
    } else {
      const hn::Repartition<std::int32_t, D> halves;
      const auto places = hn::And(hn::Iota(halves, -2), hn::Set(halves, 2 * Logic::lanes - 1));
      return hn::BitCast(
          D(), hn::TableLookupLanes(hn::BitCast(halves, word), hn::IndicesFromVec(halves, places)));
    }
  }
};
