#include "workloads/scan/compiled.hpp"

#include <map>

#include "workloads/scan/shape_of.hpp"
#include "workloads/scan/sketch.hpp"

namespace lockstep::scan {

using syntax::Atom;
using syntax::Node;

Compiled::Compiled(std::string_view pattern) : tree(syntax::parse(pattern)), program(tree.root) {
  note_needs();
  auto built = tree.is_contiguous ? "\\G" : PackedAutomaton::of(program);
  if (auto* made = std::get_if<PackedAutomaton>(&built)) {
    automaton = std::move(*made);
  } else {
    why_no_automaton = std::get<std::string>(built);
    prepare_backtracking();
  }
}

void Compiled::note_needs() {
  using Reading = syntax::Spectral::Reading;
  syntax::for_each_atom(tree.root, [&](const Atom& atom) {
    if (atom.magnitude && atom.magnitude->scale != syntax::Magnitude::Scale::absolute) {
      wanted.magnitudes = true;
      history = magnitude_window;
    }
    if (atom.type == Atom::Type::spectral) {
      const Reading reading = atom.spectral.reading;
      wanted.entropy |= reading == Reading::entropy;
      wanted.texture |= reading == Reading::texture;
      wanted.period |= reading == Reading::period || reading == Reading::any_period;
      wanted.onset |= reading == Reading::onset;
    }
  });
  is_sequential = tree.is_contiguous;
  syntax::for_each_node(tree.root, [&](const Node& node) {
    has_brackets |= node.type == Node::Type::balanced;
    has_fields |= node.type == Node::Type::field;
    is_sequential |= node.type == Node::Type::field || node.type == Node::Type::keep;
    if (node.type == Node::Type::field || node.type == Node::Type::input_start) {
      history = std::max(history, 1U);
    }
  });
  clues = is_sequential ? Clues() : clues_of(tree.root);
}

void Compiled::prepare_backtracking() {
  sketch = tree.is_contiguous ? std::nullopt : sketch_of(tree.root);
  const auto resolve = [&](const Atom& atom) -> std::uint32_t {
    if (atom.type == Atom::Type::reference) {
      return program.register_slot(atom.text);
    }
    byte_matchers.emplace_back(atom.byte_pattern);
    return byte_matchers.size() - 1;
  };
  std::map<const Node*, std::uint32_t> of_node;
  for (const Step& step : program.steps) {
    const auto [operand, is_new] = of_node.try_emplace(step.node);
    if (is_new && step.type == Step::Type::atom) {
      operand->second = tests.add(step.node->atom, resolve);
    } else if (is_new && step.type == Step::Type::condition &&
               step.node->type == Node::Type::guard) {
      operand->second = guards.size();
      guards.push_back(step.node->text);
    }
    operands.push_back(operand->second);
  }
}

}  // namespace lockstep::scan
