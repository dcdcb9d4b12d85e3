#include "workloads/trace/readers.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

#include "gpu/runtime/huge_pages.hpp"
#include "workloads/trace/event_range.hpp"

namespace lockstep::trace {

void EventList::grow(std::size_t more) {
  constexpr std::uint64_t least = 4096;
  const std::uint64_t expected =
      text_bytes_ == 0 ? 0 : all.size() * (file_bytes_ / text_bytes_ + 1) * 9 / 8;
  reserve_in_huge_pages(all,
                        std::min(std::max({least, all.size() + more, 2 * all.size(), expected}),
                                 limit_.bytes / sizeof(FullEvent) + 1));
}

std::uint32_t Names::add(std::string_view name) {
  constexpr std::size_t node_bytes = 80;
  SizeLimit::of_memory().check(bytes_ += name.size() + node_bytes, "the list of its names");
  return numbers_.emplace(name, numbers_.size()).first->second;
}

std::vector<std::uint32_t> Names::numbers_of(const Names& other) {
  std::vector<std::uint32_t> own(other.numbers_.size());
  for (const auto& [name, number] : other.numbers_) {
    own[number] = number_of(name);
  }
  return own;
}

Names::Ranked Names::ranked() const {
  std::vector<std::pair<std::string_view, std::uint32_t>> sorted(numbers_.begin(), numbers_.end());
  std::ranges::sort(sorted);
  Ranked all{{}, std::vector<std::uint32_t>(sorted.size())};
  for (const auto& [name, number] : sorted) {
    all.ranks[number] = all.names.size();
    all.names.emplace_back(name);
  }
  return all;
}

void renumber(std::span<FullEvent> events, std::uint32_t FullEvent::* field,
              std::span<const std::uint32_t> numbers) {
  const auto renumber_some = [=](const EventRange<FullEvent>& some) {
    for (FullEvent& event : some) {
      event.*field = numbers[event.*field];
    }
  };
  const auto all = range_of(events);
  all.is_divisible() ? tbb::parallel_for(all, renumber_some) : renumber_some(all);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t most_bytes = 60;
  return fmt::format("{:?}{}", text.substr(0, most_bytes), text.size() > most_bytes ? "..." : "");
}

}  // namespace lockstep::trace
