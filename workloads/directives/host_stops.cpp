#include "workloads/directives/host_stops.hpp"

#include <algorithm>

#include "gpu/runtime/host_vectors.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "workloads/directives/host_stops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lockstep::directives::on_host::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<std::uint8_t, Window::word_bytes>;

template <class... Bytes>
HWY_INLINE hn::Mask<Tag> is(hn::Vec<Tag> bytes, char byte, Bytes... others) {
  const auto is_first = hn::Eq(bytes, hn::Set(Tag(), static_cast<std::uint8_t>(byte)));
  if constexpr (sizeof...(others) == 0) {
    return is_first;
  } else {
    return hn::Or(is_first, is(bytes, others...));
  }
}

HWY_INLINE std::uint64_t bits_of(hn::Mask<Tag> mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(Tag(), mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

struct WordBits {
  std::uint64_t code, line, block, newlines;
};

// It reads one byte past the word.
HWY_INLINE WordBits bits_of_word(const std::uint8_t* first) {
  WordBits bits{};
  for (std::size_t at = 0; at < Window::word_bytes; at += hn::Lanes(Tag())) {
    const auto bytes = hn::LoadU(Tag(), first + at);
    const auto next = hn::LoadU(Tag(), first + at + 1);
    const auto opens = hn::And(is(bytes, '/'), is(next, '/', '\\', '*'));
    const auto lone_return = hn::AndNot(is(next, '\n'), is(bytes, '\r'));
    bits.code |= bits_of(hn::Or(is(bytes, '#', '%', '"', '\''), opens)) << at;
    bits.line |= bits_of(is(bytes, '\n', '\r', '\\')) << at;
    bits.block |= bits_of(hn::And(is(bytes, '*'), is(next, '/', '\\'))) << at;
    bits.newlines |= bits_of(hn::Or(is(bytes, '\n'), lone_return)) << at;
  }
  return bits;
}

void find_stops(Text text, Offset first, Offset end, Window& window) {
  auto& [code, line, directive, block] = window.stops;
  const Offset words = divide_up(end - first, Window::word_bytes);
  std::uint32_t newlines = 0;
  for (Offset word = 0; word < words; ++word) {
    const Offset at = first + word * Window::word_bytes;
    WordBits bits{};
    if (end - at >= Window::word_bytes && text.size - at > Window::word_bytes) {
      bits = bits_of_word(text.bytes + at);
    } else {
      std::array<std::uint8_t, Window::word_bytes + 1> padded{};
      std::copy(text.bytes + at, text.bytes + end, padded.begin());
      bits = bits_of_word(padded.data());
    }
    code[word] = bits.code;
    line[word] = bits.line;
    directive[word] = bits.code | bits.line;
    block[word] = bits.block;
    window.newlines[word] = bits.newlines;
    window.newlines_before[word] = newlines;
    newlines += hwy::PopCount(bits.newlines);
  }
  window.newlines_before[words] = newlines;
  code[words] = line[words] = directive[words] = block[words] = 1;
}

}  // namespace
}  // namespace lockstep::directives::on_host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep::directives::on_host {

HWY_EXPORT(find_stops);

FindStops find_stops_for(std::string_view vectors) {
  return HWY_DISPATCH_TABLE(find_stops)[vector_dispatch_index(vectors)];
}

}  // namespace lockstep::directives::on_host
#endif
