#include "cli/encoding_lines.hpp"

#include <fmt/format.h>

#include <lockstep/input_file.hpp>

#include "oracles/json_text.hpp"

namespace lockstep::cli {
namespace {

using encoding::Encoding;

std::string text_line(const std::string& path, const EncodingResult& result) {
  const encoding::Report& report = result.report;
  std::string line = fmt::format("{}: {}", printable(path), name(report.encoding));
  if (report.bom_length > 0) {
    line += " with BOM";
  } else if (report.encoding == Encoding::iso8859_1 || report.encoding == Encoding::windows1252 ||
             report.encoding == Encoding::unknown8bit) {
    line += fmt::format(" (not UTF-8 at byte {})", report.utf8_valid_up_to);
  }
  for (std::size_t value = 0, shown = 0; value < result.histogram.size(); ++value) {
    if (result.histogram[value] > 0) {
      line += fmt::format("{}  {:02x}: {:<7}", shown++ % 6 == 0 ? "\n" : "", value,
                          result.histogram[value]);
    }
  }
  return line + '\n';
}

std::string json_line(const std::string& path, const EncodingResult& result) {
  const encoding::Report& report = result.report;
  return fmt::format(
      R"({{"file":{},"encoding":"{}","bom_length":{},"utf8_valid_up_to":{},"histogram_class":"{}","backend":"{}"{}}})"
      "\n",
      oracles::json_text(path), name(report.encoding), report.bom_length, report.utf8_valid_up_to,
      name(report.histogram_class), name(result.backend),
      result.histogram.empty()
          ? ""
          : fmt::format(R"(,"histogram":[{}])", fmt::join(result.histogram, ",")));
}

}  // namespace

std::string encoding_line(const std::string& path, const EncodingResult& result, Format format) {
  return format == Format::jsonl ? json_line(path, result) : text_line(path, result);
}

}  // namespace lockstep::cli
