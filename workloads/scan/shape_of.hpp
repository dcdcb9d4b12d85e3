// What can be told of a pattern without running it.
#pragma once

#include <algorithm>
#include <cstdint>

#include <lockstep/scan_syntax.hpp>

// NOLINTBEGIN(misc-no-recursion): the parser bounds the depth
namespace lockstep::scan::syntax {

inline constexpr std::uint64_t max_expanded_size = 100'000;

template <class Tree, class Visit>
void for_each_node(Tree& node, const Visit& visit) {
  visit(node);
  for (auto& part : node.parts) {
    for_each_node(part, visit);
  }
}

template <class Test, class Visit>
void for_each_member(Test& atom, const Visit& visit) {
  visit(atom);
  for (auto* list : {&atom.members, &atom.also, &atom.except}) {
    for (auto& member : *list) {
      for_each_member(member, visit);
    }
  }
}

// Members of classes too.
template <class Tree, class Visit>
void for_each_atom(Tree& root, const Visit& visit) {
  for_each_node(root, [&](Tree& node) {
    if (node.type == Node::Type::atom) {
      for_each_member(node.atom, visit);
    }
  });
}

inline bool always_takes(const Node& node, bool counts_whitespace) {
  const auto takes = [&](const Node& part) { return always_takes(part, counts_whitespace); };
  switch (node.type) {
    case Node::Type::atom:
      return counts_whitespace || !node.atom.takes_whitespace();
    case Node::Type::balanced:
      return true;
    case Node::Type::sequence:
      return std::ranges::any_of(node.parts, takes);
    default:
      return node.count.least > 0 && !node.parts.empty() && std::ranges::all_of(node.parts, takes);
  }
}

inline bool always_takes_significant(const Node& node) { return always_takes(node, false); }

// With every count written out. It stops growing just past the limit.
template <class Tree>
std::uint64_t expanded_size(const Tree& node) {
  std::uint64_t size = 0;
  for (const Tree& part : node.parts) {
    size += expanded_size(part);
  }
  if constexpr (std::is_same_v<Tree, Node>) {
    if (node.type == Node::Type::atom) {
      for_each_member(node.atom, [&](const Atom& atom) {
        size += atom.type == Atom::Type::byte_pattern ? expanded_size(atom.byte_pattern) : 1;
      });
    }
  }
  const Count count = node.count;
  const std::uint64_t copies = std::max(count.most == unbounded ? count.least : count.most, 1U);
  return std::min(std::max<std::uint64_t>(size, 1) * copies, max_expanded_size + 1);
}

}  // namespace lockstep::scan::syntax
// NOLINTEND(misc-no-recursion)
