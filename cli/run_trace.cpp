#include <fmt/core.h>

#include <algorithm>

#include <lockstep/input_file.hpp>

#include "cli/standard_input.hpp"
#include "cli/trace_lines.hpp"

namespace lockstep::cli {
namespace {

using trace::Contract;
using trace::FullEvent;

Contract stated_contract(const RunTraceOptions& options) {
  if (options.entities == 0 || options.windows == 0) {
    throw InputError("--entities and --windows must be at least 1");
  }
  Contract contract = options.contract == TraceContract::dsfb ? Contract::dsfb() : Contract();
  contract.entities = options.entities.value_or(0);
  contract.windows = options.windows.value_or(0);
  contract.profile = options.profile;
  contract.digest = options.digest;
  contract.window_ns = options.window ? parse_duration_ns(*options.window) : contract.window_ns;
  return contract;
}

// A stated grid starts at 0, unless the events are too late for that.
void move_origin(std::span<const FullEvent> events, Contract& contract) {
  if (contract.windows == 0 || contract.is_dsfb() || events.empty()) {
    return;
  }
  const auto window_ns = static_cast<std::uint64_t>(contract.window_ns);
  const auto [first, last] = std::ranges::minmax(events, {}, &FullEvent::ts_ns);
  contract.origin_ns =
      last.ts_ns / window_ns < contract.windows ? 0 : first.ts_ns - first.ts_ns % window_ns;
}

void analyse(Context& context, const RunTraceOptions& options, const Contract& stated,
             const std::string& path, const trace::Recording& recording) {
  if (recording.events.empty() && recording.windows == 0 && stated.windows == 0) {
    throw InputError("it has no events");
  }
  // A table's rows are a second apart.
  const bool suits =
      recording.windows > 0 ? stated.window_ns == Contract().window_ns : !options.window;
  Contract contract = suits ? suited_to(recording, stated) : stated;
  move_origin(recording.events, contract);
  try {
    const std::vector<trace::Result> results =
        trace::Pipeline(context, contract, {.form = options.form})
            .run({std::span(recording.events)});
    const TraceFindings findings{&path,
                                 &recording,
                                 results.data(),
                                 silences(recording.events, results.front().contract),
                                 suits && recording.windows == 0 && !contract.is_dsfb(),
                                 context.ran()};
    fmt::print("{}",
               options.format == Format::jsonl ? trace_json_line(findings) : trace_text(findings));
  } catch (const trace::StrayEvent& stray) {
    throw InputError(stray_text(recording, contract, stray.index));
  }
}

Status run_file(Context& context, const RunTraceOptions& options, const Contract& stated,
                const std::string& path) {
  std::string prefix;  // a reader names the file itself
  try {
    const trace::Recording recording = trace::read_recording(path, options.input_format);
    prefix = printable(path) + ": ";
    analyse(context, options, stated, path, recording);
    return Status::passed;
  } catch (const InputError& error) {
    complain(prefix + error.what());
    return Status::bad_input;
  } catch (const std::bad_alloc&) {
    complain(printable(path) + ": out of memory");
    return Status::could_not_run;
  }
}

}  // namespace

Status run_trace(const RunTraceOptions& options) {
  check_standard_input(options.paths);
  const Contract stated = stated_contract(options);
  Context context({.backend = options.backend});
  const trace::Pipeline checked(context, stated, {.form = options.form});
  Status status = Status::passed;
  for (const std::string& path : options.paths) {
    status = std::max(status, run_file(context, options, stated, path));
    show_notices(context);
  }
  return status;
}

}  // namespace lockstep::cli
