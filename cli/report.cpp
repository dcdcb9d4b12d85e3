#include <fmt/core.h>

#include <algorithm>

#include <lockstep/input_file.hpp>

#include "cli/commands.hpp"
#include "cli/standard_input.hpp"
#include "cli/terminal.hpp"
#include "gpu/runtime/json_file.hpp"
#include "oracles/whole_file.hpp"
#include "reports/writers/parity.hpp"
#include "reports/writers/timings.hpp"

namespace lockstep::cli {
namespace {

std::string report_text(const reports::Document& document, const std::string& extension) {
  if (extension != ".svg") {
    return extension == ".html" ? html(document) : markdown(document);
  }
  for (const reports::Block& block : document) {
    if (const auto* ratios = std::get_if<reports::Ratios>(&block)) {
      return svg(*ratios);
    }
  }
  throw InputError("an .svg file compares rows with their peers, and these runs have no such rows");
}

}  // namespace

Status report(const ReportOptions& options) {
  const std::string extension = options.out ? options.out->extension() : ".md";
  if (options.out && extension != ".html" && extension != ".md" && extension != ".svg") {
    throw InputError(
        fmt::format("{} must end in .html, .md or .svg", printable(options.out->string())));
  }
  check_standard_input(options.runs);
  oracles::check_can_write(options.out);
  reports::Parity parity;
  std::vector<benches::Run> timings;
  for (const std::string& path : options.runs) {
    read_json_file(path, [&](const Json& file) {
      if (check_format.is_of(file)) {
        parity.add(file);
      } else if (bench_format.is_of(file)) {
        timings.push_back(benches::run_from(file));
      } else {
        throw InputError("this is not a run file of check, bench or tune");
      }
    });
  }
  reports::Document document{reports::Heading{1, "Lockstep report"}};
  parity.add_to(document);
  reports::add_timings(document, timings);
  const std::string text = report_text(document, extension);
  if (options.out) {
    oracles::write_whole_file(*options.out, text);
  } else {
    fmt::print("{}", text);
  }
  for (const std::string& run : parity.failed_runs()) {
    complain(run + " failed");
  }
  const std::set<std::string> gaps = parity.gaps();
  for (const std::string& gap : gaps) {
    complain(printable(gap));
  }
  if (!parity.failed_runs().empty()) {
    return Status::mismatch;
  }
  return gaps.empty() ? Status::passed : Status::could_not_run;
}

}  // namespace lockstep::cli
