// The facts of a window: as many bytes as a Word has bits, of which the first and last few are
// context only. Windows overlap, so that none needs its neighbours. `x >> n` looks n bytes ahead.
//
// Include this as bit_planes-inl.hpp is included, and after it and facts.hpp. A Word also needs +,
// any(word) and count_bits(word).

template <class Word>
struct Window {
  Planes<Word> planes;  // zero outside the file
  Word inside;          // the file
  Word own;
  unsigned phase;  // the place, 0 to 3, of a byte whose offset in the file is a multiple of 4
};

template <class Word>
struct Tally {
  std::array<Word, count::kinds> counts;
  std::uint32_t flags;

  LOCKSTEP_INLINE void add(count::Index kind, Word bytes) {
    counts[kind] = counts[kind] + count_bits(bytes);
  }
  LOCKSTEP_INLINE void flag_if_any(std::uint32_t bit, Word bytes) { flags |= any(bytes) ? bit : 0; }
  [[nodiscard]] LOCKSTEP_INLINE bool has_all(std::uint32_t bits) const {
    return (flags & bits) == bits;
  }
};

template <class Word>
LOCKSTEP_INLINE Word is_nul(const Planes<Word>& bytes) {
  return is<nul_byte>(bytes);
}

// Calls on_strays(bytes) if the window owns any.
template <class Word, class OnStrays>
LOCKSTEP_INLINE void survey_high_bytes(const Window<Word>& window, Tally<Word>& tally,
                                       OnStrays& on_strays) {
  const Planes<Word>& bytes = window.planes;
  const Word tail = is<byte_range(0x80, 0xBF)>(bytes);
  const Word lead2 = is<byte_range(0xC2, 0xDF)>(bytes);
  const Word lead3 = is<byte_range(0xE0, 0xEF)>(bytes);
  const Word lead4 = is<byte_range(0xF0, 0xF4)>(bytes);

  // Only E0, ED, F0 and F4 limit the tail that follows, and a lead's low bits tell which it is.
  const Word next_from_a0 = bytes[5] >> 1;
  const Word next_from_90 = (bytes[5] | bytes[4]) >> 1;
  const Word ends_in_0 = ~(bytes[3] | bytes[2] | bytes[1] | bytes[0]);
  const Word ends_in_d = bytes[3] & bytes[2] & ~bytes[1] & bytes[0];
  const Word one_tail = tail >> 1;
  const Word two_tails = one_tail & (tail >> 2);
  const Word starts4 = lead4 & two_tails & (tail >> 3) & ~select(next_from_90, bytes[2], ends_in_0);
  const Word starts3_up =
      starts4 | (lead3 & two_tails & ~select(next_from_a0, ends_in_d, ends_in_0));
  const Word starts = starts3_up | (lead2 & one_tail);
  const Word in_sequence = starts | (starts << 1) | (starts3_up << 2) | (starts4 << 3);

  const Word high = bytes[7] & window.own;
  tally.add(count::high, high);
  if (const Word strays = high & ~in_sequence; any(strays)) {
    tally.add(count::strays, strays);
    tally.add(count::stray_tails, strays & tail);
    // Each lead wants a tail, the longer two want a second, and the longest a third.
    tally.add(count::stray_wants, strays & (lead2 | lead3 | lead4));
    tally.add(count::stray_wants, strays & (lead3 | lead4));
    tally.add(count::stray_wants, strays & lead4);
    on_strays(strays);
  }
  if (!tally.has_all(flag::has_unassigned) && any(is<byte_range(0x80, 0x9F)>(bytes))) {
    tally.flags |= flag::has_c1;
    tally.flag_if_any(flag::has_unassigned, is<byte_values(0x81, 0x8D, 0x8F, 0x90, 0x9D)>(bytes));
  }
}

// Moves what is known of a unit's byte, 0 being the least significant, to where the unit starts.
template <flag::Bit View, int Significance, class Word>
LOCKSTEP_INLINE Word unit_byte(Word bytes) {
  constexpr int last = (View & flag::broken16) != 0 ? 1 : 3;
  constexpr bool big_endian = View == flag::broken16be || View == flag::broken32be;
  return bytes >> (big_endian ? last - Significance : Significance);
}

// Units whose low 16 bits are 0, a control, FFFE or FFFF.
template <flag::Bit View, class Word>
LOCKSTEP_INLINE Word is_not_text(const Planes<Word>& bytes) {
  return (unit_byte<View, 1>(is_nul(bytes)) &
          unit_byte<View, 0>(is < nul_byte | control_bytes > (bytes))) |
         (unit_byte<View, 1>(is<byte_values(0xFF)>(bytes)) &
          unit_byte<View, 0>(is<byte_range(0xFE, 0xFF)>(bytes)));
}

template <flag::Bit View, class Word>
LOCKSTEP_INLINE void survey_view16(const Window<Word>& window, Tally<Word>& tally) {
  const Planes<Word>& bytes = window.planes;
  const Word units = window.own & static_cast<Word>(0x5555555555555555U << window.phase % 2);
  const Word high = unit_byte<View, 1>(is<byte_range(0xD8, 0xDB)>(bytes));
  const Word low = unit_byte<View, 1>(is<byte_range(0xDC, 0xDF)>(bytes));
  tally.flag_if_any(View, units & ((high & ~(low >> 2)) | (low & ~(high << 2))));
  tally.flag_if_any(flag::dirty(View), units & is_not_text<View>(bytes));

  constexpr bool little = View == flag::broken16le;
  const Word narrow = units & unit_byte<View, 1>(is_nul(bytes));
  tally.add(little ? count::plain_le : count::plain_be,
            narrow & unit_byte<View, 0>(is<plain_bytes>(bytes)));
  tally.add(little ? count::gaps_le : count::gaps_be,
            narrow & unit_byte<View, 0>(is<gap_bytes>(bytes)));
}

template <flag::Bit View, class Word>
LOCKSTEP_INLINE void survey_view32(const Window<Word>& window, Tally<Word>& tally) {
  const Planes<Word>& bytes = window.planes;
  const Word units = window.own & static_cast<Word>(0x1111111111111111U << window.phase);
  const Word in_range =
      unit_byte<View, 3>(is_nul(bytes)) & unit_byte<View, 2>(is<byte_range(0x00, 0x10)>(bytes));
  const Word basic_plane = unit_byte<View, 2>(is_nul(bytes));
  const Word surrogate = basic_plane & unit_byte<View, 1>(is<byte_range(0xD8, 0xDF)>(bytes));
  const Word empty_plane = unit_byte<View, 2>(is<byte_range(0x04, 0x0D)>(bytes));
  tally.flag_if_any(View, units & (~in_range | surrogate));
  tally.flag_if_any(flag::dirty(View),
                    units & ((basic_plane & is_not_text<View>(bytes)) | empty_plane));
}

// Most files skip nearly all of this: text soon breaks every view, or has no byte that they mind.
template <class Word>
LOCKSTEP_INLINE void survey_views(const Window<Word>& window, Tally<Word>& tally) {
  const Word nul = is_nul(window.planes) & window.inside;
  if (!any(nul | is < byte_range(0xD8, 0xDF) | byte_values(0xFF) > (window.planes))) {
    tally.flag_if_any(flag::broken32, window.own);  // a 32-bit unit needs a zero byte
    return;
  }
  if (!tally.has_all(flag::broken16)) {
    survey_view16<flag::broken16le>(window, tally);
    survey_view16<flag::broken16be>(window, tally);
  }
  if (!tally.has_all(flag::broken32)) {
    survey_view32<flag::broken32le>(window, tally);
    survey_view32<flag::broken32be>(window, tally);
  }
}

// Adds the window to the tally, and calls on_strays(bytes) if it owns any.
template <class Word, class OnStrays>
LOCKSTEP_INLINE void survey_window(const Window<Word>& window, Tally<Word>& tally,
                                   OnStrays& on_strays) {
  if (any(window.planes[7])) {
    survey_high_bytes(window, tally, on_strays);
  }
  if (any(is < nul_byte | control_bytes > (window.planes) & window.own)) {
    tally.add(count::nuls, is_nul(window.planes) & window.own);
    tally.add(count::controls, is<control_bytes>(window.planes) & window.own);
  }
  if (!tally.has_all(flag::broken16 | flag::broken32)) {
    survey_views(window, tally);
  }
}
