// OTLP/JSON and Jaeger JSON. A group's services may come before or after its spans.
#include <fmt/core.h>

#include <istream>

#include <lockstep/error.hpp>

#include "workloads/trace/json_pieces.hpp"
#include "workloads/trace/readers.hpp"

namespace lockstep::trace {
namespace {

using nlohmann::json;

// Null if it is absent.
const json& member(const json& object, std::string_view key) {
  static const json none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

std::string_view text_of(const json& object, std::string_view key) {
  const json& value = member(object, key);
  if (!value.is_string() && !value.is_null()) {
    throw InputError(fmt::format("its {} is not a string", key));
  }
  return value.is_null() ? std::string_view() : value.get_ref<const std::string&>();
}

std::uint64_t whole_of(const json& object, std::string_view key) {
  const json& value = member(object, key);
  if (value.is_null() || value.is_number_unsigned()) {
    return value.is_null() ? 0 : value.get<std::uint64_t>();
  }
  if (const auto number =
          value.is_string() ? number_in<std::uint64_t>(text_of(object, key)) : std::nullopt) {
    return *number;
  }
  throw InputError(fmt::format("its {} is negative, or not a whole number", key));
}

std::uint64_t id_of(const json& object, std::string_view key) {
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

FullEvent otlp_event(const json& span) {
  FullEvent event{.span = id_of(span, "spanId"), .parent = id_of(span, "parentSpanId")};
  const std::uint64_t start = whole_of(span, "startTimeUnixNano");
  const std::uint64_t end = whole_of(span, "endTimeUnixNano");
  if (end < start) {
    throw InputError("it ends before it starts");
  }
  set_times(event, start, 1, start == 0 ? 0 : (end - start) / 1000);
  const json& code = member(member(span, "status"), "code");
  event.error = code == 2 || code == "STATUS_CODE_ERROR" ? 1 : 0;
  return event;
}

FullEvent jaeger_event(const json& span) {
  FullEvent event{.span = id_of(span, "spanID")};
  set_times(event, whole_of(span, "startTime"), 1000, whole_of(span, "duration"));
  for (const json& reference : member(span, "references")) {
    if (member(reference, "refType") == "CHILD_OF") {
      event.parent = id_of(reference, "spanID");
      break;
    }
  }
  for (const json& tag : member(span, "tags")) {
    const json& key = member(tag, "key");
    const json& value = member(tag, "value");
    if ((key == "error" && (value == true || value == "true")) ||
        (key == "otel.status_code" && value == "ERROR")) {
      event.error = 1;
    }
  }
  return event;
}

class SpanReader final : public JsonPieces {
 public:
  explicit SpanReader(TextFile& text) : events_(text) {}

  Recording finish() {
    if (!is_recognised_) {
      throw InputError(
          "it has no resourceSpans, as OTLP does, and no data or spans, as Jaeger does");
    }
    routes_.rank(events_.all, &FullEvent::route);
    std::vector<std::string> names = services_.rank(events_.all, &FullEvent::entity);
    std::ranges::sort(events_.all);
    return {std::move(events_.all), std::move(names)};
  }

 private:
  static bool is(Path path, std::initializer_list<std::string_view> keys) {
    return std::ranges::equal(path, keys);
  }
  static bool is_otlp_span(Path path) {
    return is(path, {"resourceSpans", "scopeSpans", "spans"}) ||
           is(path, {"resourceSpans", "instrumentationLibrarySpans", "spans"});
  }
  static bool is_jaeger(Path path, std::string_view key) {
    return is(path, {"data", key}) || is(path, {key});
  }

  [[nodiscard]] bool is_piece(Path path) const override {
    return is_otlp_span(path) || is(path, {"resourceSpans", "resource"}) ||
           is_jaeger(path, "spans") || is_jaeger(path, "processes");
  }

  [[nodiscard]] bool is_needed(Path path, const std::string& key) const override {
    return path.back() != "spans" ||
           (key != "attributes" && key != "events" && key != "links" && key != "logs");
  }

  void enter(Path path) override {
    is_recognised_ =
        is_recognised_ || is(path, {"resourceSpans"}) || is(path, {"data"}) || is(path, {"spans"});
  }

  void take(Path path, json piece) override {
    if (path.back() == "spans") {
      take_span(piece, is_otlp_span(path));
    } else if (path.back() == "processes") {
      for (const auto& process : piece.items()) {
        name_service(process.key(), member(process.value(), "serviceName"));
      }
    } else {
      for (const json& attribute : member(piece, "attributes")) {
        if (member(attribute, "key") == "service.name") {
          name_service("", member(member(attribute, "value"), "stringValue"));
        }
      }
    }
  }

  void name_service(const std::string& process, const json& name) {
    if (name.is_string() && !name.get_ref<const std::string&>().empty()) {
      group_services_[process] = name;
    }
  }

  // Until its group ends, an event's entity is its process.
  void take_span(const json& span, bool is_otlp) {
    try {
      FullEvent event = is_otlp ? otlp_event(span) : jaeger_event(span);
      event.route = routes_.number_of(text_of(span, is_otlp ? "name" : "operationName"));
      event.entity = processes_.number_of(is_otlp ? "" : text_of(span, "processID"));
      events_.add(event);
    } catch (const InputError& error) {
      const json& id = member(span, is_otlp ? "spanId" : "spanID");
      throw InputError(fmt::format(
          "span {}{}: {}", events_.all.size() + 1,
          id.is_string() ? fmt::format(", {}", excerpt(id.get<std::string>())) : "", error.what()));
    }
  }

  void leave(Path path) override {
    if (!path.empty() && !is(path, {"resourceSpans"}) && !is(path, {"data"})) {
      return;
    }
    const auto group =
        std::span(events_.all).subspan(std::exchange(group_start_, events_.all.size()));
    std::vector<std::uint32_t> entities;
    for (const std::string& process :
         std::exchange(processes_, {}).rank(group, &FullEvent::entity)) {
      entities.push_back(
          services_.number_of(group_services_.try_emplace(process, unknown_service).first->second));
    }
    for (FullEvent& event : group) {
      event.entity = entities[event.entity];
    }
    group_services_.clear();
  }

  EventList events_;
  Names services_, routes_;
  bool is_recognised_ = false;
  // Of the present resource or trace.
  std::size_t group_start_ = 0;
  Names processes_;
  std::map<std::string, std::string> group_services_;
};

}  // namespace

Recording read_spans(TextFile& text) {
  SpanReader reader(text);
  std::istream stream(&text);
  stream.exceptions(std::ios::badbit);
  reader.read(stream);
  return reader.finish();
}

}  // namespace lockstep::trace
