// A thread walks a segment from a guessed start, and then on until it meets a token that some
// thread has marked: from there the two agree. The segments that the first one leads to hold the
// true tokens, each from where it was met. No input makes this a chain through every segment, since
// a wrong guess costs only the way to the next right one.
#include "gpu/runtime/for_each.cuh"
#include "gpu/runtime/prefix_sum.cuh"
#include "gpu/scan/sift.cuh"

namespace lockstep::scan {
namespace {

__global__ void __launch_bounds__(SiftTile::threads, 4)
    sift_kernel(const __grid_constant__ Verdicts all) {
  __shared__ SiftTile::Shared shared;
  const SiftTile sift(all, shared);
  const SiftTile::Window window = sift.window();
  const Planes<std::uint64_t> planes = SiftTile::planes_of(window);
  const tile::Text text = sift.stage(window, planes);
  sift.decide(text, sift.enqueue(sift.screen(planes)));
}

struct Segments {
  // Prime, and shifted for each warp, so that no repeating input spoils every guess.
  static constexpr unsigned bytes = 509;

  [[nodiscard]] __device__ Offset size() const { return verdicts.text.size; }
  [[nodiscard]] __device__ Offset start(Offset segment) const {
    const auto shift = static_cast<std::uint32_t>(segment / gpu::warp_lanes) * 0x9E3779B1U;
    return min(size(), begin + segment * bytes + (shift >> 16) % bytes);
  }
  // `count` at the text's end.
  [[nodiscard]] __device__ Offset holding(Offset at) const {
    const Offset segment = (at - begin) / bytes;
    return at >= size() ? count : segment - (at < start(segment) ? 1 : 0);
  }

  // Calls take(the block, some starts in it) for the tokens before `end`.
  template <class Take>
  [[nodiscard]] __device__ Stand over_tokens(Stand from, Offset end, const Take& take) const {
    whole::Lexer lexer(verdicts.text);
    return walk(
        from, end, [&](Offset block) { return verdicts.marks.sieves[block]; }, take,
        [&](Offset at) {
          take(at / block_bytes, 1U << at % block_bytes);
          return verdicts.end_of(at, lexer);
        });
  }

  // NOLINTNEXTLINE(modernize-use-nodiscard): only a guess needs to know where it ended
  __device__ Stand mark_tokens(Stand from, Offset end) const {
    Offset held_block = 0;
    std::uint32_t held = 0;
    const auto flush = [&] {
      if (held != 0) {
        atomicOr(&verdicts.marks.starts[held_block], held);
      }
    };
    const Stand exit = over_tokens(from, end, [&](Offset block, std::uint32_t starts) {
      if (block != held_block) {
        flush();
        held_block = block;
        held = 0;
      }
      held |= starts;
    });
    flush();
    return exit;
  }

  Verdicts verdicts;
  Offset begin, count;
  Stand* exits;      // where the segment's guess leaves it
  Offset* meetings;  // where that first agrees with a later guess
  Offset* entries;   // where the true tokens first agree with its guess; the text's end if never
};

struct Guess {
  __device__ void operator()(Offset segment) const {
    all.exits[segment] =
        all.mark_tokens({all.start(segment), segment == 0}, all.start(segment + 1));
    all.entries[segment] = segment == 0 ? all.begin : all.size();
  }
  Segments all;
};

struct Meet {
  __device__ void operator()(Offset segment) const {
    Stand stand = all.exits[segment];
    while (stand.at < all.size()) {
      const Offset holder = all.holding(stand.at);
      const Offset block = stand.at / block_bytes;
      const unsigned place = stand.at % block_bytes;
      const std::uint32_t marked = all.verdicts.marks.starts[block] >> place;
      const std::uint32_t own =
          stand.is_at_token ? 1 : all.verdicts.marks.sieves[block].starts >> place;
      if ((marked & own & 1) != 0 || (!stand.is_at_token && stand.at == all.start(holder))) {
        break;
      }
      const unsigned step = marked > 1 ? lowest_bit(marked & ~1U) : block_bytes - place;
      stand = all.over_tokens(stand, min(stand.at + step, all.start(holder + 1)),
                              [](Offset /*block*/, std::uint32_t /*starts*/) {});
    }
    all.meetings[segment] = stand.at;
    links[segment] = all.holding(stand.at);
    is_true[segment] = segment == 0 ? 1 : 0;
  }
  Segments all;
  std::uint32_t* links;
  std::uint8_t* is_true;
};

// Each round finds `hops` times as much of the chain from segment 0. Seeing a flag early is
// harmless.
struct Spread {
  static constexpr unsigned hops = 8;

  __device__ void operator()(Offset segment) const {
    const bool spreads = is_true[segment] != 0;
    for (Offset hop = 0, next = segment; hop < hops; ++hop) {
      next = next < count ? links[next] : count;
      if (spreads && next < count) {
        is_true[next] = 1;
      }
      if (hop + 1 == hops) {
        longer_links[segment] = next;
      }
    }
  }
  Offset count;
  const std::uint32_t* links;
  std::uint32_t* longer_links;
  volatile std::uint8_t* is_true;
};

struct Enter {
  __device__ void operator()(Offset segment) const {
    if (const Offset at = all.meetings[segment]; is_true[segment] != 0 && at < all.size()) {
      all.entries[all.holding(at)] = at;
    }
  }
  Segments all;
  const std::uint8_t* is_true;
};

struct Unmark {
  __device__ void operator()(Offset segment) const {
    const Offset end = min(all.entries[segment], all.start(segment + 1));
    for (Offset at = all.start(segment); at < end; at += block_bytes - at % block_bytes) {
      atomicAnd(&all.verdicts.marks.starts[at / block_bytes], ~places_up_to(at, end));
    }
  }
  Segments all;
};

struct Bridge {
  __device__ void operator()(Offset segment) const {
    if (is_true[segment] != 0) {
      all.mark_tokens(all.exits[segment], all.meetings[segment]);
    }
  }
  Segments all;
  const std::uint8_t* is_true;
};

void repair(gpu::Stream& stream, gpu::Scratch& scratch, const Segments& all) {
  const gpu::Phase phase(stream, "repair");
  std::uint32_t* links = scratch.take<std::uint32_t>(all.count).data();
  std::uint32_t* longer_links = scratch.take<std::uint32_t>(all.count).data();
  std::uint8_t* is_true = scratch.take<std::uint8_t>(all.count).data();
  gpu::for_each(stream, all.count, Meet{all, links, is_true});
  for (Offset known = 1; known < all.count; known *= Spread::hops) {
    gpu::for_each(stream, all.count, Spread{all.count, links, longer_links, is_true});
    std::swap(links, longer_links);
  }
  gpu::for_each(stream, all.count, Enter{all, is_true});
  gpu::for_each(stream, all.count, Unmark{all});
  gpu::for_each(stream, all.count, Bridge{all, is_true});
}

struct CountMarks {
  [[nodiscard]] __device__ Offset value(Offset group) const {
    const auto* quads = reinterpret_cast<const uint4*>(marks.starts + group * Marks::group_blocks);
    unsigned count = 0;
    for (unsigned index = 0; index < Marks::group_blocks / 4; ++index) {
      const uint4 quad = quads[index];
      count += __popc(quad.x) + __popc(quad.y) + __popc(quad.z) + __popc(quad.w);
    }
    return count;
  }
  __device__ void store(Offset group, Offset rank) const { marks.ranks[group] = rank; }
  Marks marks;
};

Marks mark(gpu::Stream& stream, gpu::Workspace& workspace, gpu::Scratch& scratch, Text text,
           Offset begin) {
  const Offset blocks = RunTree::blocks_of(text.size);
  Marks marks{text, nullptr, scratch.take<Sieve>(blocks).data(),
              scratch.take<Verdict>(text.size).data(), nullptr};
  const auto starts = scratch.take<std::uint32_t>(marks.groups() * Marks::group_blocks);
  marks.starts = starts.data();
  marks.ranks = scratch.take<Offset>(marks.groups() + 1).data();

  gpu::Scratch own(workspace);
  const DeviceText runs{text, {own.take<ByteSets>(RunTree::nodes_over(blocks)).data(), blocks}};
  const Verdicts verdicts{runs, survey(stream, own, runs), marks,
                          own.take<std::uint32_t>(blocks).data()};
  {
    const gpu::Phase phase(stream, "sift");
    gpu::launch<sift_kernel>(
        stream, {divide_up<Offset>(blocks, SiftTile::own_blocks), SiftTile::threads}, verdicts);
  }
  const auto count = divide_up<Offset>(text.size - begin, Segments::bytes);
  const auto take = [&] { return own.take<Offset>(count).data(); };
  const Segments all{verdicts, begin, count, own.take<Stand>(count).data(), take(), take()};
  {
    const gpu::Phase phase(stream, "guess");
    stream.fill_bytes(starts, 0);
    gpu::for_each(stream, count, Guess{all});
  }
  repair(stream, own, all);
  const gpu::Phase phase(stream, "gather");
  gpu::prefix_sum(stream, workspace, marks.groups(), CountMarks{marks});
  return marks;
}

constexpr unsigned gather_warps = 4;

// A warp lists a group's tokens, so that neighbouring lanes can write neighbouring ones.
__global__ void __launch_bounds__(gather_warps* gpu::warp_lanes)
    gather_kernel(const __grid_constant__ Marks marks, Offset* __restrict__ starts,
                  Kind* __restrict__ kinds) {
  constexpr unsigned group_bytes = Marks::group_blocks * block_bytes;
  __shared__ std::uint16_t lists[gather_warps][group_bytes];
  std::uint16_t* list = lists[threadIdx.x / gpu::warp_lanes];
  const Offset block = gpu::grid_thread_index();
  const Offset group = block / Marks::group_blocks;
  if (group >= marks.groups()) {
    if (block == marks.groups() * Marks::group_blocks) {
      starts[marks.ranks[group]] = marks.text.size;
    }
    return;
  }
  std::uint32_t bits = marks.starts[block];
  const std::uint32_t suspects = bits == 0 ? 0 : marks.sieves[block].suspects;
  unsigned listed = gpu::warp_inclusive_sum<unsigned>(__popc(bits)) - __popc(bits);
  for (; bits != 0; bits &= bits - 1) {
    const unsigned bit = lowest_bit(bits);
    list[listed++] = (gpu::lane_index() * block_bytes + bit) * 2 + (suspects >> bit & 1);
  }
  __syncwarp();
  const Offset rank = marks.ranks[group];
  const auto count = static_cast<unsigned>(marks.ranks[group + 1] - rank);
  for (unsigned index = gpu::lane_index(); index < count; index += gpu::warp_lanes) {
    const Offset at = group * group_bytes + list[index] / 2;
    starts[rank + index] = at;
    kinds[rank + index] = list[index] % 2 != 0
                              ? marks.verdicts[at].kind()
                              : marks.text.tables->plain_kinds[marks.text.bytes[at]];
  }
}

void gather(gpu::Stream& stream, const Marks& marks, Offset* starts, Kind* kinds) {
  const gpu::Phase phase(stream, "gather");
  gpu::launch<gather_kernel>(stream,
                             {marks.groups() / gather_warps + 1, gather_warps * gpu::warp_lanes},
                             marks, starts, kinds);
}

}  // namespace
}  // namespace lockstep::scan

LOCKSTEP_EXPORT_KERNELS(lockstep::scan::LexKernels, lockstep::scan::mark, lockstep::scan::gather)
