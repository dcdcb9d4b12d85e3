#include "oracles/saved_failure.hpp"

#include <fmt/format.h>

#include "gpu/runtime/json_file.hpp"
#include "oracles/digest.hpp"
#include "oracles/json_text.hpp"
#include "oracles/whole_file.hpp"

namespace lockstep::oracles {
namespace {

Json line_of(const Workload& workload, const Failure& failure) {
  const auto [backend, route] = failure.step.target;
  Json line = workload.to_json(failure.item->input);
  line.update(failure.item->expected);
  line["failure"] = {{"format", failure_format.name},
                     {"version", failure_format.version},
                     {"workload", workload.name},
                     {"backend", name(backend)},
                     {"route", route == nullptr ? "" : route->name},
                     {"schedule_seed", failure.step.schedule_seed},
                     {"what", failure.what}};
  if (failure.item->previous.has_value()) {
    line["failure"]["previous"] = workload.to_json(failure.item->previous);
  }
  return line;
}

Backend backend_named(const Json& json) {
  for (const Backend backend : all_backends) {
    if (json == name(backend)) {
      return backend;
    }
  }
  throw InputError(fmt::format("there is no back end {}", json.dump()));
}

}  // namespace

std::filesystem::path failure_path(const Workload& workload, const Failure& failure,
                                   const std::filesystem::path& folder) {
  return folder / fmt::format("{}-{:.10}.jsonl", workload.name, digest(line_of(workload, failure)));
}

void save_failure(const Workload& workload, const Failure& failure,
                  const std::filesystem::path& path) {
  Json line = line_of(workload, failure);
  line["name"] = path.stem();
  std::error_code met_again_when_written;
  std::filesystem::create_directories(path.parent_path(), met_again_when_written);
  write_whole_file(path, json_text(std::move(line)) + "\n");
}

SavedFailure read_failure(const Registry& registry, const std::filesystem::path& path) {
  SavedFailure saved{};
  read_json_file(path, [&](const Json& line) {
    const Json how = line.is_object() ? line.value("failure", Json()) : Json();
    failure_format.check(how);
    const Workload* workload = registry.select({how.at("workload").get<std::string>()}).front();
    saved = {workload, parse_case(*workload, line), backend_named(how.at("backend")),
             how.at("route")};
  });
  return saved;
}

}  // namespace lockstep::oracles
