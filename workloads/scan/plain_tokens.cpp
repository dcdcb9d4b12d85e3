#include "workloads/scan/plain_tokens.hpp"

#include "gpu/runtime/host_vectors.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "workloads/scan/plain_tokens.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lockstep::scan::on_host::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Bits = std::uint64_t;

// Which of 64 bytes, with `fold` set in each, lie from `first` to `last`.
HWY_INLINE Bits between(const std::uint8_t* bytes, int first, int last, std::uint8_t fold = 0) {
  const hn::CappedTag<std::int8_t, Glance::bytes> tag;
  Bits all = 0;
  for (std::size_t lane = 0; lane < Glance::bytes; lane += hn::Lanes(tag)) {
    const auto values = hn::Or(hn::LoadU(tag, reinterpret_cast<const std::int8_t*>(bytes + lane)),
                               hn::Set(tag, static_cast<std::int8_t>(fold)));
    const auto from_least = hn::Add(values, hn::Set(tag, static_cast<std::int8_t>(128 - first)));
    const auto holds =
        first == last
            ? hn::Eq(values, hn::Set(tag, static_cast<std::int8_t>(first)))
            : hn::Lt(from_least, hn::Set(tag, static_cast<std::int8_t>(last - first - 127)));
    Bits bits = 0;
    hn::StoreMaskBits(tag, holds, reinterpret_cast<std::uint8_t*>(&bits));
    all |= bits << lane;
  }
  return all;
}

HWY_INLINE Bits is(const std::uint8_t* bytes, int value) { return between(bytes, value, value); }

Bits blanks(const std::uint8_t* bytes) {
  return is(bytes, ' ') | between(bytes, '\t', '\n') | between(bytes, '\f', '\r');
}

Glance glance(const std::uint8_t* bytes) {
  const Bits blank = blanks(bytes);
  const Bits digit = between(bytes, '0', '9');
  const Bits letter = between(bytes, 'a', 'z', 32);
  const Bits hex = digit | between(bytes, 'a', 'f', 32);
  const Bits word = digit | letter | is(bytes, '_');
  const Bits plus = is(bytes, '+');
  const Bits dash = is(bytes, '-');
  const Bits dot = is(bytes, '.');
  const Bits slash = is(bytes, '/');
  const Bits colon = is(bytes, ':');

  Bits long_run = digit | letter | plus | slash;  // 14 may be Base64
  for (const int more : {1, 2, 4, 6}) {
    long_run &= long_run << more;
  }
  const Bits number = digit & ~(word << 1);
  const Bits identifier = dash & hex << 2 & hex << 1 & hex >> 1 & hex >> 2;
  const Bits address_or_url =
      colon & (hex | slash | is(bytes, '\\') | (colon & ~((word & ~hex) >> 1))) >> 1;
  const Bits path = slash & (dot << 1 | (~(word << 1) & (word | dot | dash) >> 1));
  const Bits syslog =
      blank & letter << 1 & (colon >> 5 | colon >> 6 | colon >> 7) & (digit >> 1 | digit >> 2);
  const Bits marks = between(bytes, '"', '#') | is(bytes, '\'') | is(bytes, '@') | is(bytes, 'J') |
                     between(bytes, 0x80, 0xFF);
  return {~(word & word << 1) & ~(blank & blank << 1),
          long_run | number | identifier | address_or_url | path | syslog | marks,
          word | plus | dash | dot | slash | between(bytes, '$', '%')};
}

}  // namespace
}  // namespace lockstep::scan::on_host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep::scan::on_host {

HWY_EXPORT(glance);
HWY_EXPORT(blanks);

Glancer glancer_for(std::string_view vectors) {
  const std::size_t index = vector_dispatch_index(vectors);
  return {HWY_DISPATCH_TABLE(glance)[index], HWY_DISPATCH_TABLE(blanks)[index]};
}

}  // namespace lockstep::scan::on_host
#endif
