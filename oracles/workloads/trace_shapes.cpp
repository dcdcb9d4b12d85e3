#include <fmt/core.h>

#include "oracles/workloads/trace.hpp"

namespace lockstep::adapters {
namespace {

using trace::Contract;
using trace::FullEvent;

constexpr std::uint64_t second_ns = 1'000'000'000;

// DSFB-GPU's generator.
class Draws {
 public:
  explicit Draws(std::uint64_t catalog = 0)
      : state_(0xD5FBD5FBD5FBD5FB ^ catalog * 0x9E3779B97F4A7C15) {}

  std::uint32_t below(std::uint32_t bound) {
    state_ = state_ * 6364136223846793005 + 1442695040888963407;
    return (state_ >> 32) % bound;
  }

 private:
  std::uint64_t state_;
};

void add_faults(FullEvent& event, std::uint32_t entities, std::uint64_t windows) {
  const auto at = [&](std::uint64_t place) { return place * windows / 128; };
  const std::uint64_t window = event.ts_ns / second_ns;
  const auto is_in = [&](std::uint64_t first, std::uint64_t end) {
    return window >= at(first) && window < at(end);
  };
  if (event.entity == (entities < 4 ? 0 : 3) && is_in(20, 36)) {
    event.latency_us += 3000 * (window - at(20));
  }
  if (event.entity == std::min(7U, entities - 1) && is_in(60, 66)) {
    event.status = event.error = 500;
  }
  if (event.entity == std::min(11U, entities - 1)) {
    event.latency_us = window == at(90) ? 100'000 : event.latency_us;
    event.latency_us =
        is_in(91, 96) ? 25'000 - 24'000 * (window - at(91)) / (at(96) - at(91)) : event.latency_us;
  }
}

TraceCatalog rough_fixture() {
  Draws draws;
  TraceCatalog events(40'000);
  for (FullEvent& event : events) {
    event.ts_ns = draws.below(999'000) * std::uint64_t{1'000'000};
    event.entity = draws.below(7);
    const std::uint64_t phase = event.ts_ns / second_ns / (event.entity + 1) % 41;
    event.latency_us = 800 + draws.below(401);
    event.latency_us <<= phase <= 2 ? draws.below(3 * event.entity + 2) : 0;
    event.error = draws.below(64) < phase && phase < 6 ? 1 : 0;
  }
  return events;
}

TraceInput on_grid(Contract contract, std::uint32_t entities, std::uint32_t windows,
                   std::uint64_t events, std::uint64_t catalogs = 1) {
  contract.entities = entities;
  contract.windows = windows;
  TraceInput input{contract, {}};
  for (std::uint64_t catalog = 0; catalog < catalogs; ++catalog) {
    input.catalogs.push_back(even_fixture(entities, windows, events, catalog));
  }
  return input;
}

// In no order, and with nine events in ten on one entity's first four windows.
TraceInput skewed() {
  TraceInput input = trace_fixture("large", {});
  Random random(7);
  for (FullEvent& event : input.catalogs.front()) {
    const bool is_crowded = random.below(10) > 0;
    event.entity = is_crowded ? 5 : event.entity;
    event.ts_ns = random.below((is_crowded ? 4 : input.contract.windows) * second_ns);
  }
  return input;
}

}  // namespace

TraceCatalog even_fixture(std::uint32_t entities, std::uint32_t windows, std::uint64_t events,
                          std::uint64_t number) {
  Draws draws(number);
  TraceCatalog all(events);
  for (std::uint64_t index = 0; FullEvent & event : all) {
    event.ts_ns = index * (windows * second_ns / events);
    event.entity = index % entities;
    event.route = 4 * event.entity + draws.below(4);
    event.latency_us = 800 + draws.below(401);
    event.span = ++index;
    event.parent = event.span > entities ? event.span - entities : 0;
    event.status = 200;
    event.kind = 1;
    add_faults(event, entities, windows);
  }
  return all;
}

TraceInput trace_fixture(std::string_view name, Contract contract) {
  if (name == "small") {
    return on_grid(contract, 16, 128, 10'000);
  }
  if (name == "mid") {
    return on_grid(contract, 64, 512, 1 << 17);
  }
  if (name == "large") {
    return on_grid(contract, 256, 4096, 1 << 22);
  }
  if (name != "rough") {
    throw InputError(fmt::format("there is no fixture {:?}", name));
  }
  contract.entities = 7;
  contract.windows = 999;
  return {contract, {rough_fixture()}};
}

std::vector<Ladder<TraceInput>> TraceAdapter::ladders() {
  const auto lone = [](std::uint64_t events) {
    const auto entities =
        static_cast<std::uint32_t>(std::clamp<std::uint64_t>(events / 2048, 4, 256));
    return on_grid({}, entities, events / 4 / entities, events);
  };
  const auto batch = [](std::uint64_t events) { return on_grid({}, 16, 128, 8192, events / 8192); };
  return {{"catalog", lone, "shared", 8, 24}, {"batch", batch, "shared", 14, 23}};
}

std::vector<Shape<TraceInput>> TraceAdapter::shapes() {
  std::vector<Shape<Input>> all;
  const auto add = [&](const char* shape, const std::function<Input()>& make,
                       std::vector<std::string> routes, bool is_large = true) {
    const auto without_cells = [make] {
      Input input = make();
      input.has_cell_stages = false;
      return input;
    };
    all.push_back({shape, without_cells, std::move(routes), is_large});
  };
  const auto fixture = [](const char* which, const Contract& contract) {
    return [=] { return trace_fixture(which, contract); };
  };
  const std::vector<std::string> few{"resident", "events", "one-core"};
  const std::vector<std::string> many{"resident", "graph",    "separate", "pinned",
                                      "events",   "one-core", "full",     "shared"};
  Contract compact = Contract::dsfb();
  compact.digest = trace::DigestMode::compact;
  add("small", fixture("small", {}), {"resident", "graph", "events", "one-core"}, false);
  add("mid", fixture("mid", {}), few);
  add("large-dsfb", fixture("large", Contract::dsfb()),
      {"resident", "pinned", "events", "one-core"});
  add("large-dsfb-compact", fixture("large", compact), {"resident", "pinned"});
  add("large", fixture("large", {}), many);
  add("large-D205", fixture("large", {.profile = trace::Profile::d205}), {"resident", "events"});
  add("large-skewed", skewed, {"resident", "events"});
  add("one-entity", [] { return on_grid({}, 1, 1 << 20, 1 << 22); }, {"resident", "events"});
  add("1024-small", [] { return on_grid({}, 16, 128, 10'000, 1024); },
      {"resident", "events", "shared"});
  return all;
}

}  // namespace lockstep::adapters
