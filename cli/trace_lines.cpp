#include "cli/trace_lines.hpp"

#include <fmt/chrono.h>

#include <charconv>
#include <cmath>

#include <lockstep/input_file.hpp>

#include "oracles/json_text.hpp"

namespace lockstep::cli {
namespace {

using trace::Candidate;
using trace::Contract;

constexpr std::int64_t second_ns = 1'000'000'000;
constexpr std::array<std::pair<std::string_view, std::int64_t>, 8> units{{{"d", 86400 * second_ns},
                                                                          {"h", 3600 * second_ns},
                                                                          {"m", 60 * second_ns},
                                                                          {"min", 60 * second_ns},
                                                                          {"s", second_ns},
                                                                          {"ms", 1'000'000},
                                                                          {"us", 1000},
                                                                          {"ns", 1}}};

std::string duration_text(std::int64_t nanoseconds) {
  const auto [unit, size] =
      *std::ranges::find_if(units, [&](const auto& own) { return nanoseconds % own.second == 0; });
  return fmt::format("{}{}", nanoseconds / size, unit);
}

// Of a window's start, in UTC, and as finely as windows need.
std::string clock_text(const Contract& contract, std::uint64_t window, char between = ' ') {
  const __uint128_t time_ns = contract.origin_ns + __uint128_t{window} * contract.window_ns;
  std::string text = fmt::format(
      "{0:%F}{1}{0:%T}", fmt::gmtime(static_cast<std::time_t>(time_ns / second_ns)), between);
  if (contract.window_ns % second_ns != 0) {
    text += fmt::format(".{:09}", static_cast<std::uint64_t>(time_ns % second_ns))
                .substr(0, contract.window_ns % 1'000'000 == 0 ? 4 : 10);
  }
  return text;
}

std::string service_of(const trace::Recording& recording, std::uint32_t entity) {
  const std::vector<std::string>& names = recording.names;
  return entity < names.size() ? names[entity] : fmt::format("entity {}", entity);
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many = {}) {
  return count == 1
             ? fmt::format("1 {}", one)
             : fmt::format("{} {}{}", count, many.empty() ? one : many, many.empty() ? "s" : "");
}

struct Line {
  std::uint32_t start, entity, end;
  std::string what;
};

std::vector<Line> lines_of(const TraceFindings& findings) {
  std::vector<Line> lines;
  lines.reserve(findings.result->episodes.size() + findings.silences.size());
  for (const auto& [found, rule] : findings.result->episodes) {
    lines.push_back({found.start, found.entity, found.end,
                     fmt::format("{} (peak {:.1f})", name(rule),
                                 static_cast<double>(found.norm) / trace::fixed_one)});
  }
  for (const auto& [entity, start, end] : findings.silences) {
    lines.push_back({start, entity, end, "silence"});
  }
  std::ranges::sort(lines, {},
                    [](const Line& line) { return std::tuple(line.start, line.entity, line.end); });
  return lines;
}

template <class Run>
Json run_json(const TraceFindings& findings, const Run& run) {
  const Contract& contract = findings.result->contract;
  Json json{{"entity", run.entity},
            {"start", run.start},
            {"end", run.end},
            {"start_time", clock_text(contract, run.start, 'T') + "Z"},
            {"end_time", clock_text(contract, run.end, 'T') + "Z"}};
  if (run.entity < findings.recording->names.size()) {
    json["service"] = service_of(*findings.recording, run.entity);
  }
  return json;
}

}  // namespace

std::int64_t parse_duration_ns(const std::string& text) {
  double count = 0;
  const char* const end = text.data() + text.size();
  const std::string_view unit(std::from_chars(text.data(), end, count).ptr, end);
  const auto* const found =
      std::ranges::find_if(units, [&](const auto& own) { return own.first == unit; });
  const double nanoseconds =
      found == units.end() ? 0 : std::round(count * static_cast<double>(found->second));
  if (std::isnan(nanoseconds) || nanoseconds < 1 || nanoseconds > 9e18) {
    throw InputError(fmt::format(
        "--window {:?} is not a positive duration with a unit, such as 500ms, 10s, 5m or 1h",
        text));
  }
  return static_cast<std::int64_t>(nanoseconds);
}

std::string stray_text(const trace::Recording& recording, const Contract& contract,
                       std::uint64_t index) {
  const trace::FullEvent& event = recording.events.at(index);
  const bool is_late = contract.entities == 0 || event.entity < contract.entities;
  return fmt::format("the event of {} at {} lies outside the grid, {}",
                     printable(service_of(recording, event.entity)),
                     clock_text({.window_ns = 1}, event.ts_ns),
                     is_late ? "which ends at " + clock_text(contract, contract.windows)
                             : "which has " + counted(contract.entities, "entity", "entities"));
}

std::string trace_text(const TraceFindings& findings) {
  const trace::Result& result = *findings.result;
  const Contract& contract = result.contract;
  std::string text = fmt::format(
      "{}: {}, {}, {} of {}{} from {} UTC\n", printable(*findings.path),
      counted(findings.recording->events.size(), "event"),
      counted(contract.entities, "entity", "entities"), counted(contract.windows, "window"),
      duration_text(contract.window_ns),
      findings.is_window_chosen ? " (chosen to suit the data)" : "", clock_text(contract, 0));
  for (const Line& line : lines_of(findings)) {
    text += fmt::format("  {} to {}  {}  {}\n", clock_text(contract, line.start),
                        clock_text(contract, line.end),
                        printable(service_of(*findings.recording, line.entity)), line.what);
  }
  text += fmt::format("  {} from {}", counted(result.episodes.size(), "episode"),
                      counted(result.candidates.size(), "candidate"));
  const auto note = [&](std::uint64_t count, std::string_view thing, std::string_view fate) {
    text += count == 0 ? "" : fmt::format("; {} {}", counted(count, thing), fate);
  };
  note(result.cut_candidates, "candidate", "cut by the cap");
  note(result.dropped_events, "event", "outside the grid");
  note(result.saturated_cells, "cell", "saturated");
  return fmt::format("{}\n  final link {}, on {}\n", text,
                     trace::hex(result.links.value_or(trace::Links()).back()),
                     name(findings.backend));
}

std::string trace_json_line(const TraceFindings& findings) {
  const trace::Result& result = *findings.result;
  const Contract& contract = result.contract;
  Json json{{"file", *findings.path},
            {"backend", name(findings.backend)},
            {"events", findings.recording->events.size()},
            {"entities", contract.entities},
            {"windows", contract.windows},
            {"window_ns", contract.window_ns},
            {"origin_ns", contract.origin_ns},
            {"dropped_events", result.dropped_events},
            {"cut_candidates", result.cut_candidates},
            {"saturated_cells", result.saturated_cells},
            {"candidates", Json::array()},
            {"episodes", Json::array()},
            {"silences", Json::array()}};
  for (std::size_t index = 0; const trace::Digest& link : result.links.value_or(trace::Links())) {
    json["links"][trace::link_names.at(index++)] = trace::hex(link);
  }
  if (contract.is_dsfb()) {
    json["run_records"] = {
        {"cpu", trace::hex(run_record_digest(result, trace::RecordedBy::cpu))},
        {"cuda", trace::hex(run_record_digest(result, trace::RecordedBy::cuda))}};
  }
  const auto add = [&](const char* list, const Candidate& found) -> Json& {
    Json& own = json[list].emplace_back(run_json(findings, found));
    own["motifs"] = found.motifs;
    own["peak"] = static_cast<double>(found.norm) / trace::fixed_one;
    return own;
  };
  for (const Candidate& found : result.candidates) {
    add("candidates", found);
  }
  for (const auto& [found, rule] : result.episodes) {
    add("episodes", found)
        .update({{"name", name(rule)}, {"state", state(rule)}, {"reason", reason(rule)}});
  }
  for (const trace::Silence& silence : findings.silences) {
    json["silences"].push_back(run_json(findings, silence));
  }
  return oracles::json_text(std::move(json)) + "\n";
}

}  // namespace lockstep::cli
