#include "workloads/scan/clues.hpp"

#include <algorithm>

#include "gpu/scan/byte_sets.hpp"

// NOLINTBEGIN(misc-no-recursion): the parser bounds the depth
namespace lockstep::scan {
namespace {

using syntax::Atom;
using syntax::Node;

// Beyond these, looking would cost about what it saves.
constexpr std::size_t most_signs = 32;
constexpr double most_often = 1.0 / 16;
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

// A guess at how many bytes of a text are one of these.
double share_of(const std::bitset<256>& values) {
  double share = 0;
  for (unsigned byte = 0; byte < 0x80; ++byte) {
    const double each = (sets_by_byte.at(byte) & set::lower) != 0 ? 0.02 : 0.004;
    share += values[byte] ? each : 0;
  }
  return std::max(share, 0.004);
}

// Likewise, at how many a sign starts. A lead has more lines lexed for each.
double cost_of(const Clues& clues) {
  double all = 0;
  for (const Sign& sign : clues.signs) {
    double own = 1;
    for (const SignByte& byte : sign) {
      own *= byte.is_optional ? 1 : share_of(byte.values);
    }
    all += own;
  }
  return clues.signs.empty() ? 1 : all * (clues.lead > 0 ? 1.25 : 1);
}

template <class Options, class CluesOf>
Clues of_any(const Options& options, const CluesOf& clues_of_option) {
  Clues all;
  for (const auto& option : options) {
    const Clues own = clues_of_option(option);
    if (own.signs.empty() || all.signs.size() + own.signs.size() > most_signs) {
      return {};
    }
    all.signs.insert(all.signs.end(), own.signs.begin(), own.signs.end());
    all.lead = std::max(all.lead, own.lead);
  }
  return all;
}

Clues clues_of_atom(const Atom& atom) {
  return atom.type == Atom::Type::set && !atom.is_negated ? of_any(atom.members, clues_of_atom)
                                                          : Clues{signs_of(atom)};
}

Clues best_clues(const Node& pattern) {
  if (pattern.type == Node::Type::atom) {
    return clues_of_atom(pattern.atom);
  }
  if (is_choice(pattern)) {
    return of_any(pattern.parts, best_clues);
  }
  const bool is_balanced = pattern.type == Node::Type::balanced;
  Clues best{is_balanced ? signs_of_brackets(pattern) : Signs()};
  unsigned before = is_balanced ? 1 : 0;
  for (const Node& part : pattern.parts) {
    Clues own = best_clues(part);
    own.lead += before;
    if (pattern.count.least > 0 && own.lead < far && cost_of(own) < cost_of(best)) {
      best = std::move(own);
    }
    before += most_tokens(part);
  }
  return best;
}

// What each of a sign's first bytes can be. After its end, that is anything.
std::array<std::bitset<256>, Clues::most_depth> first_bytes_of(const Sign& sign) {
  std::array<std::bitset<256>, Clues::most_depth> allowed;
  std::size_t least = 0;  // of the bytes so far
  for (std::size_t index = 0; index < sign.size(); ++index) {
    for (std::size_t place = least; place <= index && place < allowed.size(); ++place) {
      allowed.at(place) |= sign[index].values;
    }
    least += sign[index].is_optional ? 0 : 1;
  }
  for (; least < allowed.size(); ++least) {
    allowed.at(least).set();
  }
  return allowed;
}

void fill_buckets(Clues& clues) {
  for (std::size_t index = 0; index < clues.signs.size(); ++index) {
    const auto allowed = first_bytes_of(clues.signs[index]);
    const unsigned bucket = 1U << index % Clues::buckets;
    for (unsigned place = 0; place < allowed.size(); ++place) {
      clues.depth = allowed.at(place).all() ? clues.depth : std::max(clues.depth, place + 1);
      for (unsigned byte = 0; byte < 256; ++byte) {
        clues.by_low.at(place).at(byte % 16) |= allowed.at(place)[byte] ? bucket : 0;
        clues.by_high.at(place).at(byte / 16) |= allowed.at(place)[byte] ? bucket : 0;
      }
    }
  }
}

}  // namespace

SignTester::SignTester(const Sign& sign) : whole_(1U << sign.size()) {
  for (std::size_t index = 0; index < sign.size(); ++index) {
    optional_ |= (sign[index].is_optional ? 1U : 0U) << index;
    for (unsigned byte = 0; byte < by_byte_.size(); ++byte) {
      by_byte_.at(byte) |= (sign[index].values[byte] ? 1U : 0U) << index;
    }
  }
}

Clues clues_of(const Node& pattern) {
  Clues clues = best_clues(pattern);
  if (cost_of(clues) > most_often) {
    return {};
  }
  fill_buckets(clues);
  clues.testers = std::vector<SignTester>(clues.signs.begin(), clues.signs.end());
  return clues;
}

}  // namespace lockstep::scan
// NOLINTEND(misc-no-recursion)
