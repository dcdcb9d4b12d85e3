#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include <lockstep/input_file.hpp>

#include "cli/standard_input.hpp"
#include "cli/trace_lines.hpp"
#include "gpu/runtime/in_order.hpp"
#include "gpu/runtime/size_limit.hpp"
#include "workloads/trace/event_range.hpp"
#include "workloads/trace/plan.hpp"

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
  const trace::Bounds bounds = bounds_of(events);
  contract.origin_ns =
      bounds.last_ns / window_ns < contract.windows ? 0 : bounds.start_ns(window_ns);
}

// Whether every core can hold such a file at once. A gzipped one may grow a thousandfold.
bool is_small(const std::string& path) {
  constexpr std::uint64_t most_bytes = 1 << 20;
  constexpr int gzip_start = 0x1F;
  const std::uint64_t bytes = path == "-" ? 0 : known_size(path);
  return bytes > 0 && bytes <= most_bytes && std::ifstream(path).get() != gzip_start;
}

// One file on its way to a report or a complaint.
class FileRun {
 public:
  FileRun(const RunTraceOptions& options, const Contract& stated, const std::string& path)
      : options_(&options), path_(&path), contract_(stated) {}

  // Does as much as may be done beside other files.
  void begin() {
    if (!is_small(*path_)) {
      return;
    }
    attempt([&] {
      read();
      const Backend backend = options_->backend;
      if ((backend == Backend::host || backend == Backend::automatic) && has_small_grid()) {
        Context own({.backend = Backend::host, .threads = 1});
        analyse(own);
      }
    });
  }

  Status finish(Context& context) {
    if (text_.empty()) {
      attempt([&] {
        read();
        analyse(context);
      });
    }
    status_ == Status::passed ? fmt::print("{}", text_) : complain(text_);
    return status_;
  }

 private:
  template <class Step>
  void attempt(const Step& step) {
    try {
      step();
    } catch (const InputError& error) {
      // A reader names the file itself.
      text_ = (is_read_ ? printable(*path_) + ": " : "") + error.what();
      status_ = Status::bad_input;
    } catch (const std::bad_alloc&) {
      text_ = printable(*path_) + ": out of memory";
      status_ = Status::could_not_run;
    }
  }

  void read() {
    if (is_read_) {
      return;
    }
    recording_ = trace::read_recording(*path_, options_->input_format);
    is_read_ = true;
    if (recording_.events.empty() && recording_.windows == 0 && contract_.windows == 0) {
      throw InputError("it has no events");
    }
    // A table's rows are a second apart.
    const bool is_table = recording_.windows > 0;
    if (is_table ? contract_.window_ns == Contract().window_ns : !options_->window) {
      contract_ = suited_to(recording_, contract_);
      is_window_chosen_ = !is_table && !contract_.is_dsfb();
    }
    move_origin(recording_.events, contract_);
  }

  [[nodiscard]] bool has_small_grid() const {
    if (recording_.events.empty()) {
      return false;
    }
    const Contract grid = fitted(contract_, bounds_of(recording_.events));
    return grid.entities * grid.windows <= trace::small_grid_cells;
  }

  void analyse(Context& context) {
    try {
      const std::vector<trace::Result> results =
          trace::Pipeline(context, contract_, {.form = options_->form})
              .run({std::span<const FullEvent>(recording_.events)});
      const TraceFindings findings{path_,
                                   &recording_,
                                   results.data(),
                                   silences(recording_.events, results.front().contract),
                                   is_window_chosen_,
                                   context.ran()};
      text_ = options_->format == Format::jsonl ? trace_json_line(findings) : trace_text(findings);
    } catch (const trace::StrayEvent& stray) {
      throw InputError(stray_text(recording_, contract_, stray.index));
    }
    recording_ = {};
  }

  const RunTraceOptions* options_;
  const std::string* path_;
  Contract contract_;
  trace::Recording recording_{};
  bool is_read_ = false, is_window_chosen_ = false;
  Status status_ = Status::passed;
  std::string text_;
};

}  // namespace

Status run_trace(const RunTraceOptions& options) {
  check_standard_input(options.paths);
  const Contract stated = stated_contract(options);
  Context context({.backend = options.backend});
  const trace::Pipeline checked(context, stated, {.form = options.form});
  Status status = Status::passed;
  std::size_t taken = 0;
  run_in_order([&] { return taken < options.paths.size() ? std::optional(taken++) : std::nullopt; },
               [&](std::size_t index) {
                 auto run = std::make_unique<FileRun>(options, stated, options.paths[index]);
                 if (options.paths.size() > 1) {
                   run->begin();
                 }
                 return run;
               },
               [&](std::unique_ptr<FileRun> run) {
                 status = std::max(status, run->finish(context));
                 show_notices(context);
               });
  return status;
}

}  // namespace lockstep::cli
