#include "benches/run_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <lockstep/input_file.hpp>

#include "gpu/runtime/json_file.hpp"

namespace lockstep::benches {
namespace {

constexpr std::string_view phase_prefix = "phase_seconds.";
constexpr std::array<std::string_view, 4> state_names{"timed", "counted", "failed", "not_run"};
constexpr double nanoseconds = 1e9;

// Every field of a row that is stored as it is.
template <class AnyRow, class Visit>
void for_each_field(AnyRow& row, Visit visit) {
  visit("workload", row.workload);
  visit("shape", row.shape);
  visit("backend", row.backend);
  visit("route", row.route);
  visit("reason", row.reason);
  visit("work", row.work);
  visit("unit", row.unit);
  visit("stages", row.stages);
  visit("ladder", row.ladder);
  visit("is_peer", row.is_peer);
  visit("rival", row.rival);
  visit("is_sampled", row.is_sampled);
  visit("input", row.input);
  visit("digest", row.digest);
  visit("pin", row.pin);
  visit("tolerance", row.tolerance);
  visit("reference", row.reference);
  visit("host_share", row.host_share);
  visit("counts", row.counts);
  visit("ceiling", row.ceiling);
  visit("ceiling_share", row.ceiling_share);
  visit("throttling", row.throttling);
}

Json facts_of(const Row& row) {
  Json json{{"state", state_names.at(static_cast<std::size_t>(row.state))}};
  for_each_field(row, [&](const char* key, const auto& value) { json[key] = value; });
  return json;
}

Row row_from_facts(const Json& json) {
  Row row;
  for_each_field(row, [&](const char* key, auto& value) {
    try {
      json.at(key).get_to(value);
    } catch (const Json::exception&) {
      throw InputError(fmt::format("a row's \"{}\" is missing or damaged", key));
    }
  });
  const auto* state = std::ranges::find(state_names, json.at("state").get<std::string>());
  if (state == state_names.end()) {
    throw InputError(fmt::format("a row cannot be {}", json.at("state").dump()));
  }
  row.state = static_cast<State>(state - state_names.begin());
  return row;
}

Json times_of(const Row& row, double seconds, double cpu_seconds) {
  return {{"run_name", row.name()},
          {"repetitions", row.repetitions.size()},
          {"threads", 1},
          {"real_time", seconds * nanoseconds},
          {"cpu_time", cpu_seconds * nanoseconds},
          {"time_unit", "ns"},
          {"items_per_second", static_cast<double>(row.work) / seconds}};
}

Json benchmarks_of(const Row& row) {
  Json benchmarks = Json::array();
  for (const Repetition& repetition : row.repetitions) {
    Json json = times_of(row, repetition.seconds, repetition.cpu_seconds);
    json.update({{"name", row.name()},
                 {"run_type", "iteration"},
                 {"repetition_index", benchmarks.size()},
                 {"iterations", repetition.iterations},
                 {"process", repetition.process},
                 {"overlap_seconds", repetition.overlap_seconds}});
    for (const auto& [phase, seconds] : repetition.phases) {
      json[std::string(phase_prefix) + phase] = seconds;
    }
    benchmarks.push_back(std::move(json));
  }
  return benchmarks;
}

Json median_of(const Row& row) {
  Json json = times_of(row, row.seconds(), row.cpu_seconds());
  json.update({{"name", row.name() + "_median"},
               {"run_type", "aggregate"},
               {"aggregate_name", "median"},
               {"aggregate_unit", "time"},
               {"iterations", row.repetitions.size()}});
  return json;
}

Repetition repetition_from(const Json& json) {
  Repetition repetition{json.at("process"), json.at("iterations"),
                        json.at("real_time").get<double>() / nanoseconds,
                        json.at("cpu_time").get<double>() / nanoseconds};
  if (json.at("time_unit") != "ns" || repetition.seconds <= 0) {
    throw InputError(fmt::format("a time of {} is not a positive number of nanoseconds",
                                 json.at("name").dump()));
  }
  for (const auto& [key, value] : json.items()) {
    if (key.starts_with(phase_prefix)) {
      repetition.phases[key.substr(phase_prefix.size())] = value;
    }
  }
  repetition.overlap_seconds = json.at("overlap_seconds");
  return repetition;
}

}  // namespace

Json message_of(const Row& row) {
  return {{"facts", facts_of(row)}, {"times", benchmarks_of(row)}};
}

Row row_from_message(const Json& message) {
  Row row = row_from_facts(message.at("facts"));
  for (const Json& json : message.at("times")) {
    row.repetitions.push_back(repetition_from(json));
  }
  return row;
}

std::string run_file_text(const Run& run) {
  Json file{{"format", bench_format.name}, {"version", bench_format.version},
            {"context", run.details},      {"missing_backends", run.missing},
            {"rows", Json::array()},       {"benchmarks", Json::array()}};
  file["context"].update({{"date", run.date},
                          {"cpu", run.machine.cpu},
                          {"card", run.machine.card},
                          {"build", run.machine.build}});
  for (const Row& row : run.rows) {
    file["rows"].push_back(facts_of(row));
    if (row.state == State::timed) {
      std::ranges::move(benchmarks_of(row), std::back_inserter(file["benchmarks"]));
      file["benchmarks"].push_back(median_of(row));
    }
  }
  return file_text(file);
}

Run run_from(const Json& file) {
  bench_format.check(file);
  const Json& context = file.at("context");
  Run run{{context.at("cpu"), context.at("card"), context.at("build")},
          context.at("date"),
          file.at("missing_backends"),
          context};
  std::map<std::string, std::vector<Repetition>> times;
  std::map<std::string, std::size_t> expected;
  for (const Json& json : file.at("benchmarks").get_ref<const Json::array_t&>()) {
    if (json.at("run_type") == "iteration") {
      times[json.at("name")].push_back(repetition_from(json));
      expected[json.at("name")] = json.at("repetitions");
    }
  }
  std::set<std::string> names;
  for (const Json& json : file.at("rows").get_ref<const Json::array_t&>()) {
    Row& row = run.rows.emplace_back(row_from_facts(json));
    row.repetitions = std::move(times[row.name()]);
    if (!names.insert(row.name()).second) {
      throw InputError(fmt::format("the row {} is there twice", printable(row.name())));
    }
    if ((row.state == State::timed && row.repetitions.empty()) ||
        row.repetitions.size() != expected[row.name()]) {
      throw InputError(fmt::format("the row {} has lost times", printable(row.name())));
    }
  }
  return run;
}

Run read_run(const std::filesystem::path& path) {
  Run run;
  read_json_file(path, [&](const Json& file) { run = run_from(file); });
  return run;
}

}  // namespace lockstep::benches
