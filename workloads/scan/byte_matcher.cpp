#include "workloads/scan/byte_matcher.hpp"

#include <algorithm>
#include <utility>

// NOLINTBEGIN(misc-no-recursion): the parser bounds the depth
namespace lockstep::scan {
namespace {

using syntax::BytePattern;
using syntax::Property;

bool has_property(const Tables& tables, Property property, char32_t character) {
  switch (property) {
    case Property::uppercase:
      return is_among(unicode::uppercase, character);
    case Property::lowercase:
      return is_among(unicode::lowercase, character);
    case Property::space:
      return is_among(tables.white_space, character);
    case Property::control:
      return character < ' ' || character - 0x7F <= 0x20;
    default:
      return (property != Property::number && tables.is_letter(character)) ||
             (property != Property::letter && is_among(tables.numeric, character));
  }
}

unsigned bytes_taken(const BytePattern& test, const Text& text, Offset at) {
  if (test.type == BytePattern::Type::byte) {
    return test.bytes[text.bytes[at]] ? 1 : 0;
  }
  const Decoded found = decode_utf8(text.bytes + at, text.size - at);
  const auto holds = [&](const auto& range) {
    return found.code_point - range.first <= range.second - range.first;
  };
  const bool is_member = test.type == BytePattern::Type::ranges
                             ? std::ranges::any_of(test.ranges, holds)
                             : has_property(*text.tables, test.property, found.code_point);
  return is_member == test.is_negated ? 0 : found.bytes;
}

}  // namespace

std::uint32_t ByteMatcher::add(State state) {
  states_.push_back(state);
  return states_.size() - 1;
}

std::uint32_t ByteMatcher::emit_repeat(const BytePattern& part, syntax::Count count,
                                       std::uint32_t next) {
  std::uint32_t first = next;
  unsigned needed = count.least;
  if (count.most == syntax::unbounded) {
    const std::uint32_t loop = add({nullptr, next, next});
    const std::uint32_t body = emit(part, loop);
    states_[loop].other = body;
    first = needed > 0 ? body : loop;
    needed -= needed > 0 ? 1 : 0;
  } else {
    for (unsigned copy = count.least; copy < count.most; ++copy) {
      first = add({nullptr, next, emit(part, first)});
    }
  }
  for (; needed > 0; --needed) {
    first = emit(part, first);
  }
  return first;
}

std::uint32_t ByteMatcher::emit(const BytePattern& pattern, std::uint32_t next) {
  switch (pattern.type) {
    case BytePattern::Type::repeat:
      return emit_repeat(pattern.parts.front(), pattern.count, next);
    case BytePattern::Type::sequence:
      for (std::size_t index = pattern.parts.size(); index-- > 0;) {
        next = emit(pattern.parts[index], next);
      }
      return next;
    case BytePattern::Type::choice: {
      std::uint32_t first = emit(pattern.parts.front(), next);
      for (const BytePattern& branch : std::span(pattern.parts).subspan(1)) {
        first = add({nullptr, first, emit(branch, next)});
      }
      return first;
    }
    default:
      return add({&pattern, next, next});
  }
}

bool ByteMatcher::matches(const Text& token, Room& room) const {
  room.seen.resize(std::max(room.seen.size(), states_.size()));
  room.ahead[0].push_back(start_);
  Offset furthest = 0;
  for (Offset at = 0; at <= furthest; ++at) {
    ++room.clock;
    for (auto& pending = room.ahead.at(at % room.ahead.size()); !pending.empty();) {
      const std::uint32_t index = pending.back();
      pending.pop_back();
      if (std::exchange(room.seen[index], room.clock) == room.clock) {
        continue;
      }
      const State& state = states_[index];
      if (state.test == nullptr) {
        pending.push_back(state.next);
        pending.push_back(state.other);
      } else if (const unsigned taken = at < token.size ? bytes_taken(*state.test, token, at) : 0) {
        room.ahead.at((at + taken) % room.ahead.size()).push_back(state.next);
        furthest = std::max(furthest, at + taken);
      }
    }
  }
  return furthest == token.size && room.seen[accept] == room.clock;
}

}  // namespace lockstep::scan
// NOLINTEND(misc-no-recursion)
