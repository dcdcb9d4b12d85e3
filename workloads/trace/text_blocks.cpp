#include "workloads/trace/text_blocks.hpp"

#include <utility>

namespace lockstep::trace {
namespace {

constexpr SizeLimit stretch_limit{16 << 20};
constexpr const char* stretch_name = "a stretch of text with no whole event";

}  // namespace

void limit_next_stretch(TextFile& text) { text.limit_next(stretch_limit, stretch_name); }

std::optional<TextBlock> TextBlocks::next() {
  if (!pending_) {
    return std::nullopt;
  }
  constexpr std::streamsize step_bytes = 128 << 10;
  std::string& text = pending_->text;
  try {
    limit_next_stretch(*text_);
    while (text_->sgetc() != EOF) {
      const std::size_t from = text.size();
      const std::streamsize more = std::min(text_->in_avail(), step_bytes);
      text.resize(from + more);
      text_->sgetn(&text[from], more);
      if (text_->sgetc() == EOF) {
        break;
      }
      if (const Cut cut = cutter_(text, from); cut.at > 0) {
        TextBlock after{cut.opening + text.substr(cut.at), cut.opening.size()};
        text.resize(cut.at);
        return std::exchange(pending_, std::move(after));
      }
    }
    pending_->ends_file = true;
  } catch (const InputError&) {
    pending_->failure = std::current_exception();
  }
  return std::exchange(pending_, std::nullopt);
}

void TextBlocks::finish(const TextBlock& block, bool has_events) {
  if (block.failure) {
    std::rethrow_exception(block.failure);
  }
  quiet_bytes_ = has_events ? 0 : quiet_bytes_ + block.text.size() - block.opening_bytes;
  stretch_limit.check(quiet_bytes_, stretch_name);
}

}  // namespace lockstep::trace
