// Runs a finite machine over tiles in parallel. Each tile first gets a table of what it does to
// each position; tables are composed upwards, and the true states are handed back down.
//
// A Machine has: State; `tiles`; positions() and stride(), a table's rows and a state's words;
// initial(); unit(position); fill_row(tile, position); apply(table, state); load and store; and
// finish(tile, state). nth_slowest(tile, n) puts the positions in some order. forgets(tile, state)
// may find that the tile ends in one state whatever it starts in, and then it has only row 0.
#pragma once

#include "gpu/runtime/for_each.cuh"

namespace lockstep::scan::machine_scan {

inline constexpr unsigned fan_out = 16;

struct Level {
  std::uint64_t count;
  std::uint32_t* tables;
  std::uint32_t* entries;  // the state at the start of each
  std::uint8_t* forgets;
};

template <class Machine>
__device__ std::uint32_t* row_of(const Machine& machine, const Level& level, std::uint64_t node,
                                 unsigned position = 0) {
  return level.tables + (node * machine.positions() + position) * machine.stride();
}

template <class Machine, class State>
__device__ State state_after(const Machine& machine, const Level& level, std::uint64_t node,
                             const State& state) {
  const std::uint32_t* table = row_of(machine, level, node);
  return level.forgets[node] != 0 ? machine.load(table) : machine.apply(table, state);
}

template <class Machine>
struct Probe {
  __device__ void operator()(std::uint64_t tile) const {
    typename Machine::State state;
    const bool forgets = machine.forgets(tile, state);
    level.forgets[tile] = forgets ? 1 : 0;
    if (forgets) {
      machine.store(state, row_of(machine, level, tile));
    }
  }
  Machine machine;
  Level level;
};

// Some rows take far longer than others, so a warp has rows of one rank.
template <class Machine>
struct FillRow {
  __device__ void operator()(std::uint64_t index) const {
    const std::uint64_t warp = index / gpu::warp_lanes;
    const std::uint64_t tile =
        warp / machine.positions() * gpu::warp_lanes + index % gpu::warp_lanes;
    if (tile < level.count && level.forgets[tile] == 0) {
      const unsigned position = machine.nth_slowest(tile, warp % machine.positions());
      machine.store(machine.fill_row(tile, position), row_of(machine, level, tile, position));
    }
  }
  Machine machine;
  Level level;
};

template <class Machine>
struct Compose {
  __device__ void operator()(std::uint64_t index) const {
    const std::uint64_t node = index / machine.positions();
    const auto position = static_cast<unsigned>(index % machine.positions());
    const std::uint64_t end = min(below.count, (node + 1) * fan_out);
    std::uint8_t forgets = 0;
    for (auto child = node * fan_out; child < end && forgets == 0; ++child) {
      forgets = below.forgets[child];
    }
    if (position == 0) {
      level.forgets[node] = forgets;
    } else if (forgets != 0) {
      return;
    }
    auto state = machine.unit(position);
    for (auto child = node * fan_out; child < end; ++child) {
      state = state_after(machine, below, child, state);
    }
    machine.store(state, row_of(machine, level, node, position));
  }
  Machine machine;
  Level below, level;
};

template <class Machine>
__device__ auto entry_of(const Machine& machine, const std::uint32_t* entries, std::uint64_t node) {
  return entries == nullptr ? machine.initial() : machine.load(entries + node * machine.stride());
}

template <class Machine>
struct HandDown {
  __device__ void operator()(std::uint64_t node) const {
    auto state = entry_of(machine, entries, node);
    for (auto child = node * fan_out; child < min(below.count, (node + 1) * fan_out); ++child) {
      machine.store(state, below.entries + child * machine.stride());
      state = state_after(machine, below, child, state);
    }
  }
  Machine machine;
  const std::uint32_t* entries;
  Level below;
};

template <class Machine>
struct Finish {
  __device__ void operator()(std::uint64_t tile) const {
    machine.finish(tile, entry_of(machine, entries, tile));
  }
  Machine machine;
  const std::uint32_t* entries;
};

template <class Machine>
void run(gpu::Stream& stream, gpu::Workspace& workspace, const Machine& machine) {
  gpu::Scratch scratch(workspace);
  std::array<Level, 16> levels{};
  std::size_t depth = 0;
  for (std::uint64_t count = machine.tiles; count > 1;
       count = divide_up<std::uint64_t>(count, fan_out)) {
    const auto take = [&](std::uint64_t states) {
      return scratch.take<std::uint32_t>(states * machine.stride()).data();
    };
    const Level level = levels.at(depth++) = {count, take(count * machine.positions()), take(count),
                                              scratch.take<std::uint8_t>(count).data()};
    if (depth == 1) {
      const std::uint64_t warps =
          divide_up<std::uint64_t>(count, gpu::warp_lanes) * machine.positions();
      gpu::for_each(stream, count, Probe<Machine>{machine, level});
      gpu::for_each(stream, warps * gpu::warp_lanes, FillRow<Machine>{machine, level});
    } else {
      gpu::for_each(stream, count * machine.positions(),
                    Compose<Machine>{machine, levels.at(depth - 2), level});
    }
  }
  const std::uint32_t* entries = nullptr;
  while (depth > 0) {
    const Level& below = levels.at(--depth);
    gpu::for_each(stream, divide_up<std::uint64_t>(below.count, fan_out),
                  HandDown<Machine>{machine, entries, below});
    entries = below.entries;
  }
  gpu::for_each(stream, machine.tiles, Finish<Machine>{machine, entries});
}

}  // namespace lockstep::scan::machine_scan
