#include "workloads/scan/clues.hpp"

#include <algorithm>

// NOLINTBEGIN(misc-no-recursion): the parser bounds the depth
namespace lockstep::scan {
namespace {

using syntax::Atom;
using syntax::Node;

// Beyond these, looking would cost about what it saves.
constexpr std::size_t most_texts = 8;
constexpr unsigned far = 64;

bool is_choice(const Node& node) {
  return node.type == Node::Type::choice || node.type == Node::Type::longest ||
         node.type == Node::Type::commit;
}

// It stops at `far`.
unsigned most_tokens(const Node& node) {
  if (node.type == Node::Type::atom || node.type == Node::Type::balanced) {
    return node.type == Node::Type::atom ? 1 : far;
  }
  unsigned most = 0;
  for (const Node& part : node.parts) {
    most = is_choice(node) ? std::max(most, most_tokens(part)) : most + most_tokens(part);
  }
  return std::min(std::min(most, far) * std::min(node.count.most, far), far);
}

// A longer text is rarer.
std::size_t worth(const Clues& clues) {
  return clues.texts.empty() ? 0 : std::ranges::min(clues.texts, {}, &std::string::size).size();
}

template <class Options, class CluesOf>
Clues of_any(const Options& options, const CluesOf& clues_of_option) {
  Clues all;
  for (const auto& option : options) {
    const Clues own = clues_of_option(option);
    if (own.texts.empty() || all.texts.size() + own.texts.size() > most_texts) {
      return {};
    }
    all.texts.insert(all.texts.end(), own.texts.begin(), own.texts.end());
    all.lead = std::max(all.lead, own.lead);
  }
  return all;
}

Clues clues_of_atom(const Atom& atom) {
  if (atom.type == Atom::Type::literal && atom.group == syntax::Group::identity &&
      !atom.text.empty()) {
    return {{atom.text}};
  }
  if (atom.type == Atom::Type::set && !atom.is_negated) {
    return of_any(atom.members, clues_of_atom);
  }
  for (const auto& [kind, sign] : {std::pair(Kind::url, "://"), std::pair(Kind::jwt, "eyJ"),
                                   std::pair(Kind::email, "@"), std::pair(Kind::money, "$"),
                                   std::pair(Kind::percent, "%"), std::pair(Kind::hexcolor, "#")}) {
    if (atom.type == Atom::Type::kind && atom.kind == kind) {
      return {{sign}};
    }
  }
  return {};
}

}  // namespace

Clues clues_of(const Node& pattern) {
  if (pattern.type == Node::Type::atom) {
    return clues_of_atom(pattern.atom);
  }
  if (is_choice(pattern)) {
    return of_any(pattern.parts, clues_of);
  }
  Clues best;
  unsigned before = pattern.type == Node::Type::balanced ? 1 : 0;
  for (const Node& part : pattern.parts) {
    Clues own = clues_of(part);
    own.lead += before;
    if (pattern.count.least > 0 && own.lead < far && worth(own) > worth(best)) {
      best = std::move(own);
    }
    before += most_tokens(part);
  }
  return best;
}

}  // namespace lockstep::scan
// NOLINTEND(misc-no-recursion)
