#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <filesystem>

#include <lockstep/error.hpp>
#include <lockstep/input_file.hpp>

#include "workloads/trace/readers.hpp"

namespace lockstep::trace {
namespace {

InputFormat format_of(const std::string& path, TextFile& text) {
  const std::filesystem::path name = boost::to_lower_copy(path);
  const std::filesystem::path extension =
      (name.extension() == ".gz" ? name.stem() : name).extension();
  if (extension == ".csv" || extension == ".tsv") {
    return extension == ".csv" ? InputFormat::csv : InputFormat::tsv;
  }
  const bool is_json = extension == ".json" || text.sgetc() == '{' || text.sgetc() == '[';
  return is_json ? InputFormat::json : InputFormat::csv;
}

}  // namespace

std::string_view name(InputFormat format) {
  return std::array{"json", "csv", "tsv"}.at(static_cast<std::size_t>(format));
}

Recording read_recording(const std::string& path, std::optional<InputFormat> format) {
  try {
    TextFile text(path);
    constexpr std::array readers{read_spans, read_csv, read_table};
    return readers.at(static_cast<std::size_t>(format ? *format : format_of(path, text)))(
        text, known_size(path));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", printable(path), error.what()));
  }
}

}  // namespace lockstep::trace
