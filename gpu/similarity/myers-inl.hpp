// Unit costs: Myers' bit-vector method. The host includes this once for each instruction set, so it
// has no guard and no namespace.
//
// A bit stands for a column, and says whether its cell is one more or one less than that to its
// left. The carries of the addition are exactly the cells that are one less than those above them,
// already moved on a column, so only the cells that are one more need a shift.

// `Bits` has a `Word` and the `Equal` columns of one, and chains Words of them through `add` and
// `shift`.
template <class Bits, int Words>
struct BitStrip {
  using Word = typename Bits::Word;

  // One row. `more` and `less` bring the change down the column before the first, and take away
  // that down the last.
  LOCKSTEP_RULE void advance(const typename Bits::Equal (&equal)[Words], typename Bits::Carry& more,
                             typename Bits::Carry& less) {
    Word sum[Words];
    LOCKSTEP_UNROLL
    for (int word = 0; word < Words; ++word) {
      sum[word] = Bits::equal_and(equal[word], rises[word]);
    }
    Bits::add(sum, rises, less);
    Word level[Words];  // sure to equal the diagonal, whatever the carries
    Word grew[Words];   // one more than the cell above
    LOCKSTEP_UNROLL
    for (int word = 0; word < Words; ++word) {
      level[word] = Bits::equal_or(equal[word], falls[word]);
      grew[word] =
          Bits::disjoint_either(falls[word], Bits::none_of(sum[word], rises[word], level[word]));
    }
    Bits::shift(grew, more);
    LOCKSTEP_UNROLL
    for (int word = 0; word < Words; ++word) {
      rises[word] = Bits::select_or_not(level[word], sum[word], grew[word]);
      falls[word] = Bits::both(level[word], grew[word]);
    }
  }

  Word rises[Words];
  Word falls[Words];
};
