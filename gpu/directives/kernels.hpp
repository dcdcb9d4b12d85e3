// What the host may put on a stream. Every array is in memory that kernels can reach, and what is
// taken from a Scratch lasts as long as that does.
#pragma once

#include <cstdint>
#include <span>

#include <lockstep/buffer.hpp>

#include "gpu/directives/macros.hpp"
#include "gpu/runtime/batch.hpp"

namespace lockstep::directives {

// A batch of several files may have this much, so that all its counts fit 32 bits.
inline constexpr std::uint64_t max_batch_bytes = std::uint64_t{1} << 31;
inline constexpr std::uint64_t max_batch_files = std::uint64_t{1} << 22;

// The threads' share of a file is a power of two between these.
inline constexpr unsigned least_piece_bytes = 32;
inline constexpr unsigned most_piece_bytes = 1024;

struct alignas(16) Position {
  Offset offset, end;
  std::uint32_t line, file;
};

// A batch's directives, as the stages fill them in.
struct Directives {
  [[nodiscard]] LOCKSTEP_INLINE Text text_of(std::uint32_t file) const {
    return Text::of(batch.file(file));
  }

  Batch batch;  // whose bytes are exactly those of its files
  std::uint32_t count;
  std::uint32_t* firsts;  // of each file, and one more
  std::uint32_t* faults;  // of each file
  Position* positions;
  Kind* kinds;
  Value* values;

  // Links are the directives that open, continue or close a chain.
  std::uint32_t link_count;
  std::uint32_t* links_before;  // each directive, and one more
  std::uint32_t* linked;        // each link's directive
  std::int32_t* levels;         // see level_of()
};

// Twice the number of chains outside a link's own, plus one unless it opens that. `open` is the
// openings less the endifs before it in the batch, so only differences mean anything.
LOCKSTEP_INLINE std::int32_t level_of(Kind kind, std::int32_t open) {
  return 2 * open - (opens_chain(kind) ? 0 : 1);
}

struct Device {
  gpu::Stream& stream;
  gpu::Workspace& workspace;
  gpu::Scratch& scratch;
};

struct LexerKernels {
  static constexpr const char* library = "lockstep_directives_kernels";

  void (*survey_offsets)(gpu::Stream&, const Batch&, OffsetSurvey*);
  // As far as the positions. It waits for their count.
  Directives (*locate)(const Device&, const Batch&, unsigned piece_bytes);
};

struct ConditionKernels {
  static constexpr const char* library = LexerKernels::library;

  // The rest. It waits for the count of links.
  void (*evaluate)(const Device&, const Macros&, Directives&);
  // `values` may be null.
  void (*classify)(const Device&, const Macros&, const TokenTable&, std::uint32_t* kinds,
                   std::uint32_t* values);
};

struct NestingKernels {
  static constexpr const char* library = LexerKernels::library;

  // Writes the first records.size() records. Their numbers in the summaries start at `first`.
  void (*nest)(const Device&, const Directives&, std::span<Record> records, FileSummary* summaries,
               std::uint64_t first);
};

}  // namespace lockstep::directives
