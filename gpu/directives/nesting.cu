// Nesting and liveness without a stack. A link finds the group that it lies in by a search for the
// nearest lower level, and the groups around a directive are then counted by sums.
#include "gpu/directives/groups.hpp"
#include "gpu/directives/kernels.hpp"
#include "gpu/directives/kinds.hpp"
#include "gpu/runtime/for_each.cuh"
#include "gpu/runtime/prefix_sum.cuh"

namespace lockstep::directives {
namespace {

constexpr std::uint32_t no_link = UINT32_MAX;

// Each tier has the least of every 16 levels in the one below.
struct LevelTree {
  static constexpr unsigned fan_bits = 4;
  static constexpr unsigned fan_out = 1U << fan_bits;

  // The last link in [first, end) whose level is below the bound.
  [[nodiscard]] __device__ std::uint32_t last_below(std::uint32_t first, std::uint32_t end,
                                                    std::int32_t bound) const {
    bool may_rise = true;
    for (unsigned shift = 0; end > first;) {
      if (tiers[shift / fan_bits][(end >> shift) - 1] >= bound) {
        end -= 1U << shift;
        shift += may_rise && (end >> shift) % fan_out == 0 ? fan_bits : 0;
      } else if (shift == 0) {
        return end - 1;
      } else {
        shift -= fan_bits;
        may_rise = false;
      }
    }
    return no_link;
  }

  std::int32_t* tiers[32 / fan_bits];
};

struct BuildTier {
  __device__ void operator()(std::uint64_t node) const {
    std::int32_t least = INT32_MAX;
    for (unsigned child = 0; child < LevelTree::fan_out; ++child) {
      least = min(least, below[node * LevelTree::fan_out + child]);
    }
    tier[node] = least;
  }
  const std::int32_t* below;
  std::int32_t* tier;
};

// All start as no_link.
struct Link {
  std::uint32_t head;    // of its chain; none if it is a stray
  std::uint32_t inside;  // what started the group that it lies in, or that it ends
  std::uint32_t next;
  // Of a head's chain.
  std::uint32_t first_true, first_not_false, first_else;
};

struct Chains {
  [[nodiscard]] __device__ Kind kind_of(std::uint32_t link) const {
    return found.kinds[found.linked[link]];
  }
  [[nodiscard]] __device__ State alone(std::uint32_t link) const {
    return state_alone(kind_of(link), found.values[found.linked[link]]);
  }
  [[nodiscard]] __device__ std::uint32_t file_of(std::uint32_t link) const {
    return found.positions[found.linked[link]].file;
  }
  [[nodiscard]] __device__ std::uint32_t first_link(std::uint32_t file) const {
    return found.links_before[found.firsts[file]];
  }
  [[nodiscard]] __device__ bool starts_group(std::uint32_t link) const {
    return links[link].head != no_link && kind_of(link) != Kind::endif;
  }
  [[nodiscard]] __device__ bool ends_group(std::uint32_t link) const {
    return links[link].head != no_link && links[link].head != link;
  }

  Directives found;
  Link* links;
  // Over the groups that are open before each link.
  unsigned long long* doubts;  // how many are undecided, above how many are dead
  std::uint32_t* depths;
};

struct JoinChains {
  __device__ void operator()(std::uint64_t index) const {
    const auto link = static_cast<std::uint32_t>(index);
    const std::uint32_t file = chains.file_of(link);
    const std::uint32_t first = chains.first_link(file);
    const Kind kind = chains.kind_of(link);
    const std::int32_t bound = tree.tiers[0][link] + (opens_chain(kind) ? 0 : 1);
    const std::uint32_t branch = tree.last_below(first, link, bound);
    const std::uint32_t opening =
        branch == no_link ? no_link : tree.last_below(first, branch + 1, bound - 1);
    const std::uint32_t head = chains.links[link].head = opens_chain(kind) ? link : opening;
    chains.links[link].inside = opening == no_link ? no_link : branch;
    if (head == no_link) {
      atomicOr(&chains.found.faults[file], bit_of(Fault::stray));
      return;
    }
    if (head != link) {
      chains.links[branch].next = link;
    }
    if (kind != Kind::endif) {
      note_branch(chains.links[head], link, kind);
    }
  }

  __device__ void note_branch(Link& head, std::uint32_t link, Kind kind) const {
    const State state = chains.alone(link);
    if (state != State::dead) {
      atomicMin(&head.first_not_false, link);
    }
    if (state == State::live) {
      atomicMin(&head.first_true, link);
    }
    if (kind == Kind::else_) {
      atomicMin(&head.first_else, link);
    }
  }

  Chains chains;
  LevelTree tree;
};

struct SumDoubts {
  [[nodiscard]] __device__ unsigned long long weight_of(std::uint32_t link) const {
    const Link& head = chains.links[chains.links[link].head];
    const State state =
        both(chains.alone(link), reach(head.first_true < link, head.first_not_false >= link));
    return (state == State::undecided ? 1ULL << 32 : 0) + (state == State::dead ? 1 : 0);
  }
  [[nodiscard]] __device__ unsigned long long value(std::uint64_t index) const {
    const auto link = static_cast<std::uint32_t>(index);
    return (chains.starts_group(link) ? weight_of(link) : 0) -
           (chains.ends_group(link) ? weight_of(chains.links[link].inside) : 0);
  }
  __device__ void store(std::uint64_t index, unsigned long long sum) const {
    chains.doubts[index] = sum;
    const auto link = static_cast<std::uint32_t>(index);
    if (link < chains.found.link_count && chains.starts_group(link) &&
        chains.links[chains.links[link].head].first_else < link) {
      atomicOr(&chains.found.faults[chains.file_of(link)], bit_of(Fault::after_else));
    }
  }
  Chains chains;
};

struct SumDepths {
  [[nodiscard]] __device__ unsigned long long value(std::uint64_t index) const {
    const auto link = static_cast<std::uint32_t>(index);
    return (chains.starts_group(link) ? 1ULL : 0ULL) - (chains.ends_group(link) ? 1ULL : 0ULL);
  }
  __device__ void store(std::uint64_t link, unsigned long long sum) const {
    chains.depths[link] = static_cast<std::uint32_t>(sum);
  }
  Chains chains;
};

struct WriteRecords {
  __device__ void operator()(std::uint64_t row) const {
    const Directives& found = chains.found;
    const Position position = found.positions[row];
    Record record{position.offset, position.end,     position.line,     0,           no_record,
                  no_record,       found.kinds[row], found.values[row], State::live, 0};
    const std::uint32_t first = chains.first_link(position.file);
    if (const std::uint32_t end = found.links_before[row + 1]; end > first) {
      const std::uint32_t link = end - 1;
      const std::uint32_t head = chains.links[link].head;
      const auto number_of = [&](std::uint32_t other) {
        return other == no_link ? no_record : found.linked[other] - found.firsts[position.file];
      };
      const bool is_link = is_in_chain(record.kind);
      const bool is_in_group = chains.starts_group(link);
      const unsigned long long doubts = chains.doubts[end] - chains.doubts[first];
      record.state = reach(static_cast<std::uint32_t>(doubts) != 0, doubts == 0);
      record.depth = chains.depths[end] - chains.depths[first] - (is_link && is_in_group ? 1 : 0);
      if (head != no_link) {
        record.parent = number_of(is_in_group && !is_link ? link : chains.links[head].inside);
        record.next = number_of(is_link ? chains.links[link].next : no_link);
      }
    }
    records[row] = record;
  }
  Chains chains;
  Record* records;
};

struct WriteSummaries {
  __device__ void operator()(std::uint64_t index) const {
    const Directives& found = chains.found;
    const auto file = static_cast<std::uint32_t>(index);
    const bool is_open =
        chains.depths[chains.first_link(file + 1)] != chains.depths[chains.first_link(file)];
    summaries[file] = {first + found.firsts[file], found.firsts[file + 1] - found.firsts[file],
                       found.faults[file] | (is_open ? bit_of(Fault::open_chain) : 0)};
  }
  Chains chains;
  FileSummary* summaries;
  std::uint64_t first;
};

LevelTree build_tree(const Device& device, const Directives& found) {
  LevelTree tree{{found.levels}};
  for (std::uint32_t tier = 1, nodes = found.link_count / LevelTree::fan_out; nodes > 0;
       ++tier, nodes /= LevelTree::fan_out) {
    tree.tiers[tier] = device.scratch.take<std::int32_t>(nodes).data();
    gpu::for_each(device.stream, nodes, BuildTier{tree.tiers[tier - 1], tree.tiers[tier]});
  }
  return tree;
}

void nest(const Device& device, const Directives& found, std::span<Record> records,
          FileSummary* summaries, std::uint64_t first) {
  const auto links = device.scratch.take<Link>(found.link_count);
  const Chains chains{found, links.data(),
                      device.scratch.take<unsigned long long>(links.size() + 1).data(),
                      device.scratch.take<std::uint32_t>(links.size() + 1).data()};
  {
    const gpu::Phase phase(device.stream, "nest");
    device.stream.fill_bytes(links, 0xFF);
    gpu::for_each(device.stream, links.size(), JoinChains{chains, build_tree(device, found)});
    gpu::prefix_sum(device.stream, device.workspace, links.size(), SumDoubts{chains});
    gpu::prefix_sum(device.stream, device.workspace, links.size(), SumDepths{chains});
  }
  const gpu::Phase phase(device.stream, "write");
  gpu::for_each(device.stream, records.size(), WriteRecords{chains, records.data()});
  gpu::for_each(device.stream, found.batch.count(), WriteSummaries{chains, summaries, first});
}

}  // namespace
}  // namespace lockstep::directives

LOCKSTEP_EXPORT_KERNELS(lockstep::directives::NestingKernels, lockstep::directives::nest)
