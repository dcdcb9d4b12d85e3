// Reads a file's events on all cores. The text is cut into blocks that can be read apart, and a
// block with a fault is read again in its turn, when its line and its events' numbers are known.
#pragma once

#include <exception>
#include <functional>
#include <memory>

#include <lockstep/error.hpp>

#include "gpu/runtime/in_order.hpp"
#include "workloads/trace/readers.hpp"

namespace lockstep::trace {

struct TextBlock {
  std::string text;
  std::size_t opening_bytes = 0;  // that were put first, to stand for the text before
  bool ends_file = false;
  std::exception_ptr failure{};  // why the text stops short, at no particular place
};

// The last place at which a block may end, or 0, and what the next must then start with.
struct Cut {
  std::size_t at = 0;
  std::string opening{};
};
// It is shown each byte once: those before `from` were shown before, or are its own opening.
using Cutter = std::function<Cut(std::string_view text, std::size_t from)>;

// This bounds the text between two events, and with that a line, a field and a span.
void limit_next_stretch(TextFile& text);

class TextBlocks {
 public:
  TextBlocks(TextFile& text, Cutter cutter) : text_(&text), cutter_(std::move(cutter)) {}

  std::optional<TextBlock> next();
  // Call it for each block in turn, once its events are taken. Throws InputError.
  void finish(const TextBlock& block, bool has_events);

  // More would only wait for the one that cuts and the one that joins.
  static int most_threads() { return std::min(16, tbb::this_task_arena::max_concurrency()); }

 private:
  TextFile* text_;
  Cutter cutter_;
  std::optional<TextBlock> pending_ = TextBlock();
  std::uint64_t quiet_bytes_ = 0;
};

// A Reader has `events`, and these:
//   read(block)  takes the block that follows its last;
//   blank()      makes a reader for any one later block, and may be called beside the others;
//   absorb(part) takes what such a reader found, or returns false if that might pass a limit.
template <class Reader>
void read_blocks(TextFile& text, Cutter cutter, Reader& whole) {
  struct Read {
    TextBlock block;
    std::unique_ptr<Reader> part;
  };
  const auto read_apart = [&](TextBlock block) {
    std::unique_ptr<Reader> part = whole.blank();
    try {
      part->read(block);
    } catch (const InputError&) {
      part.reset();
    }
    return Read{std::move(block), std::move(part)};
  };
  TextBlocks blocks(text, std::move(cutter));
  const auto join = [&](const Read& read) {
    const std::size_t before = whole.events.all.size();
    if (!read.part || !whole.absorb(*read.part)) {
      whole.read(read.block);
    }
    whole.events.note_text(read.block.text.size());
    blocks.finish(read.block, whole.events.all.size() > before);
  };
  // A small file starts no thread.
  const Read first{blocks.next().value_or(TextBlock()), nullptr};
  join(first);
  if (!first.block.ends_file) {
    tbb::task_arena(TextBlocks::most_threads()).execute([&] {
      run_in_order([&] { return blocks.next(); }, read_apart, join);
    });
  }
}

}  // namespace lockstep::trace
