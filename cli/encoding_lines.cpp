#include "cli/encoding_lines.hpp"

#include <lockstep/input_file.hpp>

#include "cli/text_output.hpp"

namespace lockstep::cli {
namespace {

using encoding::Encoding;

void add_histogram_table(OutputText& out, std::span<const std::uint64_t> histogram) {
  constexpr std::string_view padding = "       ";
  for (unsigned value = 0, shown = 0; value < histogram.size(); ++value) {
    if (histogram[value] == 0) {
      continue;
    }
    add_at_most(out, 2 * most_number_bytes, [&](char* at) {
      constexpr std::string_view digits = "0123456789abcdef";
      at = put_text(at, shown++ % 6 == 0 ? "\n" : "");
      const std::array label{' ', ' ', digits[value / 16], digits[value % 16], ':', ' '};
      at = std::ranges::copy(label, at).out;
      char* const end = put_number(at, histogram[value]);
      put_text(end, padding);
      return std::max(end, at + padding.size());
    });
  }
}

void add_text_line(OutputText& out, const std::string& path, const EncodingResult& result) {
  const encoding::Report& report = result.report;
  fmt::format_to(fmt::appender(out), FMT_COMPILE("{}: {}"), printable(path), name(report.encoding));
  if (report.bom_length > 0) {
    add_text(out, " with BOM");
  } else if (report.encoding == Encoding::iso8859_1 || report.encoding == Encoding::windows1252 ||
             report.encoding == Encoding::unknown8bit) {
    fmt::format_to(fmt::appender(out), " (not UTF-8 at byte {})", report.utf8_valid_up_to);
  }
  add_histogram_table(out, result.histogram);
}

void add_json_line(OutputText& out, const std::string& path, const EncodingResult& result) {
  const encoding::Report& report = result.report;
  add_text(out, R"({"file":)");
  add_json_string(out, path);
  fmt::format_to(
      fmt::appender(out),
      FMT_COMPILE(
          R"(,"encoding":"{}","bom_length":{},"utf8_valid_up_to":{},"histogram_class":"{}","backend":"{}")"),
      name(report.encoding), report.bom_length, report.utf8_valid_up_to,
      name(report.histogram_class), name(result.backend));
  if (!result.histogram.empty()) {
    add_text(out, R"(,"histogram":[)");
    for (const std::uint64_t count : result.histogram) {
      add_number(out, count);
      out.push_back(',');
    }
    out[out.size() - 1] = ']';
  }
  out.push_back('}');
}

}  // namespace

std::string encoding_line(const std::string& path, const EncodingResult& result, Format format) {
  OutputText out;
  (format == Format::jsonl ? add_json_line : add_text_line)(out, path, result);
  out.push_back('\n');
  return fmt::to_string(out);
}

}  // namespace lockstep::cli
