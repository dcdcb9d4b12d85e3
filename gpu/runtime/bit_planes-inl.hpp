// Bytes as eight bit planes, so that one logical instruction tests as many bytes as a word has
// bits.
//
// There is no include guard: a host engine includes this once for each instruction set, inside
// that set's namespace, after <array>, byte_set.hpp and portable.hpp. A Word is an unsigned integer
// or a vector of them, with the operators & | ^ ~ << >>, made from a 64-bit pattern.
// The namespace also gives select(choice, if_set, if_clear) and select_is_one_instruction.

// Bit i of plane k is bit k of byte i.
template <class Word>
using Planes = std::array<Word, 8>;

template <int Distance, class Word>
LOCKSTEP_INLINE void exchange_bits(Planes<Word>& words, Word staying) {
  for (int pair = 0; pair < 4; ++pair) {
    const int index = pair / Distance * 2 * Distance + pair % Distance;
    const Word low = words[index];
    const Word high = words[index + Distance];
    if constexpr (select_is_one_instruction) {
      words[index] = select(staying, low, high << Distance);
      words[index + Distance] = select(staying, low >> Distance, high);
    } else {
      const Word differing = ((low >> Distance) ^ high) & staying;
      words[index] = low ^ (differing << Distance);
      words[index + Distance] = high ^ differing;
    }
  }
}

// Word j must hold bytes j, j + 8, j + 16 and so on.
template <class Word>
LOCKSTEP_INLINE Planes<Word> to_planes(Planes<Word> words) {
  exchange_bits<4>(words, static_cast<Word>(0x0F0F0F0F0F0F0F0F));
  exchange_bits<2>(words, static_cast<Word>(0x3333333333333333));
  exchange_bits<1>(words, static_cast<Word>(0x5555555555555555));
  return words;
}

// Which bytes are in the set. The circuit is the set's decision diagram, built while compiling;
// the compiler shares what the diagrams of several sets have in common.
template <ByteSet Set, class Word, int Bit = 7, unsigned First = 0>
LOCKSTEP_INLINE Word is(const Planes<Word>& planes) {
  constexpr unsigned half = 1U << Bit;
  constexpr unsigned clear = Set.count(First, half);
  constexpr unsigned set = Set.count(First + half, half);
  const Word bit = planes[Bit];
  if constexpr (clear == 0 && set == half) {
    return bit;
  } else if constexpr (clear == half && set == 0) {
    return ~bit;
  } else if constexpr (Set.repeats(First, half)) {
    return is<Set, Word, Bit - 1, First>(planes);
  } else if constexpr (clear == 0) {
    return bit & is<Set, Word, Bit - 1, First + half>(planes);
  } else if constexpr (clear == half) {
    return ~bit | is<Set, Word, Bit - 1, First + half>(planes);
  } else if constexpr (set == 0) {
    return ~bit & is<Set, Word, Bit - 1, First>(planes);
  } else if constexpr (set == half) {
    return bit | is<Set, Word, Bit - 1, First>(planes);
  } else {
    return select(bit, is<Set, Word, Bit - 1, First + half>(planes),
                  is<Set, Word, Bit - 1, First>(planes));
  }
}
