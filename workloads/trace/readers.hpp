// Each reader throws InputError, without the file's name.
#pragma once

#include <charconv>
#include <functional>
#include <map>

#include <lockstep/trace_files.hpp>

#include "workloads/text_file.hpp"

namespace lockstep::trace {

// Where a reader puts its events. This bounds both their number and the text between two, and with
// that a line, a field and a span.
class EventList {
 public:
  explicit EventList(TextFile& file) : file_(&file) { allow_another(); }

  void add(const FullEvent& event) {
    limit_.check(all.size() * sizeof event, "the list of its events");
    all.push_back(event);
    allow_another();
  }

  std::vector<FullEvent> all;

 private:
  void allow_another() { file_->limit_next({16 << 20}, "a stretch of text with no whole event"); }

  TextFile* file_;
  SizeLimit limit_ = SizeLimit::of_memory();
};

Recording read_spans(TextFile& text);
Recording read_csv(TextFile& text);
Recording read_table(TextFile& text);

// Lines end in LF, CR LF or CR. An InputError from `take` gets the line's number.
void for_each_line(TextFile& text, const std::function<void(std::string_view)>& take);

// Numbers names as they come, and ranks them at the end.
class Names {
 public:
  std::uint32_t number_of(std::string_view name) {
    if (const auto found = numbers_.find(name); found != numbers_.end()) {
      return found->second;
    }
    constexpr std::size_t node_bytes = 80;
    SizeLimit::of_memory().check(bytes_ += name.size() + node_bytes, "the list of its names");
    return numbers_.emplace(name, numbers_.size()).first->second;
  }

  // Puts ranks in place of the numbers in that field, and returns the names in order.
  // NOLINTNEXTLINE(modernize-use-nodiscard): the names are not always wanted
  std::vector<std::string> rank(std::span<FullEvent> events,
                                std::uint32_t FullEvent::* field) const {
    std::vector<std::string> names;
    std::vector<std::uint32_t> ranks(numbers_.size());
    for (const auto& [name, number] : numbers_) {
      ranks[number] = names.size();
      names.push_back(name);
    }
    for (FullEvent& event : events) {
      event.*field = ranks[event.*field];
    }
    return names;
  }

 private:
  std::map<std::string, std::uint32_t, std::less<>> numbers_;
  std::uint64_t bytes_ = 0;
};

inline constexpr std::string_view unknown_service = "unknown_service";

// Nothing unless the whole text is one such number.
template <class T, class... Base>
std::optional<T> number_in(std::string_view text, Base... base) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

// A user's text, short and safe to show.
std::string excerpt(std::string_view text);

}  // namespace lockstep::trace
