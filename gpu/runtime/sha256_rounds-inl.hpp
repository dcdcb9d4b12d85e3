// The rounds of SHA-256 (FIPS 180-4), for a kernel's thread or for every lane of a host's vector.
//
// It is included as bit_planes-inl.hpp is, after <array>, <cstdint> and portable.hpp. A Word is 32
// bits or a vector of them, with the operators + & ^ >>. The namespace gives turned<Bits>(word),
// which rotates right.

template <class Word>
LOCKSTEP_INLINE std::array<Word, 8> sha256_start() {
  return {Word(0x6A09E667), Word(0xBB67AE85), Word(0x3C6EF372), Word(0xA54FF53A),
          Word(0x510E527F), Word(0x9B05688C), Word(0x1F83D9AB), Word(0x5BE0CD19)};
}

// What a round adds. `words` are the last 16 of the schedule, and at first the block.
template <class Word>
LOCKSTEP_INLINE Word sha256_expand(std::array<Word, 16>& words, unsigned round) {
  constexpr std::uint32_t constants[64]{
      0x428A2F98, 0x71374491, 0xB5C0FBCF, 0xE9B5DBA5, 0x3956C25B, 0x59F111F1, 0x923F82A4,
      0xAB1C5ED5, 0xD807AA98, 0x12835B01, 0x243185BE, 0x550C7DC3, 0x72BE5D74, 0x80DEB1FE,
      0x9BDC06A7, 0xC19BF174, 0xE49B69C1, 0xEFBE4786, 0x0FC19DC6, 0x240CA1CC, 0x2DE92C6F,
      0x4A7484AA, 0x5CB0A9DC, 0x76F988DA, 0x983E5152, 0xA831C66D, 0xB00327C8, 0xBF597FC7,
      0xC6E00BF3, 0xD5A79147, 0x06CA6351, 0x14292967, 0x27B70A85, 0x2E1B2138, 0x4D2C6DFC,
      0x53380D13, 0x650A7354, 0x766A0ABB, 0x81C2C92E, 0x92722C85, 0xA2BFE8A1, 0xA81A664B,
      0xC24B8B70, 0xC76C51A3, 0xD192E819, 0xD6990624, 0xF40E3585, 0x106AA070, 0x19A4C116,
      0x1E376C08, 0x2748774C, 0x34B0BCB5, 0x391C0CB3, 0x4ED8AA4A, 0x5B9CCA4F, 0x682E6FF3,
      0x748F82EE, 0x78A5636F, 0x84C87814, 0x8CC70208, 0x90BEFFFA, 0xA4506CEB, 0xBEF9A3F7,
      0xC67178F2};
  Word& own = words[round % 16];
  if (round >= 16) {
    const Word far = words[(round + 1) % 16];
    const Word near = words[(round + 14) % 16];
    own = own + ((turned<7>(far) ^ turned<18>(far) ^ far >> 3) + words[(round + 9) % 16] +
                 (turned<17>(near) ^ turned<19>(near) ^ near >> 10));
  }
  return own + Word(constants[round]);
}

template <class Word>
LOCKSTEP_INLINE void sha256_round(std::array<Word, 8>& state, Word added) {
  const auto [a, b, c, d, e, f, g, h] = state;
  const Word first =
      h + added + (g ^ (e & (f ^ g))) + (turned<6>(e) ^ turned<11>(e) ^ turned<25>(e));
  const Word second =
      (turned<2>(a) ^ turned<13>(a) ^ turned<22>(a)) + ((a & b) ^ (a & c) ^ (b & c));
  state = {first + second, a, b, c, d + first, e, f, g};
}
