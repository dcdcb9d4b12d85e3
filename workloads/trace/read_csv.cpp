#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <cmath>

#include <lockstep/error.hpp>

#include "workloads/trace/csv_fields.hpp"
#include "workloads/trace/iso_time.hpp"
#include "workloads/trace/line_reader.hpp"

namespace lockstep::trace {
namespace {

struct Column {
  std::size_t index;
  std::string name;
};

using Fields = std::span<const std::string_view>;

std::optional<Column> column_in(Fields header, std::initializer_list<std::string_view> names) {
  std::optional<Column> found;
  for (std::size_t index = 0; index < header.size(); ++index) {
    if (const std::string name = boost::to_lower_copy(std::string(header[index]));
        std::ranges::count(names, name) > 0) {
      if (found) {
        throw InputError(fmt::format("the header has both {} and {}", found->name, name));
      }
      found = {index, name};
    }
  }
  return found;
}

Column required_column(Fields header, std::initializer_list<std::string_view> names) {
  if (auto found = column_in(header, names)) {
    return *found;
  }
  throw InputError(fmt::format("the header {} has no column {}",
                               excerpt(fmt::to_string(fmt::join(header, ","))),
                               fmt::join(names, " or ")));
}

struct Header {
  Header() = default;
  explicit Header(Fields names)
      : width(names.size()),
        time(required_column(names, {"ts_ns", "timestamp"})),
        latency(required_column(names, {"latency_us", "latency_ms", "value"})),
        service(column_in(names, {"entity", "service"})),
        error(column_in(names, {"error"})),
        is_time_a_number(time.name == "ts_ns"),
        latency_unit_us(latency.name == "latency_us" ? 1 : 1000) {}

  std::size_t width = 0;
  Column time{}, latency{};
  std::optional<Column> service, error;
  bool is_time_a_number = false;
  double latency_unit_us = 0;
};

[[noreturn]] void refuse(const Column& column, std::string_view text, std::string_view wanted) {
  throw InputError(fmt::format("{} is {}, which is not {}", column.name, excerpt(text), wanted));
}

bool is_error(const Column& column, std::string_view text) {
  const auto is_word = [&](std::string_view word) {
    return std::ranges::equal(text, word, {}, [](char letter) { return letter | ('a' - 'A'); });
  };
  if (text.empty() || text == "0" || is_word("false")) {
    return false;
  }
  const auto number = is_word("true") ? 1 : number_in<double>(text);
  if (!number || std::isnan(*number)) {
    refuse(column, text, "a number, true, false or empty");
  }
  return *number != 0;
}

// Nothing unless all are whole numbers.
std::optional<std::vector<std::uint32_t>> ids_in(const std::vector<std::string>& names) {
  const auto is_id = [](const std::string& name) {
    return name.find_first_not_of("0123456789") == std::string::npos;
  };
  if (!std::ranges::all_of(names, is_id)) {
    return std::nullopt;
  }
  std::vector<std::uint32_t> ids;
  for (const std::string& name : names) {
    ids.push_back(number_in<std::uint32_t>(name).value_or(UINT32_MAX));
    if (ids.back() >= INT32_MAX) {
      throw InputError(fmt::format(
          "the entity {} is too large an id; call the column service to use it as a name",
          excerpt(name)));
    }
  }
  return ids;
}

class CsvReader final : public LineReader {
 public:
  explicit CsvReader(std::uint64_t file_bytes) : events(file_bytes) {}
  CsvReader(Header header, char separator) : header_(std::move(header)), separator_(separator) {}

  [[nodiscard]] std::unique_ptr<CsvReader> blank() const {
    return std::make_unique<CsvReader>(header_, separator_);
  }

  bool absorb(const CsvReader& part) {
    if (!events.has_room_for(part.events) || !names_.has_room_for(part.names_)) {
      return false;
    }
    const std::vector<std::uint32_t> numbers = names_.numbers_of(part.names_);
    events.add_all(part.events.all, [&](FullEvent& event) {
      event.entity = numbers.empty() ? 0 : numbers[event.entity];
    });
    lines += part.lines;
    return true;
  }

  Recording finish() {
    if (!header_.service) {
      return {std::move(events.all)};
    }
    auto [names, entities] = names_.ranked();
    if (const auto ids = header_.service->name == "entity" ? ids_in(names) : std::nullopt) {
      for (std::uint32_t& entity : entities) {
        entity = (*ids)[entity];
      }
      names.clear();
    }
    renumber(events.all, &FullEvent::entity, entities);
    return {std::move(events.all), std::move(names)};
  }

  EventList events;

 private:
  [[nodiscard]] bool has_head() const override { return header_.width > 0; }

  void take(std::string_view line) override {
    if (separator_ == 0) {
      if (line.starts_with("# ") || line.find_first_not_of(' ') == std::string_view::npos) {
        return;
      }
      const std::size_t at =
          line.find(',') == std::string_view::npos ? line.find_first_of(";\t") : line.find(',');
      separator_ = at == std::string_view::npos ? ',' : line[at];
    }
    const Fields row = fields_.after(line, separator_);
    if (!has_head() && !row.empty()) {
      header_ = Header(row);
    } else if (!std::ranges::all_of(row, &std::string_view::empty)) {
      take_event(row);
    }
  }

  void end_file() override { fields_.end_file(); }

  std::uint64_t time_of(std::string_view text) {
    if (const auto time = header_.is_time_a_number ? number_in<std::uint64_t>(text)
                                                   : times_.nanoseconds_of(text)) {
      return *time;
    }
    refuse(header_.time, text,
           header_.is_time_a_number
               ? "a whole number of nanoseconds"
               : "an ISO 8601 time from 1970 on, such as 2024-03-01T10:00:00Z");
  }

  [[nodiscard]] std::uint32_t latency_of(std::string_view text) const {
    const double microseconds = number_in<double>(text).value_or(-1) * header_.latency_unit_us;
    if (std::isnan(microseconds) || microseconds < 0 || microseconds >= UINT32_MAX + 0.5) {
      refuse(header_.latency, text, "a latency from 0 to 4294 seconds");
    }
    return static_cast<std::uint32_t>(std::round(microseconds));
  }

  void take_event(Fields row) {
    if (row.size() != header_.width) {
      throw InputError(
          fmt::format("it has {} fields, and the header has {}", row.size(), header_.width));
    }
    FullEvent event{.ts_ns = time_of(row[header_.time.index]),
                    .latency_us = latency_of(row[header_.latency.index])};
    if (const auto& service = header_.service) {
      const std::string_view name = row[service->index];
      if (name.empty() && service->name == "entity") {
        refuse(*service, name, "an id or a name");
      }
      event.entity = names_.number_of(name.empty() ? unknown_service : name);
    }
    event.error = header_.error && is_error(*header_.error, row[header_.error->index]) ? 1 : 0;
    events.add(event);
  }

  Header header_;
  char separator_ = 0;  // until the header begins
  CsvFields fields_;
  IsoTimes times_;
  Names names_;
};

}  // namespace

Recording read_csv(TextFile& text, std::uint64_t file_bytes) {
  CsvReader reader(file_bytes);
  reader.read_head(text);
  read_blocks(text, LineReader::cutter(true), reader);
  return reader.finish();
}

}  // namespace lockstep::trace
