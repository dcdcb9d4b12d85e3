#include "workloads/scan/distances.hpp"

#include <algorithm>

// NOLINTBEGIN(misc-no-recursion): the parser bounds the depth
namespace lockstep::scan {
namespace {

using syntax::Node;

bool is_one_token(const Node& node) {
  switch (node.type) {
    case Node::Type::atom:
      return !node.atom.takes_whitespace();
    case Node::Type::sequence: {
      const auto is_anchor = [](const Node& part) {
        return part.type == Node::Type::line_start || part.type == Node::Type::line_end;
      };
      return std::ranges::count_if(node.parts, is_one_token) == 1 &&
             std::ranges::count_if(node.parts, is_anchor) + 1 == std::ssize(node.parts);
    }
    default:
      return node.count.least == 1 && node.count.most == 1 && !node.parts.empty() &&
             std::ranges::all_of(node.parts, is_one_token);
  }
}

}  // namespace

std::vector<std::int32_t> distances_to(std::uint32_t register_slot, const Program& program) {
  constexpr std::int32_t unreached = -3;
  std::vector<std::int32_t> distances(program.steps.size(), unreached);
  for (std::vector<std::pair<std::uint32_t, std::int32_t>> pending{{0, never_bound}};
       !pending.empty();) {
    auto [index, distance] = pending.back();
    pending.pop_back();
    std::int32_t& known = distances[index];
    if (known == distance || known == varying_distance) {
      continue;
    }
    distance = known = known == unreached ? distance : varying_distance;
    const Step& step = program.steps[index];
    if (step.type == Step::Type::atom && !step.node->atom.takes_whitespace() && distance > 0) {
      ++distance;
    } else if (step.type == Step::Type::end_bind && step.value == register_slot) {
      distance = is_one_token(*step.node) ? 1 : varying_distance;
    }
    for (const std::uint32_t target : step.targets) {
      pending.emplace_back(target, distance);
    }
    if (step.targets.empty() && step.type != Step::Type::end) {
      pending.emplace_back(index + 1, distance);
    }
  }
  return distances;
}

}  // namespace lockstep::scan
// NOLINTEND(misc-no-recursion)
