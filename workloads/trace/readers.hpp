// Each reader throws InputError, without the file's name.
#pragma once

#include <algorithm>
#include <charconv>
#include <functional>
#include <unordered_map>

#include <lockstep/trace_files.hpp>

#include "workloads/text_file.hpp"

namespace lockstep::trace {

// `file_bytes` is 0 if it is not known.
Recording read_spans(TextFile& text, std::uint64_t file_bytes);
Recording read_csv(TextFile& text, std::uint64_t file_bytes);
Recording read_table(TextFile& text, std::uint64_t file_bytes);

// Where a reader puts its events. It bounds their number.
class EventList {
 public:
  explicit EventList(std::uint64_t file_bytes = 0) : file_bytes_(file_bytes) {}

  void add(const FullEvent& event) {
    limit_.check(all.size() * sizeof event, "the list of its events");
    if (all.size() == all.capacity()) {
      grow(1);
    }
    all.push_back(event);
  }
  // Adds each as adjust() leaves it. There must be room.
  template <class Adjust>
  void add_all(std::span<const FullEvent> more, const Adjust& adjust) {
    if (all.size() + more.size() > all.capacity()) {
      grow(more.size());
    }
    all.insert(all.end(), more.begin(), more.end());
    std::ranges::for_each(std::span(all).last(more.size()), adjust);
  }
  [[nodiscard]] bool has_room_for(const EventList& more) const {
    return (all.size() + more.all.size()) * sizeof(FullEvent) <= limit_.bytes;
  }
  // The text that the events so far came from tells how many the file has.
  void note_text(std::uint64_t bytes) { text_bytes_ += bytes; }

  std::vector<FullEvent> all;

 private:
  void grow(std::size_t more);

  std::uint64_t file_bytes_, text_bytes_ = 0;
  SizeLimit limit_ = SizeLimit::of_memory();
};

// Numbers names as they come, and ranks them at the end.
class Names {
 public:
  std::uint32_t number_of(std::string_view name) {
    const auto found = numbers_.find(name);
    return found == numbers_.end() ? add(name) : found->second;
  }
  // By the other's numbers.
  std::vector<std::uint32_t> numbers_of(const Names& other);
  [[nodiscard]] bool has_room_for(const Names& more) const {
    return bytes_ + more.bytes_ <= SizeLimit::of_memory().bytes;
  }

  struct Ranked {
    std::vector<std::string> names;    // in order
    std::vector<std::uint32_t> ranks;  // by number
  };
  [[nodiscard]] Ranked ranked() const;

  [[nodiscard]] const auto& numbers() const { return numbers_; }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::uint32_t add(std::string_view name);

  std::unordered_map<std::string, std::uint32_t, Hash, std::equal_to<>> numbers_;
  std::uint64_t bytes_ = 0;
};

// Puts numbers[field] in place of that field.
void renumber(std::span<FullEvent> events, std::uint32_t FullEvent::* field,
              std::span<const std::uint32_t> numbers);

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
