#include "workloads/scan/test_builder.hpp"

// NOLINTBEGIN(misc-no-recursion): the parser bounds the depth
namespace lockstep::scan {

using syntax::Atom;

std::uint32_t TestBuilder::add(Test test) {
  nodes.push_back(test);
  return nodes.size() - 1;
}

std::uint32_t TestBuilder::add_set(const Atom& atom, const Resolve& resolve, std::uint32_t if_true,
                                   std::uint32_t if_false) {
  if (atom.is_negated) {
    std::swap(if_true, if_false);
  }
  const auto any_of = [&](const std::vector<Atom>& members, std::uint32_t if_any,
                          std::uint32_t if_none) {
    for (std::size_t index = members.size(); index-- > 0;) {
      if_none = add(members[index], resolve, if_any, if_none);
    }
    return if_none;
  };
  std::uint32_t rest = any_of(atom.except, if_false, if_true);
  rest = atom.also.empty() ? rest : any_of(atom.also, rest, if_false);
  return any_of(atom.members, rest, if_false);
}

std::uint32_t TestBuilder::add(const Atom& atom, const Resolve& resolve, std::uint32_t if_true,
                               std::uint32_t if_false) {
  const auto then = [&](Test test) {
    test.if_true = if_true;
    test.if_false = if_false;
    return if_true = add(test);
  };
  const auto of_kind = [&](Kind kind) {
    return then({.type = Test::Type::kind, .value = static_cast<std::uint32_t>(kind)});
  };
  if (atom.magnitude) {
    then({.type = Test::Type::magnitude, .magnitude = *atom.magnitude});
  }
  switch (atom.type) {
    case Atom::Type::any:
      return if_true;
    case Atom::Type::kind:
      return of_kind(atom.kind);
    case Atom::Type::literal: {
      const auto [place, is_new] = literal_places_.try_emplace(atom.text, literals.size());
      if (is_new) {
        literals.insert(literals.end(), atom.text.begin(), atom.text.end());
      }
      return then({Test::Type::literal, atom.group, place->second,
                   static_cast<std::uint32_t>(atom.text.size())});
    }
    case Atom::Type::byte_class:
      then({.type = Test::Type::byte_class, .value = 1U << static_cast<unsigned>(atom.byte_class)});
      return atom.takes_whitespace() ? of_kind(Kind::whitespace) : if_true;
    case Atom::Type::set:
      return add_set(atom, resolve, if_true, if_false);
    case Atom::Type::spectral:
      return then({.type = Test::Type::spectral, .spectral = atom.spectral});
    default:
      const auto value = resolve(atom);
      const bool is_reference = atom.type == Atom::Type::reference;
      return value ? then({is_reference ? Test::Type::reference : Test::Type::byte_pattern,
                           atom.group, *value})
                   : if_false;
  }
}

std::uint32_t TestBuilder::given_kind(std::uint32_t test, Kind kind) const {
  while (test < Test::failed && nodes[test].type == Test::Type::kind) {
    const Test& node = nodes[test];
    test = node.value == static_cast<std::uint32_t>(kind) ? node.if_true : node.if_false;
  }
  return test;
}

void TestBuilder::mark_first_bytes(std::uint32_t test, Kind kind,
                                   std::span<std::uint8_t> flags) const {
  const Tables& tables = host_tables();
  const auto is_ruled_out = [&](const Test& node, unsigned byte) {
    if (node.type != Test::Type::literal || node.length == 0 ||
        node.group == syntax::Group::shape) {
      return node.type == Test::Type::byte_class && (tables.sets.at(byte) & node.value) == 0;
    }
    const unsigned first = literals[node.value];
    return node.group == syntax::Group::identity
               ? first != byte
               : (first | byte) < 0x80 && (first | 32) != (byte | 32);
  };
  for (unsigned byte = 0; byte < flags.size(); ++byte) {
    std::uint32_t next = test;
    while (next < Test::failed && is_ruled_out(nodes[next], byte)) {
      next = given_kind(nodes[next].if_false, kind);
    }
    flags[byte] |= next == Test::failed ? 0 : 1;
  }
}

}  // namespace lockstep::scan
// NOLINTEND(misc-no-recursion)
