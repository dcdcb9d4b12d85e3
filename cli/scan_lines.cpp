#include "cli/scan_lines.hpp"

#include <fmt/compile.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include <lockstep/input_file.hpp>

#include "gpu/runtime/count_of.hpp"
#include "gpu/runtime/utf8.hpp"
#include "oracles/json_text.hpp"

namespace lockstep::cli {
namespace {

using scan::ByteView;

constexpr std::uint64_t piece_bytes = 32 << 10;

bool wants_colour() {
  const auto setting = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value == nullptr ? "" : value);
  };
  static const bool wants =
      isatty(STDOUT_FILENO) != 0 && setting("NO_COLOR").empty() && setting("TERM") != "dumb";
  return wants;
}

// Writes into room that is known to suffice.
struct Pen {
  void put(std::string_view text) { at = put_text(at, text); }
  void put(std::uint64_t number) { at = put_number(at, number); }
  template <class... Parts>
  void put_all(const Parts&... parts) {
    (put(parts), ...);
  }

  // Copies the characters up to the first that is invalid, a control, or one that stops(it).
  template <class Stops>
  ByteView put_plain(ByteView text, const Stops& stops) {
    std::size_t length = 0;
    while (length < text.size()) {
      const auto [character, bytes] = decode_utf8(&text[length], text.size() - length);
      if (character < ' ' || bytes == 0 || stops(character)) {
        break;
      }
      length += bytes;
    }
    at = std::copy_n(text.data(), length, at);
    return text.subspan(length);
  }

  // One line, with nothing that a terminal would act on. Quotes and backslashes stay as they are.
  void put_shown(ByteView text) {
    const auto is_control = [](char32_t character) { return character - 0x7F <= 0x20; };
    for (; !(text = put_plain(text, is_control)).empty(); text = text.subspan(1)) {
      if (text[0] == '\n' || text[0] == '\r') {
        put(text[0] == '\n' ? "\\n" : "\\r");
      } else if (text[0] == '\t') {
        put("\t");
      } else {
        at = fmt::format_to(at, FMT_COMPILE("\\x{:02x}"), text[0]);
      }
    }
  }

  // The JSON library is ten times slower, so it gets only the texts with rare escapes.
  void put_json(ByteView whole) {
    constexpr std::string_view escaped = "\"\\\n\r\t";
    constexpr std::string_view letters = "\"\\nrt";
    const auto is_escaped = [](char32_t character) {
      return character == '"' || character == '\\';
    };
    char* const start = at;
    put("\"");
    for (ByteView text = whole; !(text = put_plain(text, is_escaped)).empty();
         text = text.subspan(1)) {
      const std::size_t escape = escaped.find(static_cast<char>(text[0]));
      if (escape == std::string_view::npos) {
        at = start;
        put(oracles::json_text(std::string(whole.begin(), whole.end())));
        return;
      }
      put_all("\\", letters.substr(escape, 1));
    }
    put("\"");
  }

  char* at;
};

}  // namespace

ScanLines::ScanLines(const RunScanOptions& options, Context& context, const std::string& path,
                     std::uint64_t skipped, Write write)
    : options_(&options),
      context_(&context),
      write_(std::move(write)),
      has_colour_(wants_colour()),
      is_alone_(options.paths.empty() || (options.paths.size() == 1 && options.paths[0] == path)),
      name_(options.format == Format::jsonl ? oracles::json_text(path) : printable(path)),
      skipped_(skipped),
      pieces_(context.thread_count() == 1 ? 1 : 4 * context.thread_count()) {
  if (has_colour_ && options.format == Format::text) {
    name_ = fmt::format("\033[35m{}\033[m", name_);
  }
}

void ScanLines::Place::move_to(std::uint64_t end, ByteView text, std::uint64_t origin) {
  if (offset >= end) {
    return;
  }
  const auto* first = reinterpret_cast<const char*>(&text[offset - origin]);
  if (const auto* last = static_cast<const char*>(memrchr(first, '\n', end - offset))) {
    line += 1 + count_of('\n', {first, last});
    line_start = offset + (last - first) + 1;
  }
  offset = end;
}

// Each piece but the first is given the lines of the one before, and then of all before.
void ScanLines::find_places(std::span<Piece> pieces, ByteView text, std::uint64_t origin) const {
  context_->parallel_for(pieces.size() - 1, [&](std::size_t index) {
    Place place{index == 0 ? place_.offset : pieces[index - 1].end, 0, 0};
    place.move_to(pieces[index].end, text, origin);
    pieces[index + 1].place = place;
  });
  pieces.front().place = place_;
  for (std::size_t index = 1; index < pieces.size(); ++index) {
    Place& place = pieces[index].place;
    place.line += pieces[index - 1].place.line;
    place.line_start = std::max(place.line_start, pieces[index - 1].place.line_start);
  }
}

void ScanLines::format(Piece& piece, ByteView text, std::uint64_t origin) const {
  constexpr std::size_t most_per_byte = 6;  // as in \u0001
  constexpr std::size_t most_besides = 160;
  Place place = piece.place;
  piece.out.clear();
  for (const scan::Span span : piece.spans) {
    place.move_to(span.start, text, origin);
    const ByteView own = text.subspan(span.start - origin, span.end - span.start);
    const std::uint64_t column = span.start - place.line_start + 1;
    add_at_most(piece.out, name_.size() + most_per_byte * own.size() + most_besides, [&](char* at) {
      Pen pen{at};
      if (options_->format == Format::jsonl) {
        pen.put_all(R"({"file":)", name_, R"(,"start":)", skipped_ + span.start, R"(,"end":)",
                    skipped_ + span.end, R"(,"line":)", place.line, R"(,"column":)", column,
                    R"(,"text":)");
        pen.put_json(own);
        pen.put("}\n");
      } else if (has_colour_) {
        pen.put_all(name_, ":\033[32m", place.line, ":", column, "\033[m:\033[1;31m");
        pen.put_shown(own);
        pen.put("\033[m\n");
      } else {
        pen.put_all(name_, ":", place.line, ":", column, ":");
        pen.put_shown(own);
        pen.put("\n");
      }
      return pen.at;
    });
  }
  piece.place = place;
}

void ScanLines::add(std::span<const scan::Span> spans, ByteView text, std::uint64_t origin,
                    std::uint64_t passed) {
  spans = spans.first(std::min(spans.size(), options_->max_count.value_or(UINT64_MAX) - count_));
  count_ += spans.size();
  passed = spans.empty() ? passed : std::max(passed, spans.back().start + 1);
  while (!options_->count && (!spans.empty() || (place_.offset < passed && !is_full()))) {
    std::size_t used = 0;
    for (std::uint64_t end = place_.offset; end < passed && used < pieces_.size(); ++used) {
      Piece& piece = pieces_[used];
      piece.end = end = std::min(end + piece_bytes, passed);
      piece.spans = {spans.begin(), std::ranges::lower_bound(spans, end, {}, &scan::Span::start)};
      spans = spans.subspan(piece.spans.size());
    }
    const std::span pieces(pieces_.data(), used);
    find_places(pieces, text, origin);
    context_->parallel_for(used, [&](std::size_t index) { format(pieces[index], text, origin); });
    for (const Piece& piece : pieces) {
      write_({piece.out.data(), piece.out.size()});
    }
    place_ = pieces.back().place;
    place_.move_to(pieces.back().end, text, origin);
  }
}

void ScanLines::add_count() const {
  if (!options_->count) {
    return;
  }
  if (options_->format == Format::jsonl) {
    write_(fmt::format("{{\"file\":{},\"count\":{}}}\n", name_, count_));
  } else {
    write_(is_alone_ ? fmt::format("{}\n", count_) : fmt::format("{}:{}\n", name_, count_));
  }
}

}  // namespace lockstep::cli
