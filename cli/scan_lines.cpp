#include "cli/scan_lines.hpp"

#include <fmt/compile.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include <lockstep/input_file.hpp>

#include "gpu/runtime/utf8.hpp"
#include "oracles/json_text.hpp"

namespace lockstep::cli {
namespace {

using scan::ByteView;

bool wants_colour() {
  const auto setting = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value == nullptr ? "" : value);
  };
  static const bool wants =
      isatty(STDOUT_FILENO) != 0 && setting("NO_COLOR").empty() && setting("TERM") != "dumb";
  return wants;
}

// One line, with nothing that a terminal would act on. Quotes and backslashes stay as they are.
void append_shown(std::string& out, ByteView text) {
  for (std::size_t at = 0; at < text.size();) {
    const auto [character, bytes] = decode_utf8(&text[at], text.size() - at);
    const bool is_control = (character < ' ' && character != '\t') || character - 0x7F <= 0x20;
    if (bytes > 0 && !is_control) {
      out.append(reinterpret_cast<const char*>(&text[at]), bytes);
      at += bytes;
    } else if (const std::uint8_t byte = text[at++]; byte == '\n' || byte == '\r') {
      out += byte == '\n' ? "\\n" : "\\r";
    } else {
      out += fmt::format("\\x{:02x}", byte);
    }
  }
}

}  // namespace

ScanLines::ScanLines(const RunScanOptions& options, const std::string& path, std::uint64_t skipped)
    : options_(&options),
      has_colour_(wants_colour()),
      is_alone_(options.paths.empty() || options.paths == std::vector{path}),
      name_(options.format == Format::jsonl ? oracles::json_text(path) : printable(path)),
      skipped_(skipped) {
  if (has_colour_ && options.format == Format::text) {
    name_ = fmt::format("\033[35m{}\033[m", name_);
  }
}

void ScanLines::move_to(std::uint64_t offset, ByteView text, std::uint64_t origin) {
  while (offset_ < offset) {
    const auto* found = static_cast<const std::uint8_t*>(
        std::memchr(&text[offset_ - origin], '\n', offset - offset_));
    offset_ = found == nullptr ? offset : origin + (found - text.data()) + 1;
    line_ += found == nullptr ? 0 : 1;
    line_start_ = found == nullptr ? line_start_ : offset_;
  }
}

void ScanLines::add(std::string& out, std::span<const scan::Span> spans, ByteView text,
                    std::uint64_t origin, std::uint64_t passed) {
  spans = spans.first(std::min(spans.size(), options_->max_count.value_or(UINT64_MAX) - count_));
  count_ += spans.size();
  if (options_->count) {
    return;
  }
  const auto end = std::back_inserter(out);
  for (const scan::Span span : spans) {
    move_to(span.start, text, origin);
    const ByteView own = text.subspan(span.start - origin, span.end - span.start);
    const std::uint64_t column = span.start - line_start_ + 1;
    if (options_->format == Format::jsonl) {
      fmt::format_to(
          end, FMT_COMPILE(R"({{"file":{},"start":{},"end":{},"line":{},"column":{},"text":{}}})"),
          name_, skipped_ + span.start, skipped_ + span.end, line_, column,
          oracles::json_text(std::string(own.begin(), own.end())));
    } else if (has_colour_) {
      fmt::format_to(end, "{}:\033[32m{}:{}\033[m:\033[1;31m", name_, line_, column);
      append_shown(out, own);
      out += "\033[m";
    } else {
      fmt::format_to(end, FMT_COMPILE("{}:{}:{}:"), name_, line_, column);
      append_shown(out, own);
    }
    out += '\n';
  }
  move_to(passed, text, origin);
}

void ScanLines::add_count(std::string& out) const {
  if (!options_->count) {
    return;
  }
  if (options_->format == Format::jsonl) {
    out += fmt::format("{{\"file\":{},\"count\":{}}}\n", name_, count_);
  } else {
    out += is_alone_ ? fmt::format("{}\n", count_) : fmt::format("{}:{}\n", name_, count_);
  }
}

}  // namespace lockstep::cli
