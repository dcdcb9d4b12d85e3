#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace lockstep::similarity {

// Largest key first. It is quick, and stable, for keys under 128. `spare` is room to reuse.
template <class T, class Key>
void sort_by_key(std::span<T> items, std::vector<T>& spare, const Key& key_of) {
  constexpr std::size_t counted_keys = 128;
  if (std::ranges::is_sorted(items, std::greater(), key_of)) {
    return;
  }
  // The larger keys share the first place, and are compared afterwards.
  const auto place_of = [&](T item) {
    return counted_keys - std::min<std::size_t>(key_of(item), counted_keys);
  };
  std::array<std::uint32_t, counted_keys + 1> places{};
  for (const T item : items) {
    ++places[place_of(item)];
  }
  std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
  spare.assign(items.begin(), items.end());
  for (const T item : spare) {
    items[places[place_of(item)]++] = item;
  }
  std::ranges::sort(items.first(places.front()), {},
                    [&](T item) { return std::pair(~key_of(item), item); });
}

}  // namespace lockstep::similarity
