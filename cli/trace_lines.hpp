#pragma once

#include <lockstep/trace.hpp>

#include "cli/run_commands.hpp"

namespace lockstep::cli {

// Throws InputError unless it is a positive number and a unit, from ns to d.
std::int64_t parse_duration_ns(const std::string& text);

struct TraceFindings {
  const std::string* path;
  const trace::Recording* recording;
  const trace::Result* result;
  std::vector<trace::Silence> silences;
  bool is_window_chosen;
  Backend backend;
};

// Says which event lies outside a stated grid, in terms that its file has.
std::string stray_text(const trace::Recording& recording, const trace::Contract& contract,
                       std::uint64_t index);
std::string trace_text(const TraceFindings& findings);
std::string trace_json_line(const TraceFindings& findings);

}  // namespace lockstep::cli
