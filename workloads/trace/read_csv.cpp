#include <csv.h>
#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <cmath>
#include <exception>

#include <lockstep/error.hpp>

#include "workloads/trace/iso_time.hpp"
#include "workloads/trace/readers.hpp"

namespace lockstep::trace {
namespace {

struct Column {
  std::size_t index;
  std::string name;
};

// Makes events of rows, the first of which is the header.
class Rows {
 public:
  explicit Rows(TextFile& text) : events_(text) {}

  void take(std::span<const std::string> fields) {
    if (width_ == 0) {
      take_header(fields);
    } else if (std::ranges::any_of(fields,
                                   [](const std::string& field) { return !field.empty(); })) {
      take_event(fields);
    }
  }

  Recording finish() {
    if (!service_) {
      return {std::move(events_.all)};
    }
    std::vector<std::string> names = names_.rank(events_.all, &FullEvent::entity);
    const auto is_id = [](const std::string& name) {
      return name.find_first_not_of("0123456789") == std::string::npos;
    };
    if (service_->name != "entity" || !std::ranges::all_of(names, is_id)) {
      return {std::move(events_.all), std::move(names)};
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
    for (FullEvent& event : events_.all) {
      event.entity = ids[event.entity];
    }
    return {std::move(events_.all)};
  }

 private:
  static std::optional<Column> find(std::span<const std::string> header,
                                    std::initializer_list<std::string_view> names) {
    std::optional<Column> found;
    for (std::size_t index = 0; index < header.size(); ++index) {
      if (const std::string name = boost::to_lower_copy(header[index]);
          std::ranges::count(names, name) > 0) {
        if (found) {
          throw InputError(fmt::format("the header has both {} and {}", found->name, name));
        }
        found = {index, name};
      }
    }
    return found;
  }

  void take_header(std::span<const std::string> header) {
    const auto required = [&](std::initializer_list<std::string_view> names) {
      if (auto found = find(header, names)) {
        return *found;
      }
      throw InputError(fmt::format("the header {} has no column {}",
                                   excerpt(fmt::to_string(fmt::join(header, ","))),
                                   fmt::join(names, " or ")));
    };
    time_ = required({"ts_ns", "timestamp"});
    latency_ = required({"latency_us", "latency_ms", "value"});
    service_ = find(header, {"entity", "service"});
    error_ = find(header, {"error"});
    width_ = header.size();
  }

  [[noreturn]] static void refuse(const Column& column, std::string_view text,
                                  std::string_view wanted) {
    throw InputError(fmt::format("{} is {}, which is not {}", column.name, excerpt(text), wanted));
  }

  std::uint64_t time_of(std::string_view text) {
    const bool is_number = time_.name == "ts_ns";
    if (const auto time =
            is_number ? number_in<std::uint64_t>(text) : times_.nanoseconds_of(text)) {
      return *time;
    }
    refuse(time_, text,
           is_number ? "a whole number of nanoseconds"
                     : "an ISO 8601 time from 1970 on, such as 2024-03-01T10:00:00Z");
  }

  [[nodiscard]] std::uint32_t latency_of(std::string_view text) const {
    const double microseconds =
        number_in<double>(text).value_or(-1) * (latency_.name == "latency_us" ? 1 : 1000);
    if (std::isnan(microseconds) || microseconds < 0 || std::round(microseconds) > UINT32_MAX) {
      refuse(latency_, text, "a latency from 0 to 4294 seconds");
    }
    return static_cast<std::uint32_t>(std::round(microseconds));
  }

  static bool is_error(const Column& column, std::string_view text) {
    if (const auto number = number_in<double>(text.empty() ? "0" : text);
        number && !std::isnan(*number)) {
      return *number != 0;
    }
    if (!boost::iequals(text, "true") && !boost::iequals(text, "false")) {
      refuse(column, text, "a number, true, false or empty");
    }
    return boost::iequals(text, "true");
  }

  void take_event(std::span<const std::string> fields) {
    if (fields.size() != width_) {
      throw InputError(
          fmt::format("it has {} fields, and the header has {}", fields.size(), width_));
    }
    FullEvent event{.ts_ns = time_of(fields[time_.index]),
                    .latency_us = latency_of(fields[latency_.index])};
    if (service_) {
      const std::string_view name = fields[service_->index];
      if (name.empty() && service_->name == "entity") {
        refuse(*service_, name, "an id or a name");
      }
      event.entity = names_.number_of(name.empty() ? unknown_service : name);
    }
    event.error = error_ && is_error(*error_, fields[error_->index]) ? 1 : 0;
    events_.add(event);
  }

  std::size_t width_ = 0;
  Column time_{}, latency_{};
  std::optional<Column> service_, error_;
  IsoTimes times_;
  Names names_;
  EventList events_;
};

// libcsv is C, so an exception waits until it has returned.
class Parser {
 public:
  explicit Parser(Rows& rows) : rows_(&rows) { csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI); }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() { csv_free(&parser_); }

  void separate_by(char separator) { csv_set_delim(&parser_, separator); }
  void feed(std::string_view text) {
    check(csv_parse(&parser_, text.data(), text.size(), on_field, on_row, this) == text.size());
  }
  void finish() { check(csv_fini(&parser_, on_field, on_row, this) == 0); }

 private:
  template <class Step>
  static void guarded(void* self, const Step& step) noexcept {
    auto& own = *static_cast<Parser*>(self);
    try {
      if (!own.failure_) {
        step(own);
      }
    } catch (...) {
      own.failure_ = std::current_exception();
    }
  }

  static void on_field(void* text, std::size_t size, void* self) {
    guarded(self, [&](Parser& own) {
      own.fields_.resize(std::max(own.fields_.size(), own.count_ + 1));
      own.fields_[own.count_++].assign(std::string_view(static_cast<const char*>(text), size));
    });
  }

  static void on_row(int /*terminator*/, void* self) {
    guarded(self, [](Parser& own) {
      own.rows_->take(std::span(own.fields_).first(std::exchange(own.count_, 0)));
    });
  }

  void check(bool is_parsed) const {
    if (failure_) {
      std::rethrow_exception(failure_);
    }
    if (!is_parsed) {
      throw InputError("a quote is out of place, or never closed");
    }
  }

  Rows* rows_;
  csv_parser parser_{};
  std::vector<std::string> fields_;
  std::size_t count_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

Recording read_csv(TextFile& text) {
  Rows rows(text);
  Parser parser(rows);
  bool has_begun = false;
  for_each_line(text, [&](std::string_view line) {
    if (!has_begun) {
      const std::size_t separator =
          line.find(',') == std::string_view::npos ? line.find_first_of(";\t") : line.find(',');
      if (line.starts_with("# ") || line.find_first_not_of(' ') == std::string_view::npos) {
        return;
      }
      parser.separate_by(separator == std::string_view::npos ? ',' : line[separator]);
      has_begun = true;
    }
    parser.feed(line);
    parser.feed("\n");
  });
  parser.finish();
  return rows.finish();
}

}  // namespace lockstep::trace
