#include "workloads/scan/program.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "workloads/scan/shape_of.hpp"

// NOLINTBEGIN(misc-no-recursion): the parser bounds the depth
namespace lockstep::scan {
namespace {

using syntax::Node;

// Whether it is `.*`.
bool takes_anything(const Node& node) {
  if (node.type == Node::Type::sequence) {
    return node.parts.size() == 1 && takes_anything(node.parts.front());
  }
  if (node.type != Node::Type::repeat || node.count.least > 0 ||
      node.count.most != syntax::unbounded) {
    return false;
  }
  const Node& part = node.parts.front();
  return part.type == Node::Type::atom && part.atom.type == syntax::Atom::Type::any &&
         !part.atom.magnitude;
}

class Emitter {
 public:
  explicit Emitter(Program& program) : program_(&program) {}

  std::uint32_t add(Step step) {
    step.limit = limit_;
    step.is_in_cycle = is_in_cycle_;
    program_->steps.push_back(std::move(step));
    return here() - 1;
  }

  void emit(const Node& node) {
    switch (node.type) {
      case Node::Type::atom:
        add({Step::Type::atom, &node});
        break;
      case Node::Type::sequence:
        std::ranges::for_each(node.parts, [&](const Node& part) { emit(part); });
        break;
      case Node::Type::choice:
        emit_branches(Step::Type::choice, node);
        break;
      case Node::Type::longest:
        emit_branches(Step::Type::longest, node);
        break;
      case Node::Type::commit:
        emit_branches(Step::Type::commit, node);
        break;
      case Node::Type::repeat:
        emit_repeat(node.parts.front(), node.count);
        break;
      case Node::Type::atomic:
        emit_atomic(node);
        break;
      case Node::Type::bind:
        emit_bind(node);
        break;
      case Node::Type::balanced:
        emit_brackets(node);
        break;
      default:
        add({node.type == Node::Type::keep ? Step::Type::keep : Step::Type::condition, &node});
    }
  }

 private:
  [[nodiscard]] std::uint32_t here() const { return program_->steps.size(); }
  std::vector<std::uint32_t>& targets(std::uint32_t step) { return program_->steps[step].targets; }

  // The copies of a node never overlap, so they share slots.
  std::uint32_t slots_for(const Node& node, std::uint32_t count) {
    const auto [found, is_new] = slots_.try_emplace(&node, program_->slots);
    program_->slots += is_new ? count : 0;
    return found->second;
  }

  void emit_branches(Step::Type type, const Node& node) {
    const std::uint32_t choice = add({type, &node});
    std::vector<std::uint32_t> jumps;
    for (const Node& branch : node.parts) {
      targets(choice).push_back(here());
      emit(branch);
      if (type == Step::Type::commit) {
        add({.type = Step::Type::end, .value = choice});
      }
      jumps.push_back(add({Step::Type::jump}));
    }
    for (const std::uint32_t jump : jumps) {
      targets(jump) = {here()};
    }
  }

  void emit_atomic(const Node& node) {
    const std::uint32_t atomic = add({Step::Type::atomic, &node});
    emit(node.parts.front());
    const std::uint32_t end = add({.type = Step::Type::end, .value = atomic});
    targets(atomic) = {end};
  }

  void emit_repeat(const Node& part, syntax::Count count) {
    const bool is_loop = count.most == syntax::unbounded;
    const bool always_takes = syntax::always_takes(part, true);
    std::vector<std::pair<std::uint32_t, std::uint32_t>> choices;  // and where each takes the part
    for (unsigned copy = is_loop ? 1 : 0; copy < count.least; ++copy) {
      emit(part);
    }
    for (unsigned copy = count.least; copy < (is_loop ? 1 : count.most); ++copy) {
      const std::uint32_t choice = add({Step::Type::choice});
      choices.emplace_back(choice, here());
      if (!is_loop) {
        emit(part);
      }
    }
    if (is_loop) {
      const bool was_in_cycle = std::exchange(is_in_cycle_, is_in_cycle_ || !always_takes);
      const std::uint32_t body = here();
      emit(part);
      if (count.least == 0 && always_takes) {
        add({.type = Step::Type::jump, .targets = {body - 1}});
      } else {
        choices.emplace_back(add({Step::Type::choice}), body);
      }
      is_in_cycle_ = was_in_cycle;
    }
    for (const auto& [choice, body] : choices) {
      targets(choice) = count.is_lazy ? std::vector{here(), body} : std::vector{body, here()};
    }
  }

  void emit_bind(const Node& node) {
    const std::uint32_t value = program_->register_slot(node.text);
    if (value == Step::none) {
      emit(node.parts.front());
      return;
    }
    const std::uint32_t slot = slots_for(node, 1);
    add({.type = Step::Type::begin_bind, .node = &node, .slot = slot});
    emit(node.parts.front());
    add({.type = Step::Type::end_bind, .node = &node, .slot = slot, .value = value});
  }

  void collect_scoped(const Node& node, std::vector<std::uint32_t>& scoped) const {
    if (node.type == Node::Type::bind && node.is_scoped) {
      if (const std::uint32_t slot = program_->register_slot(node.text); slot != Step::none) {
        scoped.insert(scoped.end(), {slot, slot + 1});
      }
    }
    if (node.type != Node::Type::balanced) {
      for (const Node& part : node.parts) {
        collect_scoped(part, scoped);
      }
    }
  }

  void emit_brackets(const Node& node) {
    if (node.parts.empty() || takes_anything(node.parts.front())) {
      add({Step::Type::skip_pair, &node});
      return;
    }
    std::vector<std::uint32_t> scoped;
    collect_scoped(node.parts.front(), scoped);
    const std::uint32_t slot = slots_for(node, 1 + scoped.size());
    add({Step::Type::open, &node, scoped, slot});
    const std::uint32_t outer = std::exchange(limit_, slot);
    emit(node.parts.front());
    add({Step::Type::close, &node, scoped, slot});
    limit_ = outer;
  }

  Program* program_;
  std::map<const Node*, std::uint32_t> slots_;
  std::uint32_t limit_ = Step::none;
  bool is_in_cycle_ = false;
};

}  // namespace

Program::Program(const Node& root) {
  std::set<std::string> read;
  syntax::for_each_atom(root, [&](const syntax::Atom& atom) {
    if (atom.type == syntax::Atom::Type::reference) {
      read.insert(atom.text);
    }
  });
  registers.assign(read.begin(), read.end());
  slots = 2 * registers.size();
  Emitter emitter(*this);
  emitter.emit(root);
  emitter.add({Step::Type::end});
}

std::uint32_t Program::register_slot(const std::string& name) const {
  const auto found = std::ranges::lower_bound(registers, name);
  return found != registers.end() && *found == name ? 2 * (found - registers.begin()) : Step::none;
}

}  // namespace lockstep::scan
// NOLINTEND(misc-no-recursion)
