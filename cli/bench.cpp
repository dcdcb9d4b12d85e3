#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "benches/driver.hpp"
#include "benches/figures.hpp"
#include "cli/run_options.hpp"
#include "cli/terminal.hpp"
#include "oracles/backends.hpp"
#include "oracles/whole_file.hpp"

namespace lockstep::cli {
namespace {

using benches::Row;
using benches::State;

// Asked in a worker: the processes that time cannot descend from one that has used the card.
std::string card_name() {
  oracles::Worker worker(
      [](const Json& /*request*/, const oracles::Worker::Reply& reply) {
        const auto reason = oracles::why_unavailable({.backend = Backend::cuda});
        reply(reason ? Json{{"lost", *reason}} : Json{{"name", gpu::card().info().name}});
      },
      true);
  worker.send({}, std::chrono::minutes(1));
  const Json reply = worker.receive();
  if (reply.contains("lost")) {
    throw Unavailable(reply["lost"].get<std::string>());
  }
  return reply["name"];
}

// Without a card `auto` is `host`, and is timed only when asked for.
std::vector<Backend> find_backends(const std::vector<Backend>& asked, benches::Run& run) {
  const std::vector<Backend> usual{Backend::host, Backend::cuda, Backend::split, Backend::automatic,
                                   Backend::emulator};
  const auto wants_card = [](Backend backend) {
    return uses_card(backend) || backend == Backend::automatic;
  };
  std::vector<Backend> backends;
  std::optional<std::string> no_card;
  try {
    if (asked.empty() || std::ranges::any_of(asked, wants_card)) {
      run.machine.card = card_name();
    }
  } catch (const Unavailable& missing) {
    no_card = missing.what();
  }
  for (const Backend backend : asked.empty() ? usual : asked) {
    const bool needs_card = asked.empty() ? wants_card(backend) : uses_card(backend);
    const auto reason = needs_card ? no_card : oracles::why_unavailable({.backend = backend});
    if (reason && !asked.empty()) {
      throw Unavailable(fmt::format("{} is required, but cannot run: {}", name(backend), *reason));
    }
    if (reason) {
      run.missing[std::string(name(backend))] = *reason;
    } else if (std::ranges::count(backends, backend) == 0) {
      backends.push_back(backend);
    }
  }
  return backends;
}

void print_line(std::string_view name, std::string_view text) {
  fmt::print("{:<64} {}\n", name, text);
  std::fflush(stdout);
}

constexpr const char* columns = "{:>8} {:>6} {:>18}  {:<16} {}";

std::string text_of(const Row& row) {
  if (row.state == State::counted) {
    return counts_text(row);
  }
  if (row.state != State::timed) {
    return (row.state == State::failed ? "FAILED: " : "not run: ") + row.reason;
  }
  const std::string remarks = remarks_text(row);
  return fmt::format(columns, benches::duration(row.seconds()), benches::percent(row.spread()),
                     rate_text(row), ceiling_text(row),
                     phases_text(row) + (remarks.empty() ? "" : " [" + remarks + "]"));
}

}  // namespace

Status bench(const Registry& registry, const BenchOptions& options) {
  if (options.processes == 0 || options.timeout_seconds == 0) {
    throw InputError("--processes and --timeout must be at least 1");
  }
  oracles::check_can_write(options.out);
  Progress progress;
  benches::Plan plan{registry.select(options.selection.workloads),
                     {},
                     options.selection.corpus(),
                     row_filter(options.filter),
                     options.quick,
                     options.processes,
                     static_cast<double>(options.timeout_seconds)};
  plan.on_turn = [&](const Row& row) { progress.show(row.name()); };
  plan.on_done = [&](const Row& row) {
    progress.clear();
    print_line(row.name(), text_of(row));
  };
  benches::Run run = benches::start_run("");
  plan.backends = find_backends(options.backends, run);
  fmt::print("{}; {}. Inputs stay in the caches between calls.\n", run.machine.cpu,
             run.machine.card.empty() ? "no card" : run.machine.card);
  for (const auto& [backend, reason] : run.missing) {
    fmt::print("{} did not run: {}\n", backend, reason);
  }
  print_line("benchmark", fmt::format(columns, "median", "spread", "rate", "ceiling", "phases"));

  run.rows = benches::run_benchmarks(plan);
  if (std::ranges::count(run.rows, State::not_run, &Row::state) == std::ssize(run.rows)) {
    throw Unavailable(run.rows.empty()
                          ? "no benchmark ran: no shape of these workloads runs on these back ends"
                          : "no benchmark ran");
  }
  if (options.out) {
    oracles::write_whole_file(*options.out, run_file_text(run));
  }
  return std::ranges::count(run.rows, State::failed, &Row::state) > 0 ? Status::mismatch
                                                                      : Status::passed;
}

}  // namespace lockstep::cli
