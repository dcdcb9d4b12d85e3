// What the token rules need to know of the whole text: its tree of runs, and its blobs.
#pragma once

#include "gpu/runtime/for_each.cuh"
#include "gpu/scan/entropy.hpp"
#include "gpu/scan/words.cuh"

namespace lockstep::scan {

using DeviceText = Runs<RunTree>;

struct SummariseBlock {
  __device__ void operator()(Offset block) const {
    const Offset first = block * block_bytes;
    const Words<EntropyWindow::width> window(text, first + 1 - EntropyWindow::width);
    const ByteSets cool = starts_hot(text, block, window) ? 0 : set::cool;
    text.leaper.nodes[block] = sets_of_block(text, block, Words<block_bytes>(text, first)) | cool;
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
    bool is_blob = block < tree.blocks && (tree.nodes[block] & set::cool) == 0;
    if (!is_blob && (tree.nodes[root] & set::cool) == 0 && probe < text.size &&
        ((tree.nodes[block] | tree.nodes[block - min(block, Offset{1})]) & set::solid) != 0 &&
        text.is(set::solid, probe)) {
      const auto after = divide_up<Offset>(text.run_end(set::solid, probe), block_bytes);
      const auto first = divide_up<Offset>(text.run_start(set::solid, probe), block_bytes);
      is_blob = tree.leap(set::cool, first, true) < after;
    }
    blobs[block] = is_blob ? 1 : 0;
  }
  DeviceText text;
  Offset root;
  std::uint8_t* blobs;
};

// Fills the text's tree, and returns a Lexer's `blobs`.
inline const std::uint8_t* survey(gpu::Stream& stream, gpu::Scratch& scratch,
                                  const DeviceText& text) {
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

}  // namespace lockstep::scan
