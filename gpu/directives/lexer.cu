// Finds where each directive starts and ends, and its line.
#include "gpu/directives/groups.hpp"
#include "gpu/directives/kinds.hpp"
#include "gpu/directives/places.cuh"
#include "gpu/runtime/offsets.cuh"
#include "gpu/runtime/prefix_sum.cuh"

namespace lockstep::directives {
namespace {

// A mark on a newline ends a logical line. Any other starts a directive.
struct alignas(8) BlockMarks {
  unsigned marks, newlines;
};

struct Tally {
  std::uint16_t directives, newlines;
  Offset first_end;  // of a logical line
};

struct Marked {
  // The lanes of a warp have neighbouring places.
  [[nodiscard]] __device__ BlockMarks& marks_of(std::uint32_t piece, int block) const {
    const std::uint64_t row = std::uint64_t{piece / gpu::warp_lanes} * pieces.most_blocks() + block;
    return blocks[row * gpu::warp_lanes + piece % gpu::warp_lanes];
  }

  Pieces pieces;
  const std::uint32_t* files;
  BlockMarks* blocks;
  Tally* tallies;
  unsigned long long* sums;  // before each piece: newlines above directives
};

// Of these # and %, the ones that are no part of another token.
__device__ __forceinline__ unsigned directives_among(unsigned hashes, Text text,
                                                     std::int64_t offset) {
  for (unsigned rest = hashes; rest != 0; rest &= rest - 1) {
    const int index = __ffs(static_cast<int>(rest)) - 1;
    if (Reader reader(text, static_cast<Offset>(offset + index)); !take_hash(reader)) {
      hashes ^= 1U << index;
    }
  }
  return hashes;
}

__global__ void __launch_bounds__(piece_threads)
    mark_kernel(const __grid_constant__ Marked marked, const machine::Place* places,
                std::uint32_t* faults) {
  const machine::Table& table = share_table();
  const auto index = static_cast<std::uint32_t>(gpu::grid_thread_index());
  if (index >= marked.pieces.count) {
    return;
  }
  const std::uint32_t file = marked.files[index];
  const Piece piece = marked.pieces.at(index, file);
  machine::Place place = piece.is_first ? machine::Place() : places[index];
  unsigned after_return = !piece.is_first && piece.text.bytes[piece.origin - 1] == '\r' ? 1 : 0;
  unsigned directives = 0;
  unsigned lines = 0;
  Offset first_end = no_offset;
  for (int block = 0; block < piece.blocks; ++block) {
    const BlockBits bits = run_block(table, piece, block, piece.load(block), place);
    const unsigned newlines =
        bits.carriage_returns | (bits.line_feeds & ~(bits.carriage_returns << 1 | after_return));
    after_return = bits.carriage_returns >> 31;
    const unsigned ends = bits.events & newlines;
    const unsigned starts = directives_among(bits.events & ~(bits.line_feeds | newlines),
                                             piece.text, piece.offset_of(block));
    marked.marks_of(index, block) = {starts | ends, newlines};
    directives += __popc(starts);
    lines += __popc(newlines);
    if (ends != 0 && first_end == no_offset) {
      first_end = static_cast<Offset>(piece.offset_of(block) + __ffs(static_cast<int>(ends)) - 1);
    }
  }
  marked.tallies[index] = {static_cast<std::uint16_t>(directives),
                           static_cast<std::uint16_t>(lines), first_end};
  if (piece.is_last) {
    faults[file] = is_unclosed(machine::mode_of(place.state)) ? bit_of(Fault::open_comment) : 0;
  }
}

struct SumTallies {
  [[nodiscard]] __device__ unsigned long long value(std::uint64_t piece) const {
    const Tally tally = marked.tallies[piece];
    return static_cast<unsigned long long>(tally.newlines) << 32 | tally.directives;
  }
  __device__ void store(std::uint64_t piece, unsigned long long sum) const {
    marked.sums[piece] = sum;
  }
  Marked marked;
};

struct ListDirectives {
  __device__ void operator()(std::uint64_t thread) const {
    const auto index = static_cast<std::uint32_t>(thread);
    const std::uint32_t file = marked.files[index];
    const Piece piece = marked.pieces.at(index, file);
    auto next = static_cast<std::uint32_t>(marked.sums[index]);
    const auto last = static_cast<std::uint32_t>(marked.sums[index + 1]);
    if (piece.is_first) {
      found.firsts[file] = next;
    }
    if (index + 1 == marked.pieces.count) {
      found.firsts[file + 1] = last;
    }
    auto line = static_cast<std::uint32_t>((marked.sums[index] >> 32) -
                                           (marked.sums[marked.pieces.first_of(file)] >> 32) + 1);
    Position open{no_offset, 0, 0, file};
    for (int block = 0; block < piece.blocks && next < last; ++block) {
      const BlockMarks bits = marked.marks_of(index, block);
      const auto offset = static_cast<Offset>(piece.offset_of(block));
      for (unsigned passed = 0;;) {
        const bool is_open = open.offset != no_offset;
        const unsigned wanted = bits.marks & (is_open ? bits.newlines : ~bits.newlines) & ~passed;
        if (wanted == 0) {
          break;
        }
        passed = wanted ^ (wanted - 1);
        const Offset at = offset + __popc(passed) - 1;
        if (is_open) {
          found.positions[next++] = {open.offset, at, open.line, file};
        }
        open.offset = is_open ? no_offset : at;
        open.line = line + __popc(bits.newlines & passed);
      }
      line += __popc(bits.newlines);
    }
    if (next < last) {
      open.end = min(end_after(index, file), piece.text.size);
      found.positions[next] = open;
    }
  }

  [[nodiscard]] __device__ Offset end_after(std::uint32_t piece, std::uint32_t file) const {
    const std::uint32_t next_file = marked.pieces.first_of(file + 1);
    Offset end = no_offset;
    while (end == no_offset && ++piece < next_file) {
      if (marked.tallies[piece].newlines == 0) {
        piece = gpu::first_not_before(piece, next_file - 1, [&](std::uint32_t later) {
          return marked.sums[later + 1] >> 32 == marked.sums[piece] >> 32;
        });
      }
      end = marked.tallies[piece].first_end;
    }
    return end;
  }

  Marked marked;
  Directives found;
};

Directives locate(const Device& device, const Batch& batch, unsigned piece_bytes) {
  gpu::Scratch& scratch = device.scratch;
  const Pieces pieces(batch, piece_bytes);
  const CrossingTree tree{pieces,
                          scratch.take<std::uint32_t>(pieces.count).data(),
                          {scratch.take<Crossings>(pieces.count).data()}};
  const std::uint64_t marked_pieces = divide_up(pieces.count, gpu::warp_lanes) * gpu::warp_lanes;
  const Marked marked{pieces, tree.files,
                      scratch.take<BlockMarks>(marked_pieces * pieces.most_blocks()).data(),
                      scratch.take<Tally>(pieces.count).data(),
                      scratch.take<unsigned long long>(pieces.count + 1).data()};
  Directives found{};
  found.batch = batch;
  found.firsts = scratch.take<std::uint32_t>(batch.count() + 1).data();
  found.faults = scratch.take<std::uint32_t>(batch.count()).data();
  const machine::Place* places = find_places(device, tree);
  {
    const gpu::Phase phase(device.stream, "mark");
    gpu::launch<mark_kernel>(device.stream, thread_a_piece(pieces), marked, places, found.faults);
  }
  const gpu::Phase phase(device.stream, "list");
  gpu::prefix_sum(device.stream, device.workspace, pieces.count, SumTallies{marked});
  unsigned long long sums = 0;
  device.stream.copy(std::span(marked.sums + pieces.count, 1), std::span(&sums, 1));
  found.count = static_cast<std::uint32_t>(sums);
  found.positions = scratch.take<Position>(found.count).data();
  gpu::for_each(device.stream, pieces.count, ListDirectives{marked, found});
  return found;
}

}  // namespace
}  // namespace lockstep::directives

LOCKSTEP_EXPORT_KERNELS(lockstep::directives::LexerKernels, lockstep::gpu::survey_offsets,
                        lockstep::directives::locate)
