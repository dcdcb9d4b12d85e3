// A case has a `contract`: its `base`, and the fields that differ from that. Each of its `catalogs`
// is rows of numbers or, when long, packed records. A lone one may name a `fixture`.
#include <fmt/core.h>

#include <cstring>

#include "oracles/workloads/trace.hpp"

namespace lockstep::adapters {
namespace {

using trace::Contract;
using trace::FullEvent;

constexpr std::size_t most_rows = 8192;
constexpr std::size_t record_bytes = 44;
constexpr double most_cells = 1 << 21;

template <class Event, class Visit>
void for_each_column(Event& event, const Visit& visit) {
  visit(event.ts_ns), visit(event.entity), visit(event.latency_us), visit(event.error);
  visit(event.route), visit(event.span), visit(event.parent), visit(event.status),
      visit(event.kind), visit(event.flags);
}

Json catalog_json(const TraceCatalog& events) {
  if (events.size() > most_rows) {
    std::vector<std::uint8_t> bytes(events.size() * record_bytes);
    for (std::size_t index = 0; index < events.size(); ++index) {
      std::memcpy(&bytes[index * record_bytes], &events[index], record_bytes);
    }
    return Json::binary(std::move(bytes));
  }
  Json rows = Json::array();
  for (const FullEvent& event : events) {
    Json::array_t row;
    for_each_column(event, [&](std::uint64_t value) { row.emplace_back(value); });
    while (row.size() > 3 && row.back() == 0) {
      row.pop_back();
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

TraceCatalog catalog_from(const Json& json) {
  TraceCatalog events;
  if (!json.is_array()) {
    const std::vector<std::uint8_t> bytes = bytes_from_json(json);
    for (std::size_t at = 0; at + record_bytes <= bytes.size(); at += record_bytes) {
      std::memcpy(static_cast<void*>(&events.emplace_back()), &bytes[at], record_bytes);
    }
    return events;
  }
  for (const Json& row : json) {
    std::size_t column = 0;
    for_each_column(events.emplace_back(), [&]<class T>(T& value) {
      value = column < row.size()
                  ? whole_number(row.at(column), std::numeric_limits<T>::max(), "an event's field")
                  : 0;
      ++column;
    });
  }
  return events;
}

Json fields_of(const Contract& contract) {
  Json fields;
  for_each_field(contract, [&]<class T>(const char* key, T value) {
    if constexpr (std::is_enum_v<T>) {
      fields[key] = name(value);
    } else {
      fields[key] = value;
    }
  });
  return fields;
}

template <class Enum>
Enum named(const Json& json, std::initializer_list<Enum> values) {
  for (const Enum value : values) {
    if (json == name(value)) {
      return value;
    }
  }
  throw InputError(fmt::format("{} is no profile, digest mode or form", json.dump()));
}

Contract contract_from(Json json) {
  const std::string base = json.value("base", "lockstep-1");
  json.erase("base");
  Contract contract = base == "dsfb-0.1" ? Contract::dsfb() : Contract();
  for_each_field(contract, [&]<class T>(const char* key, T& value) {
    if (!json.contains(key)) {
      return;
    }
    using enum trace::Profile;
    using enum trace::DigestMode;
    if constexpr (std::is_same_v<T, trace::Profile>) {
      value = named(json[key], {d16, d64, d128, d205});
    } else if constexpr (std::is_same_v<T, trace::DigestMode>) {
      value = named(json[key], {serial, tree, compact});
    } else if (json[key].get_to(value); json[key] != value) {
      throw InputError(fmt::format("{} is out of range", key));
    }
    json.erase(key);
  });
  if (!json.empty() || (base != "dsfb-0.1" && base != "lockstep-1")) {
    throw InputError(
        fmt::format("a contract cannot have the base {:?} and the fields {}", base, json.dump()));
  }
  return contract;
}

}  // namespace

double cell_count(const TraceInput& input) {
  const Contract& contract = input.contract;
  auto entities = static_cast<double>(contract.entities);
  auto windows = static_cast<double>(contract.windows);
  if (const TraceCatalog* events = input.catalogs.data();
      input.catalogs.size() == 1 && !events->empty() && entities * windows == 0) {
    const auto [first, last] = std::ranges::minmax(*events, {}, &FullEvent::ts_ns);
    const auto span_ns = static_cast<double>(last.ts_ns - (contract.is_dsfb() ? 0 : first.ts_ns));
    entities =
        entities > 0 ? entities : std::ranges::max(*events, {}, &FullEvent::entity).entity + 1.0;
    windows = windows > 0 ? windows : span_ns / static_cast<double>(contract.window_ns) + 2;
  }
  return entities * windows * static_cast<double>(input.catalogs.size());
}

void to_json(Json& json, const TraceInput& input) {
  const bool is_like_dsfb = input.contract.need_locality && !input.contract.learn_baseline;
  const Json usual = fields_of(is_like_dsfb ? Contract::dsfb() : Contract());
  const Json all = fields_of(input.contract);
  json = {{"contract", {{"base", is_like_dsfb ? "dsfb-0.1" : "lockstep-1"}}},
          {"form", name(input.form)},
          {"catalogs", Json::array()}};
  for (const auto& field : all.items()) {
    if (field.value() != usual[field.key()]) {
      json["contract"][field.key()] = field.value();
    }
  }
  std::ranges::transform(input.catalogs, std::back_inserter(json["catalogs"]), catalog_json);
}

void from_json(const Json& json, TraceInput& input) {
  input = {contract_from(json.value("contract", Json::object())), {}};
  if (json.contains("catalogs") && json["catalogs"].size() == 1 &&
      json["catalogs"][0].is_object()) {
    input = trace_fixture(json["catalogs"][0].at("fixture").get<std::string>(), input.contract);
  } else {
    std::ranges::transform(json.at("catalogs"), std::back_inserter(input.catalogs), catalog_from);
  }
  input.form = named(json.value("form", Json("binary")), {trace::Form::binary, trace::Form::text});

  Context context({.backend = Backend::reference});
  const trace::Pipeline checked(context, input.contract, {.form = input.form});
  const auto has_huge_entity = [](const TraceCatalog& events) {
    return std::ranges::any_of(
        events, [](const FullEvent& event) { return event.entity >= trace::Event::error_bit; });
  };
  const bool has_grid = input.contract.entities > 0 && input.contract.windows > 0;
  const bool is_narrow =
      input.contract.trim_detector || input.contract.entities > 0 || cell_count(input) <= 65536;
  if (cell_count(input) > most_cells || !is_narrow || (input.catalogs.size() != 1 && !has_grid) ||
      (!input.contract.is_dsfb() && std::ranges::any_of(input.catalogs, has_huge_entity))) {
    throw InputError(
        "a case needs at most 2^21 cells, a stated grid if it is a batch, and entities below 2^31");
  }
}

}  // namespace lockstep::adapters
