// OTLP/JSON and Jaeger JSON. A group's services may come before or after its spans.
#include <fmt/core.h>
#include <oneapi/tbb/parallel_sort.h>

#include <map>

#include <lockstep/error.hpp>

#include "workloads/trace/json_cutter.hpp"

namespace lockstep::trace {
namespace {

using Value = JsonPiece::Value;
using Path = JsonPieces::Path;

std::string_view text_of(Value object, std::string_view key) {
  const Value value = object[key];
  if (!value.text() && !value.is_null()) {
    throw InputError(fmt::format("its {} is not a string", key));
  }
  return value.text().value_or("");
}

std::uint64_t whole_of(Value object, std::string_view key) {
  const Value value = object[key];
  const auto text = value.text();
  if (const auto number = text ? number_in<std::uint64_t>(*text) : value.as<std::uint64_t>();
      number || value.is_null()) {
    return number.value_or(0);
  }
  throw InputError(fmt::format("its {} is negative, or not a whole number", key));
}

std::uint64_t id_of(Value object, std::string_view key) {
  const std::string_view text = text_of(object, key);
  if (const auto id = number_in<std::uint64_t>(text.empty() ? "0" : text, 16)) {
    return *id;
  }
  throw InputError(fmt::format("its {} is not up to 16 hexadecimal digits", key));
}

void set_times(FullEvent& event, std::uint64_t start, std::uint64_t start_unit_ns,
               std::uint64_t latency_us) {
  if (start == 0 || start > UINT64_MAX / start_unit_ns) {
    throw InputError(start == 0 ? "it has no start time" : "its start time is too large");
  }
  if (latency_us > UINT32_MAX) {
    throw InputError("it lasts longer than 4294 seconds");
  }
  event.ts_ns = start * start_unit_ns;
  event.latency_us = latency_us;
}

FullEvent otlp_event(Value span) {
  FullEvent event{.span = id_of(span, "spanId"), .parent = id_of(span, "parentSpanId")};
  const std::uint64_t start = whole_of(span, "startTimeUnixNano");
  const std::uint64_t end = whole_of(span, "endTimeUnixNano");
  if (end < start) {
    throw InputError("it ends before it starts");
  }
  set_times(event, start, 1, start == 0 ? 0 : (end - start) / 1000);
  const Value code = span["status"]["code"];
  const bool has_failed = code.as<std::uint64_t>() == 2U || code.as<double>() == 2 ||
                          code.text() == "STATUS_CODE_ERROR";
  event.error = has_failed ? 1 : 0;
  return event;
}

FullEvent jaeger_event(Value span) {
  FullEvent event{.span = id_of(span, "spanID")};
  set_times(event, whole_of(span, "startTime"), 1000, whole_of(span, "duration"));
  for (const Value reference : span["references"]) {
    if (reference["refType"].text() == "CHILD_OF") {
      event.parent = id_of(reference, "spanID");
      break;
    }
  }
  for (const Value tag : span["tags"]) {
    const auto key = tag["key"].text();
    const Value value = tag["value"];
    if ((key == "error" && (value.as<bool>() == true || value.text() == "true")) ||
        (key == "otel.status_code" && value.text() == "ERROR")) {
      event.error = 1;
    }
  }
  return event;
}

bool is(Path path, std::initializer_list<std::string_view> keys) {
  return std::ranges::equal(path, keys);
}

bool is_otlp_span(Path path) {
  return is(path, {"resourceSpans", "scopeSpans", "spans"}) ||
         is(path, {"resourceSpans", "instrumentationLibrarySpans", "spans"});
}

bool is_piece(Path path) {
  const auto is_jaeger = [&](std::string_view key) {
    return is(path, {"data", key}) || is(path, {key});
  };
  return is_otlp_span(path) || is(path, {"resourceSpans", "resource"}) || is_jaeger("spans") ||
         is_jaeger("processes");
}

// A resource or a trace. Until it ends, the entities of its events are their processes.
struct Group {
  std::size_t first_event = 0;
  Names processes{};
  std::map<std::string, std::string, std::less<>> services{};  // by process
};

class SpanReader final : public JsonPieces {
 public:
  SpanReader(std::uint64_t file_bytes, bool is_part)
      : JsonPieces(is_piece), events(file_bytes), is_part_(is_part) {}

  static std::unique_ptr<SpanReader> blank() { return std::make_unique<SpanReader>(0, true); }

  bool absorb(const SpanReader& part) {
    if (!events.has_room_for(part.events) || !routes_.has_room_for(part.routes_) ||
        !services_.has_room_for(part.services_) ||
        !group_.processes.has_room_for((part.head_ ? *part.head_ : part.group_).processes)) {
      return false;
    }
    const std::vector<std::uint32_t> routes = routes_.numbers_of(part.routes_);
    const auto add = [&](std::size_t first, std::size_t end,
                         const std::vector<std::uint32_t>& entities) {
      events.add_all(std::span(part.events.all).first(end).subspan(first), [&](FullEvent& event) {
        event.entity = entities[event.entity];
        event.route = routes[event.route];
      });
    };
    const auto go_on_with = [&](const Group& more, std::size_t end) {
      add(more.first_event, end, group_.processes.numbers_of(more.processes));
      for (const auto& [process, service] : more.services) {
        group_.services[process] = service;
      }
    };
    if (part.head_) {
      go_on_with(*part.head_, part.head_events_);
      end_group();
      add(part.head_events_, part.group_.first_event, services_.numbers_of(part.services_));
      group_.first_event = events.all.size();
    }
    go_on_with(part.group_, part.events.all.size());
    is_recognised_ = is_recognised_ || part.is_recognised_;
    pass_over(part);
    return true;
  }

  Recording finish() {
    if (!is_recognised_) {
      throw InputError(
          "it has no resourceSpans, as OTLP does, and no data or spans, as Jaeger does");
    }
    renumber(events.all, &FullEvent::route, routes_.ranked().ranks);
    auto [names, ranks] = services_.ranked();
    renumber(events.all, &FullEvent::entity, ranks);
    // Below this, starting the threads costs more than they save.
    constexpr std::size_t many_events = 1 << 14;
    if (events.all.size() < many_events) {
      std::ranges::sort(events.all);
    } else {
      tbb::parallel_sort(events.all);
    }
    return {std::move(events.all), std::move(names)};
  }

  EventList events;

 private:
  [[nodiscard]] bool is_needed(Path path, std::string_view key) const override {
    return (key != "attributes" && key != "events" && key != "links" && key != "logs") ||
           path.back() != "spans";
  }

  void enter(Path path) override {
    is_recognised_ =
        is_recognised_ || is(path, {"resourceSpans"}) || is(path, {"data"}) || is(path, {"spans"});
  }

  void take(Path path, Value piece) override {
    if (path.back() == "spans") {
      take_span(piece, is_otlp_span(path));
    } else if (path.back() == "processes") {
      for (const Value process : piece) {
        name_service(process.key(), process["serviceName"]);
      }
    } else {
      for (const Value attribute : piece["attributes"]) {
        if (attribute["key"].text() == "service.name") {
          name_service("", attribute["value"]["stringValue"]);
        }
      }
    }
  }

  void name_service(std::string_view process, Value value) {
    if (const std::string_view name = value.text().value_or(""); !name.empty()) {
      group_.services[std::string(process)] = name;
    }
  }

  void take_span(Value span, bool is_otlp) {
    try {
      FullEvent event = is_otlp ? otlp_event(span) : jaeger_event(span);
      event.route = routes_.number_of(text_of(span, is_otlp ? "name" : "operationName"));
      event.entity = group_.processes.number_of(is_otlp ? "" : text_of(span, "processID"));
      events.add(event);
    } catch (const InputError& error) {
      const auto id = span[is_otlp ? "spanId" : "spanID"].text();
      throw InputError(fmt::format("span {}{}: {}", events.all.size() + 1,
                                   id ? fmt::format(", {}", excerpt(*id)) : "", error.what()));
    }
  }

  void leave(Path path) override {
    if (!path.empty() && !is(path, {"resourceSpans"}) && !is(path, {"data"})) {
      return;
    }
    if (is_part_ && !head_) {
      head_events_ = events.all.size();
      head_ = std::exchange(group_, {head_events_});
    } else {
      end_group();
    }
  }

  void end_group() {
    std::vector<std::uint32_t> entities(group_.processes.numbers().size());
    for (const auto& [process, number] : group_.processes.numbers()) {
      const auto named = group_.services.find(process);
      entities[number] =
          services_.number_of(named == group_.services.end() ? unknown_service : named->second);
    }
    renumber(std::span(events.all).subspan(group_.first_event), &FullEvent::entity, entities);
    group_ = {events.all.size()};
  }

  Names services_, routes_;
  bool is_recognised_ = false;
  Group group_;
  // The first group to end in a part may have begun before it, and is left for the whole to end.
  bool is_part_;
  std::optional<Group> head_;
  std::size_t head_events_ = 0;
};

}  // namespace

Recording read_spans(TextFile& text, std::uint64_t file_bytes) {
  SpanReader reader(file_bytes, false);
  read_blocks(text, json_cutter(is_piece), reader);
  return reader.finish();
}

}  // namespace lockstep::trace
