#include "reference/scan/atoms.hpp"

#include <vector>

// NOLINTBEGIN(misc-no-recursion): the parser bounds the depth
namespace lockstep::scan::reference {
namespace {

using syntax::Atom;
using syntax::BytePattern;
using syntax::Group;

int shape_of(int byte) {
  if (is_letter(byte)) {
    return is_in(byte, "aeiouAEIOU") ? 'a' : 'b';
  }
  return is_digit(byte) ? '0' : '.';
}

// Texts are the same under a group when these are. A negative value stands for an invalid byte.
std::vector<std::int64_t> folded(Group group, std::string_view bytes) {
  const Text text(bytes);
  std::vector<std::int64_t> values;
  for (Offset at = 0; at < text.size();) {
    const auto character = text.character(at);
    if (group != Group::ignoring_case || !character) {
      values.push_back(group == Group::shape ? shape_of(text[at]) : -text[at]);
      ++at;
      continue;
    }
    const auto* pair =
        std::ranges::lower_bound(unicode::to_lower, character->value, {}, &unicode::Pair::first);
    const bool is_mapped = pair != unicode::to_lower.end() && pair->first == character->value;
    values.push_back(is_mapped ? pair->second : character->value);
    at += character->length;
  }
  return values;
}

bool is_same(Group group, std::string_view a, std::string_view b) {
  return group == Group::identity ? a == b : folded(group, a) == folded(group, b);
}

bool has_property(syntax::Property property, char32_t character) {
  switch (property) {
    case syntax::Property::letter:
      return has(unicode::alphabetic, character);
    case syntax::Property::number:
      return has(unicode::numeric, character);
    case syntax::Property::alphanumeric:
      return has(unicode::alphabetic, character) || has(unicode::numeric, character);
    case syntax::Property::uppercase:
      return has(unicode::uppercase, character);
    case syntax::Property::lowercase:
      return has(unicode::lowercase, character);
    case syntax::Property::space:
      return has(unicode::white_space, character);
    default:
      return character < 0x20 || (character >= 0x7F && character <= 0x9F);
  }
}

// How many bytes a byte, a class or a property takes there; 0 if it fails.
Offset taken(const BytePattern& pattern, const Text& text, Offset at) {
  if (pattern.type == BytePattern::Type::byte) {
    return at < text.size() && pattern.bytes[text[at]] ? 1 : 0;
  }
  const auto character = text.character(at);
  if (!character) {
    return 0;
  }
  const char32_t value = character->value;
  const bool is_member = pattern.type == BytePattern::Type::property
                             ? has_property(pattern.property, value)
                             : std::ranges::any_of(pattern.ranges, [&](const auto& range) {
                                 return range.first <= value && value <= range.second;
                               });
  return is_member != pattern.is_negated ? character->length : 0;
}

using Offsets = std::set<Offset>;

Offsets ends_of(const BytePattern& pattern, const Text& text, Offsets starts);

Offsets ends_of_repeat(const BytePattern& pattern, const Text& text, Offsets starts) {
  Offsets ends;
  for (unsigned copies = 0; !starts.empty(); ++copies) {
    if (copies >= pattern.count.least) {
      std::erase_if(starts, [&](Offset at) { return !ends.insert(at).second; });
    }
    if (copies == pattern.count.most) {
      break;
    }
    starts = ends_of(pattern.parts.front(), text, starts);
  }
  return ends;
}

Offsets ends_of(const BytePattern& pattern, const Text& text, Offsets starts) {
  Offsets ends;
  switch (pattern.type) {
    case BytePattern::Type::repeat:
      return ends_of_repeat(pattern, text, starts);
    case BytePattern::Type::sequence:
      for (const BytePattern& part : pattern.parts) {
        starts = ends_of(part, text, starts);
      }
      return starts;
    case BytePattern::Type::choice:
      for (const BytePattern& part : pattern.parts) {
        ends.merge(ends_of(part, text, starts));
      }
      return ends;
    default:
      for (const Offset at : starts) {
        if (const Offset length = taken(pattern, text, at); length > 0) {
          ends.insert(at + length);
        }
      }
      return ends;
  }
}

}  // namespace

bool TokenTests::has_magnitude(const syntax::Magnitude& test, std::size_t token) const {
  const std::size_t wanted = test.scale == syntax::Magnitude::Scale::absolute ? 0 : 32;
  std::vector<std::int64_t> window;
  for (std::size_t earlier = token; earlier > 0 && window.size() < wanted; --earlier) {
    if (kind(earlier - 1) != Kind::whitespace) {
      window.push_back(magnitude(kind(earlier - 1), bytes(earlier - 1)));
    }
  }
  return reference::passes(test, magnitude(kind(token), bytes(token)), window);
}

bool TokenTests::passes(const Atom& atom, std::size_t token, const Registers& registers) {
  const auto any_of = [&](const std::vector<Atom>& atoms) {
    return std::ranges::any_of(
        atoms, [&](const Atom& member) { return passes(member, token, registers); });
  };
  switch (atom.type) {
    case Atom::Type::any:
    case Atom::Type::kind:
      return (atom.type == Atom::Type::any || kind(token) == atom.kind) &&
             (!atom.magnitude || has_magnitude(*atom.magnitude, token));
    case Atom::Type::literal:
      return is_same(atom.group, atom.text, bytes(token));
    case Atom::Type::byte_class: {
      constexpr std::array tests{is_digit, is_word,  is_hex,  is_letter,
                                 is_upper, is_lower, is_blank};
      return (atom.byte_class != syntax::ByteClass::blank || kind(token) == Kind::whitespace) &&
             std::ranges::all_of(bytes(token), tests.at(static_cast<std::size_t>(atom.byte_class)));
    }
    case Atom::Type::byte_pattern: {
      const Text own(bytes(token));
      return ends_of(atom.byte_pattern, own, {0}).contains(own.size());
    }
    case Atom::Type::set:
      return (any_of(atom.members) && (atom.also.empty() || any_of(atom.also)) &&
              !any_of(atom.except)) != atom.is_negated;
    case Atom::Type::reference:
      return registers.contains(atom.text) &&
             is_same(atom.group, registers.at(atom.text), bytes(token));
    default:
      return spectrum_.passes(atom.spectral, start(token), start(token + 1));
  }
}

}  // namespace lockstep::scan::reference
// NOLINTEND(misc-no-recursion)
