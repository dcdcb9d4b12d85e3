#include "workloads/trace/host_hashes.hpp"

#include <algorithm>
#include <array>

#include "gpu/runtime/host_vectors.hpp"
#include "gpu/runtime/portable.hpp"
#include "workloads/trace/hasher.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "workloads/trace/host_hashes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lockstep::trace::HWY_NAMESPACE {
namespace {

// Narrower vectors cannot rotate, and are slower than the SHA instructions that OpenSSL uses.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::FixedTag<std::uint32_t, Hashes::group>;

struct Word {
  Word() = default;
  HWY_INLINE explicit Word(std::uint32_t each) : vector(hn::Set(Tag(), each)) {}
  HWY_INLINE Word(hn::Vec<Tag> lanes) : vector(lanes) {}

  hn::Vec<Tag> vector;
};

HWY_INLINE Word operator+(Word a, Word b) { return hn::Add(a.vector, b.vector); }
HWY_INLINE Word operator&(Word a, Word b) { return hn::And(a.vector, b.vector); }
HWY_INLINE Word operator^(Word a, Word b) { return hn::Xor(a.vector, b.vector); }
HWY_INLINE Word operator>>(Word a, int bits) { return hn::ShiftRightSame(a.vector, bits); }

template <int Bits>
HWY_INLINE Word turned(Word word) {
  return hn::RotateRight<Bits>(word.vector);
}

#include "gpu/runtime/sha256_rounds-inl.hpp"

constexpr std::size_t block_bytes = 64;
using State = std::array<Word, 8>;
using Square = std::array<Word, Hashes::group>;

// Between a message in each word and one in each lane, and between the two orders of bytes.
HWY_INLINE void transpose(Square& words) {
  constexpr std::array<std::uint32_t, 4> swap{0x00010203, 0x04050607, 0x08090A0B, 0x0C0D0E0F};
  for (Word& word : words) {
    word = hn::TableLookupBytes(word.vector, hn::LoadDup128(Tag(), swap.data()));
  }
#pragma GCC unroll 4
  for (int round = 0; round < 4; ++round) {
    const Square mixed = words;
    for (std::size_t pair = 0; pair < 8; ++pair) {
      words[pair] = hn::ConcatEven(Tag(), mixed[2 * pair + 1].vector, mixed[2 * pair].vector);
      words[pair + 8] = hn::ConcatOdd(Tag(), mixed[2 * pair + 1].vector, mixed[2 * pair].vector);
    }
  }
}

// Takes a block of each message. Lanes past `count` repeat the last.
HWY_NOINLINE void compress(State& state, const std::uint8_t* first, std::size_t stride,
                           std::size_t count) {
  Square words;
  for (std::size_t lane = 0; lane < words.size(); ++lane) {
    const std::uint8_t* const block = first + std::min(lane, count - 1) * stride;
    words[lane] = hn::BitCast(Tag(), hn::LoadU(hn::Repartition<std::uint8_t, Tag>(), block));
    __builtin_prefetch(block + 4 * block_bytes);
  }
  transpose(words);
  State ends = state;
#pragma GCC unroll 64
  for (unsigned round = 0; round < 64; ++round) {
    sha256_round(ends, sha256_expand(words, round));
  }
  for (std::size_t index = 0; index < state.size(); ++index) {
    state[index] = state[index] + ends[index];
  }
}

void digest_group(const std::uint8_t* bytes, std::size_t size, std::span<Digest> digests) {
  State state = sha256_start<Word>();
  const std::size_t left = size % block_bytes;
  for (std::size_t at = 0; at < size - left; at += block_bytes) {
    compress(state, bytes + at, size, digests.size());
  }
  constexpr std::size_t stride = 2 * block_bytes;
  const std::size_t padded = left + 8 < block_bytes ? block_bytes : stride;
  std::array<std::uint8_t, Hashes::group * stride> tails{};
  for (std::size_t lane = 0; lane < digests.size(); ++lane) {
    *std::copy_n(bytes + (lane + 1) * size - left, left, &tails[lane * stride]) = 0x80;
    for (std::size_t byte = 0; byte < 8; ++byte) {
      tails[lane * stride + padded - 1 - byte] = static_cast<std::uint8_t>(8 * size >> 8 * byte);
    }
  }
  for (std::size_t at = 0; at < padded; at += block_bytes) {
    compress(state, &tails[at], stride, digests.size());
  }
  Square words;
  for (std::size_t index = 0; index < words.size(); ++index) {
    words[index] = state[index % state.size()];
  }
  transpose(words);
  for (std::size_t lane = 0; lane < digests.size(); ++lane) {
    const hn::FixedTag<std::uint8_t, sizeof(Digest)> half;
    hn::StoreU(hn::BitCast(half, hn::LowerHalf(words[lane].vector)), half, digests[lane].data());
  }
}

std::size_t digest_in_lanes(const std::uint8_t* bytes, std::size_t size,
                            std::span<Digest> digests) {
  std::size_t done = 0;
  while (digests.size() - done >= Hashes::group / 2) {
    const std::size_t count = std::min(digests.size() - done, Hashes::group);
    digest_group(bytes + done * size, size, digests.subspan(done, count));
    done += count;
  }
  return done;
}

#else

std::size_t digest_in_lanes(const std::uint8_t* /*bytes*/, std::size_t /*size*/,
                            std::span<Digest> /*digests*/) {
  return 0;
}

#endif

}  // namespace
}  // namespace lockstep::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep::trace {

HWY_EXPORT(digest_in_lanes);

Hashes::Hashes(std::string_view vectors)
    : in_lanes_(HWY_DISPATCH_TABLE(digest_in_lanes)[vector_dispatch_index(vectors)]) {}

void Hashes::digest(std::span<const std::uint8_t> bytes, std::size_t size, Digest* digests) const {
  for (std::size_t index = in_lanes_(bytes.data(), size, {digests, bytes.size() / size});
       index * size < bytes.size(); ++index) {
    const auto rest = bytes.subspan(index * size);
    digests[index] = own_hasher().add(rest.first(std::min(size, rest.size()))).take();
  }
}

}  // namespace lockstep::trace
#endif
