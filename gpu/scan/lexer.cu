// A thread lexes a segment from a guessed start, and then on until it meets a token that some
// thread has marked: from there the two agree. The segments that the first one leads to hold the
// true tokens, each from where it was met. No input makes this a chain through every segment, since
// a wrong guess costs only the way to the next right one.
#include "gpu/runtime/for_each.cuh"
#include "gpu/runtime/prefix_sum.cuh"
#include "gpu/scan/kernels.hpp"
#include "gpu/scan/lexer.hpp"

namespace lockstep::scan {
namespace {

using DeviceText = Runs<RunTree>;

struct SummariseBlock {
  __device__ void operator()(Offset block) const {
    text.leaper.nodes[block] =
        sets_of_block(text, block) | (starts_hot(text, block) ? 0 : set::cool);
  }
  DeviceText text;
};

struct JoinLevel {
  __device__ void operator()(Offset parent) const { tree.join(first, count, parent); }
  RunTree tree;
  Offset first, count;
};

// A block starts in a blob if no blank lies between it and the nearest hot one, on either side.
struct FindBlob {
  __device__ void operator()(Offset block) const {
    const RunTree& tree = text.leaper;
    const Offset probe = block * block_bytes;
    bool is_blob = false;
    if ((tree.nodes[root] & set::cool) == 0 && probe < text.size &&
        is_in(set::solid, text, probe)) {
      const auto after = divide_up<Offset>(text.run_end(set::solid, probe), block_bytes);
      const auto first = divide_up<Offset>(run_start(text, tree, set::solid, probe), block_bytes);
      is_blob = first == block && after == block + 1 ? (tree.nodes[block] & set::cool) == 0
                                                     : tree.leap(set::cool, first, true) < after;
    }
    blobs[block] = is_blob ? 1 : 0;
  }
  DeviceText text;
  Offset root;
  std::uint8_t* blobs;
};

const std::uint8_t* survey(gpu::Stream& stream, gpu::Scratch& scratch, const DeviceText& text) {
  const gpu::Phase phase(stream, "survey");
  const RunTree& tree = text.leaper;
  gpu::for_each(stream, tree.blocks, SummariseBlock{text});
  Offset root = 0;
  tree.for_each_level([&](Offset first, Offset count) {
    gpu::for_each(stream, divide_up<Offset>(count, RunTree::fan_out),
                  JoinLevel{tree, first, count});
    root = first + count;
  });
  const auto blobs = scratch.take<std::uint8_t>(tree.blocks + 1);
  gpu::for_each(stream, blobs.size(), FindBlob{text, root, blobs.data()});
  return blobs.data();
}

struct Segments {
  // Prime, and shifted for each warp, so that no repeating input spoils every guess.
  static constexpr unsigned bytes = 127;

  [[nodiscard]] __device__ Offset start(Offset segment) const {
    const auto shift = static_cast<std::uint32_t>(segment / gpu::warp_lanes) * 0x9E3779B1U;
    return min(text.size, marks.begin + segment * bytes + (shift >> 16) % bytes);
  }
  // `count` at the text's end.
  [[nodiscard]] __device__ Offset holding(Offset at) const {
    const Offset segment = (at - marks.begin) / bytes;
    return at >= text.size ? count : segment - (at < start(segment) ? 1 : 0);
  }
  // NOLINTNEXTLINE(modernize-use-nodiscard): only a guess needs to know where it ended
  __device__ Offset mark_tokens(Offset at, Offset end) const {
    return Lexer(text, blobs).walk(at, end, [&](Offset start, Kind kind) {
      marks.kinds[start - marks.begin] = static_cast<std::uint8_t>(kind) + 1;
    });
  }

  DeviceText text;
  const std::uint8_t* blobs;
  Marks marks;
  Offset count;
  Offset* exits;     // the first token that starts after the segment, by its guess
  Offset* meetings;  // the first marked token from there on
  Offset* entries;   // its first true token; the text's end if it has none
};

struct Guess {
  __device__ void operator()(Offset segment) const {
    all.exits[segment] = all.mark_tokens(all.start(segment), all.start(segment + 1));
    all.entries[segment] = segment == 0 ? all.marks.begin : all.text.size;
  }
  Segments all;
};

struct Meet {
  __device__ void operator()(Offset segment) const {
    Lexer lexer(all.text, all.blobs);
    Offset at = all.exits[segment];
    while (at < all.text.size && all.marks.kinds[at - all.marks.begin] == 0) {
      at = lexer.walk(at, at + 1, [](Offset, Kind) {});
    }
    all.meetings[segment] = at;
    links[segment] = all.holding(at);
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
    if (const Offset at = all.meetings[segment]; is_true[segment] != 0 && at < all.text.size) {
      all.entries[all.holding(at)] = at;
    }
  }
  Segments all;
  const std::uint8_t* is_true;
};

struct Unmark {
  __device__ void operator()(Offset segment) const {
    const Offset end = min(all.entries[segment], all.start(segment + 1));
    for (Offset at = all.start(segment); at < end; ++at) {
      all.marks.kinds[at - all.marks.begin] = 0;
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

// The top bit of each byte of a word that is not 0. A mark is less than 128.
__device__ std::uint32_t marked(std::uint32_t word) { return (word + 0x7F7F7F7F) & 0x80808080; }

struct CountMarks {
  [[nodiscard]] __device__ Offset value(Offset group) const {
    const auto* halves = reinterpret_cast<const uint4*>(marks.kinds + group * Marks::group_bytes);
    unsigned count = 0;
    for (const uint4 half : {halves[0], halves[1]}) {
      count +=
          __popc(marked(half.x) | marked(half.y) >> 1 | marked(half.z) >> 2 | marked(half.w) >> 3);
    }
    return count;
  }
  __device__ void store(Offset group, Offset rank) const { marks.ranks[group] = rank; }
  Marks marks;
};

Marks mark(gpu::Stream& stream, gpu::Workspace& workspace, gpu::Scratch& scratch, Text text,
           Offset begin) {
  Marks marks{begin, text.size - begin, nullptr, nullptr};
  const auto kinds = scratch.take<std::uint8_t>(marks.groups() * Marks::group_bytes);
  marks.kinds = kinds.data();
  marks.ranks = scratch.take<Offset>(marks.groups() + 1).data();

  gpu::Scratch own(workspace);
  const Offset blocks = RunTree::blocks_of(text.size);
  const DeviceText runs{text, {own.take<ByteSets>(RunTree::nodes_over(blocks)).data(), blocks}};
  const auto count = divide_up<Offset>(marks.size, Segments::bytes);
  const auto take = [&] { return own.take<Offset>(count).data(); };
  const Segments all{runs, survey(stream, own, runs), marks, count, take(), take(), take()};
  {
    const gpu::Phase phase(stream, "lex");
    stream.fill_bytes(kinds, 0);
    gpu::for_each(stream, count, Guess{all});
  }
  repair(stream, own, all);
  const gpu::Phase phase(stream, "gather");
  gpu::prefix_sum(stream, workspace, marks.groups(), CountMarks{marks});
  return marks;
}

// A thread takes four bytes, so that neighbours write neighbouring tokens.
struct Gather {
  __device__ void operator()(Offset quad) const {
    constexpr unsigned group_quads = Marks::group_bytes / 4;
    const auto* words = reinterpret_cast<const std::uint32_t*>(marks.kinds);
    if (quad == marks.groups() * group_quads) {
      starts[marks.ranks[marks.groups()]] = marks.begin + marks.size;
      return;
    }
    Offset rank = marks.ranks[quad / group_quads];
    for (Offset earlier = quad - quad % group_quads; earlier < quad; ++earlier) {
      rank += __popc(marked(words[earlier]));
    }
    for (std::uint32_t word = words[quad], byte = 0; word != 0; word >>= 8, ++byte) {
      if (word % 256 != 0) {
        starts[rank] = marks.begin + 4 * quad + byte;
        kinds[rank++] = static_cast<Kind>(word % 256 - 1);
      }
    }
  }
  Marks marks;
  Offset* starts;
  Kind* kinds;
};

void gather(gpu::Stream& stream, const Marks& marks, Offset* starts, Kind* kinds) {
  const gpu::Phase phase(stream, "gather");
  gpu::for_each(stream, marks.groups() * Marks::group_bytes / 4 + 1, Gather{marks, starts, kinds});
}

}  // namespace
}  // namespace lockstep::scan

LOCKSTEP_EXPORT_KERNELS(lockstep::scan::LexKernels, lockstep::scan::mark, lockstep::scan::gather)
