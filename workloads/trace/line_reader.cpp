#include "workloads/trace/line_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/runtime/count_of.hpp"

namespace lockstep::trace {

void LineReader::take_numbered(std::string_view line) {
  ++lines;
  try {
    take(line);
  } catch (const InputError& error) {
    throw InputError(fmt::format("line {}: {}", lines, error.what()));
  }
}

void LineReader::read_head(TextFile& text) {
  limit_next_stretch(text);
  for (std::string line; !has_head() && text.sgetc() != EOF; line.clear()) {
    text.read_line(line);
    take_numbered(line);
  }
}

void LineReader::read(const TextBlock& block) {
  std::string_view text = block.text;
  text = block.failure ? text.substr(0, text.find_last_of("\r\n") + 1) : text;
  const auto find = [&](char byte, std::size_t from) {
    return std::min(text.find(byte, from), text.size());
  };
  for (std::size_t at = 0, lf = find('\n', 0), cr = find('\r', 0); at < text.size();) {
    const std::size_t end = std::min(lf, cr);
    take_numbered(text.substr(at, end - at));
    at = end + (cr + 1 == lf ? 2 : 1);
    lf = lf < at ? find('\n', at) : lf;
    cr = cr < at ? find('\r', at) : cr;
  }
  if (block.ends_file) {
    end_file();
  }
}

Cutter LineReader::cutter(bool has_quotes) {
  return [has_quotes, ends_quoted = false](std::string_view text, std::size_t from) mutable {
    ends_quoted = has_quotes && ends_quoted != (count_of('"', text.substr(from)) % 2 != 0);
    bool is_quoted = ends_quoted;
    for (std::size_t end = text.size(); end > from; --end) {
      const char byte = text[end - 1];
      // An LF may yet follow a CR that comes last.
      if (!is_quoted && (byte == '\n' || (byte == '\r' && end < text.size()))) {
        return Cut{end};
      }
      is_quoted = is_quoted != (has_quotes && byte == '"');
    }
    return Cut();
  };
}

}  // namespace lockstep::trace
