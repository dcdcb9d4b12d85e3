#include "oracles/case_runner.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>

#include "oracles/attempt.hpp"
#include "oracles/backends.hpp"
#include "oracles/json_reals.hpp"

namespace lockstep::oracles {
namespace {

constexpr double default_timeout_seconds = 60;
constexpr double cost_per_timeout = 1 << 17;

Json reply_for_reference(const Workload& workload, const Case& item) {
  const Output& reference = reference_output(workload, item);
  Json reply{{"pin", make_pin("", reference)}};
  if (const auto unmet = unmet_expectations(item, reference); !unmet.empty()) {
    reply["what"] = fmt::format("{}", fmt::join(unmet, "\n"));
  }
  return reply;
}

void serve_case(const Workload& workload, const Json& request, const Worker::Reply& reply) {
  Case item{request.at("name"), workload.from_json(request.at("input"))};
  item.expected = request.at("expected");
  const Workload::Input previous =
      workload.from_json(request.value("previous", request.at("input")));
  reply(reply_for_reference(workload, item));
  for (const Json& step : request.at("steps")) {
    const Backend backend = step.at("backend");
    const auto finding = run_attempt({&workload, &workload.routes.at(step.at("route")), backend,
                                      &item.input, &reference_output(workload, item),
                                      step.at("seed"), step.at("thorough") ? &previous : nullptr});
    if (!finding) {
      reply(Json::object());
      continue;
    }
    const bool must_retire = finding->is_device_fault && uses_card(backend);
    reply({{"what", finding->what}, {"retire", must_retire}});
    if (must_retire) {
      return;
    }
  }
}

Worker::Serve server_for(const Workload& workload) {
  return [&workload](const Json& request, const Worker::Reply& reply) {
    // Enough to meet a race. Every worker spinning on every core would be far slower.
    const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, 3);
    try {
      if (request.contains("is_tagged")) {
        serve_case(workload, untagged(request), reply);
      } else {
        serve_case(workload, request, reply);
      }
    } catch (const InputError& error) {
      reply({{"bad_input", error.what()}});
    } catch (const gpu::OutOfMemory& error) {
      reply({{"unavailable", error.what()}});
    } catch (const std::bad_alloc&) {
      reply({{"unavailable", "out of memory"}});
    } catch (const Unavailable& error) {
      reply({{"unavailable", error.what()}});
    } catch (const std::exception& error) {
      reply({{"lost", fmt::format("an exception: {}", error.what())}});
    }
  };
}

}  // namespace

CaseRunner::CaseRunner(const Workload& workload, RunnerSettings settings)
    : workload_(&workload),
      settings_(settings),
      worker_(server_for(workload), settings.is_separate) {}

void CaseRunner::begin(std::shared_ptr<const Case> item, const std::vector<Step>& steps) {
  item_ = std::move(item);
  steps_.assign(steps.begin(), steps.end());
  has_reported_reference_ = false;
  send();
}

void CaseRunner::send() {
  Json request{{"name", item_->name}, {"expected", item_->expected}, {"steps", Json::array()}};
  request["input"] = workload_->to_json(item_->input);
  if (item_->previous.has_value()) {
    request["previous"] = workload_->to_json(item_->previous);
  }
  for (const Step& step : steps_) {
    request["steps"].push_back({{"backend", step.target.backend},
                                {"route", step.target.route - workload_->routes.data()},
                                {"seed", step.schedule_seed},
                                {"thorough", step.is_thorough}});
  }
  if (has_non_finite(request)) {
    request = tagged(std::move(request));
    request["is_tagged"] = true;
  }
  steps_.emplace_front();
  const double size =
      std::max(1.0, static_cast<double>(workload_->emulator_cost(item_->input)) / cost_per_timeout);
  worker_.send(request, std::chrono::duration<double>(
                            settings_.timeout_seconds.value_or(default_timeout_seconds * size)));
}

std::optional<Outcome> CaseRunner::next() {
  const Json reply = worker_.receive();
  if (reply.contains("bad_input")) {
    throw InputError(reply["bad_input"].get<std::string>());
  }
  if (reply.contains("unavailable")) {
    throw Unavailable(reply["unavailable"].get<std::string>());
  }
  Outcome outcome{steps_.front(), std::nullopt, reply.value("pin", Pin()), reply.contains("lost")};
  steps_.pop_front();
  if (outcome.was_lost || reply.contains("what")) {
    outcome.what = reply.at(outcome.was_lost ? "lost" : "what").get<std::string>();
  }
  const bool is_reference = outcome.step.target.route == nullptr;
  if (outcome.was_lost || reply.value("retire", false)) {
    worker_.stop();
    if (is_reference) {
      steps_.clear();
    } else if (!steps_.empty()) {
      send();
    }
  } else if (is_reference && std::exchange(has_reported_reference_, true)) {
    return std::nullopt;
  }
  return outcome;
}

std::optional<std::string> CaseRunner::run(const Case& item, const Step& step) {
  begin(std::make_shared<Case>(item),
        step.target.route == nullptr ? std::vector<Step>() : std::vector{step});
  std::optional<std::string> what;
  while (is_busy()) {
    if (const auto outcome = next(); outcome && outcome->what) {
      what = outcome->what;
    }
  }
  return what;
}

std::vector<std::optional<std::string>> why_unavailable(const std::vector<Target>& targets,
                                                        RunnerSettings settings) {
  const auto serve = [&](const Json& /*request*/, const Worker::Reply& reply) {
    Json reasons = Json::array();
    for (const auto& [backend, route] : targets) {
      reasons.push_back((route == nullptr ? why_unavailable(Settings{.backend = backend})
                                          : why_unavailable(*route, backend))
                            .value_or(""));
    }
    reply(reasons);
  };
  Worker worker(serve, settings.is_separate);
  worker.send({}, std::chrono::duration<double>(default_timeout_seconds));
  const Json reply = worker.receive();
  if (!reply.is_array()) {
    throw Unavailable("looking for the back ends ended in " + reply.value("lost", ""));
  }
  std::vector<std::optional<std::string>> reasons;
  for (const std::string reason : reply) {
    reasons.push_back(reason.empty() ? std::nullopt : std::optional(reason));
  }
  return reasons;
}

}  // namespace lockstep::oracles
