#include "workloads/scan/sketch.hpp"

#include "workloads/scan/shape_of.hpp"

// NOLINTBEGIN(misc-no-recursion): the parser bounds the depth
namespace lockstep::scan {
namespace {

using syntax::Atom;
using syntax::Node;

constexpr unsigned most_atoms = 31;

// Whatever an automaton cannot test is taken to hold.
Node loosened(const Node& node) {
  Node loose{.count = node.count};
  for (const Node& part : node.parts) {
    loose.parts.push_back(loosened(part));
  }
  switch (node.type) {
    case Node::Type::atom: {
      bool is_foreign = false;
      syntax::for_each_member(node.atom, [&](const Atom& atom) {
        is_foreign |= atom.type == Atom::Type::reference || atom.type == Atom::Type::byte_pattern;
      });
      return {.type = Node::Type::atom, .atom = is_foreign ? Atom() : node.atom};
    }
    case Node::Type::choice:
    case Node::Type::longest:
    case Node::Type::commit:
      loose.type = Node::Type::choice;
      return loose;
    case Node::Type::repeat:
      loose.type = Node::Type::repeat;
      return loose;
    case Node::Type::balanced: {
      if (node.parts.empty()) {
        loose = syntax::parse(".*").root;
      }
      const Atom open = node.text.empty() ? Atom{.type = Atom::Type::kind, .kind = Kind::open}
                                          : Atom{.type = Atom::Type::literal, .text = node.text};
      loose.parts.insert(loose.parts.begin(), {.type = Node::Type::atom, .atom = open});
      loose.parts.push_back(
          {.type = Node::Type::atom, .atom = {.type = Atom::Type::kind, .kind = Kind::close}});
      return loose;
    }
    default:
      return loose;
  }
}

}  // namespace

std::optional<PackedAutomaton> sketch_of(const Node& pattern) {
  const Node loose = loosened(pattern);
  if (syntax::expanded_size(loose) > most_atoms) {
    return std::nullopt;
  }
  return std::get<PackedAutomaton>(PackedAutomaton::of(Program(loose)));
}

}  // namespace lockstep::scan
// NOLINTEND(misc-no-recursion)
