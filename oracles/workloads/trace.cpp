#include "oracles/workloads/trace.hpp"

#include <fmt/core.h>

#include <cstring>

#include <lockstep/trace_files.hpp>
#include <lockstep/trace_reference.hpp>

namespace lockstep::adapters {
namespace {

using trace::Candidate;
using trace::Digest;
using trace::Keep;
using trace::Result;
using Results = std::vector<Result>;

// One stage from what each(result, values) appends for every catalog.
template <class T, class Each>
void add_all(Output& output, const std::string& name, const Results& results, const Each& each) {
  std::vector<T> values;
  for (const Result& result : results) {
    each(result, values);
  }
  output.add(name, values);
}

// A field of a cell stage's records, so that a difference is named by its cell.
template <class T>
void add_field(Output& output, const char* name, const Results& results, trace::Stage stage,
               std::size_t offset) {
  add_all<T>(output, name, results, [&](const Result& result, std::vector<T>& values) {
    const std::vector<std::uint8_t>& records = result.records[stage];
    const std::size_t size = records.size() / (result.contract.entities * result.contract.windows);
    for (std::size_t at = offset; at < records.size(); at += size) {
      std::memcpy(&values.emplace_back(), &records[at], sizeof(T));
    }
  });
}

void add_cell_stages(Output& output, const Results& results, Keep keep) {
  using trace::Stage;
  if (keep == Keep::every_stage) {
    add_field<std::uint32_t>(output, "count", results, Stage::window, 8);
    add_field<std::uint32_t>(output, "errors", results, Stage::window, 12);
    add_field<std::uint64_t>(output, "sum", results, Stage::window, 16);
    add_field<trace::Fixed>(output, "lat", results, Stage::residual, 8);
    add_field<trace::Fixed>(output, "err", results, Stage::residual, 12);
    add_field<trace::Fixed>(output, "norm", results, Stage::sign, 8);
    add_field<trace::Fixed>(output, "drift", results, Stage::sign, 12);
    add_field<trace::Fixed>(output, "slew", results, Stage::sign, 16);
  }
  if (keep != Keep::candidates) {
    add_all<std::uint8_t>(output, "detector_bytes", results,
                          [](const Result& result, auto& values) {
                            values.insert(values.end(), result.records[Stage::detector].begin(),
                                          result.records[Stage::detector].end());
                          });
  }
  if (keep == Keep::every_stage) {
    add_field<std::uint32_t>(output, "hits", results, Stage::consensus, 8);
    add_field<trace::Fixed>(output, "recent", results, Stage::consensus, 24);
    add_all<std::int64_t>(output, "columns", results, [](const Result& result, auto& values) {
      values.insert(values.end(), result.columns.begin(), result.columns.end());
    });
  }
}

void append(std::vector<std::uint8_t>& bytes, const Digest& digest) {
  bytes.insert(bytes.end(), digest.begin(), digest.end());
}

void add_findings(Output& output, const Results& results) {
  add_all<std::uint64_t>(output, "counts", results, [](const Result& result, auto& values) {
    values.insert(values.end(), {result.candidates.size(), result.episodes.size(),
                                 result.cut_candidates, result.saturated_cells});
  });
  add_all<std::int64_t>(output, "candidates", results, [](const Result& result, auto& values) {
    for (const Candidate& own : result.candidates) {
      values.insert(values.end(),
                    {own.entity, own.start, own.end, own.length, own.motifs, own.norm, own.drift,
                     own.slew, own.recent, own.share, own.entity_average, own.grid_average});
    }
  });
  add_all<std::uint32_t>(output, "episodes", results, [](const Result& result, auto& values) {
    for (const auto& [own, rule] : result.episodes) {
      values.insert(values.end(),
                    {own.entity, own.start, own.end, static_cast<std::uint32_t>(rule)});
    }
  });
  for (auto index = static_cast<unsigned>(trace::Stage::residual);
       index <= static_cast<unsigned>(trace::Stage::episode); ++index) {
    const auto stage = static_cast<trace::Stage>(index);
    add_all<std::uint8_t>(output, std::string(name(stage)) + "_digest", results,
                          [&](const Result& result, auto& values) {
                            append(values, result.digests[stage].value_or(Digest()));
                          });
  }
}

}  // namespace

// The links of dsfb-0.1 are a stage apart, since they need full events.
Output TraceStages::of(const Results& results,
                       const std::function<Digest(const Result&)>& run_record) const {
  Output output;
  add_all<std::uint64_t>(output, "grid", results, [](const Result& result, auto& values) {
    values.insert(values.end(),
                  {result.contract.entities, result.contract.windows, result.contract.origin_ns});
  });
  if (given != Given::windows) {
    output.add("dropped", results, &Result::dropped_events);
  }
  add_cell_stages(output, results, keep);
  add_findings(output, results);
  const auto add_links = [&](const char* name, bool of_dsfb) {
    add_all<std::uint8_t>(output, name, results, [&](const Result& result, auto& values) {
      if (result.links && result.contract.is_dsfb() == of_dsfb) {
        std::ranges::for_each(*result.links, [&](const Digest& link) { append(values, link); });
        if (of_dsfb) {
          append(values, run_record(result));
        }
      }
    });
  };
  if (given != Given::windows) {
    add_links("links", false);
  }
  if (given == Given::full_events) {
    add_links("dsfb_links", true);
  }
  return output;
}

std::vector<std::string> TraceStages::names() const {
  const Output empty = of({}, {});
  std::vector<std::string> all;
  std::ranges::transform(empty.stages(), std::back_inserter(all), &Stage::name);
  return all;
}

Output TraceAdapter::reference(const Input& input) {
  Results results;
  for (const TraceCatalog& events : input.catalogs) {
    try {
      results.push_back(trace::reference::analyse(input.contract, events, input.form));
    } catch (const InputError& error) {
      throw InputError(input.catalogs.size() == 1
                           ? error.what()
                           : fmt::format("catalog {}: {}", results.size(), error.what()));
    }
    if (!input.has_cell_stages) {
      results.back().records = {};
    }
  }
  const TraceStages stages{TraceStages::Given::full_events,
                           input.has_cell_stages ? Keep::every_stage : Keep::candidates};
  return stages.of(results, [](const Result& result) {
    return trace::reference::run_record_digest(result, true);
  });
}

TraceInput TraceAdapter::from_file(const std::filesystem::path& path) {
  trace::Recording recording = trace::read_recording(path.string());
  return {trace::suited_to(recording, {}), {std::move(recording.events)}};
}

std::uint64_t TraceAdapter::work(const Input& input) {
  std::uint64_t events = 0;
  for (const TraceCatalog& catalog : input.catalogs) {
    events += catalog.size();
  }
  return events;
}

std::uint64_t TraceAdapter::emulator_cost(const Input& input) {
  const double rows = static_cast<double>(input.catalogs.size() *
                                          std::max<std::uint64_t>(input.contract.entities, 8));
  return 40'000 + 6 * work(input) +
         static_cast<std::uint64_t>(40 * cell_count(input) + 1000 * rows);
}

// Nearly all of it is SHA-256, which takes 16 shifts and logical instructions for each byte.
Demand TraceAdapter::demand(const Input& input) {
  const double event_bytes = static_cast<double>(work(input)) * sizeof(trace::Event);
  const double hashed =
      input.contract.is_dsfb() ? 80 * cell_count(input) : 104 * cell_count(input) + event_bytes;
  return {event_bytes, input.contract.digest == trace::DigestMode::compact ? 0 : 16 * hashed};
}

}  // namespace lockstep::adapters
