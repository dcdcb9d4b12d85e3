#include "oracles/mutate.hpp"

#include <cmath>
#include <limits>

#include "oracles/sequence.hpp"

namespace lockstep::oracles {
namespace {

std::uint64_t near_a_limit(Choices& choices, std::uint64_t value) {
  return choices.one_in(2) ? choices.size(1 << 16)
                           : value + choices.below(5) - std::min<std::uint64_t>(value, 2);
}

// It stays finite and at most doubles: a tolerance holds only for inputs like the generator's.
double near_real(Choices& choices, double value) {
  if (!std::isfinite(value)) {
    return choices.pick({0.0, 1.0, -value});
  }
  const auto single = static_cast<float>(value);
  const bool is_single = single == value;
  const double largest =
      is_single ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  const double neighbour = is_single ? std::nextafter(single, 0.0F) : std::nextafter(value, 0.0);
  return choices.pick({0.0, -0.0, -value, value / 2,
                       std::abs(value) <= largest / 2 ? value * 2 : value, std::round(value),
                       neighbour});
}

Json fresh_element(Choices& choices, const Json& sequence, const Json::array_t& elements) {
  if (sequence.is_binary()) {
    return choices.below(256);
  }
  if (sequence.is_string()) {
    return choices.one_in(4) ? choices.pick<std::string>({"é", "中", "😀"})
                             : std::string(1, static_cast<char>(choices.below(128)));
  }
  return elements[choices.below(elements.size())];
}

void edit_sequence(Choices& choices, Json& sequence, Json::array_t elements) {
  const auto at = [&](std::size_t index) {
    return elements.begin() + static_cast<std::ptrdiff_t>(index);
  };
  const std::size_t first = choices.below(elements.size() + 1);
  const std::size_t end = first + choices.size(elements.size() - first);
  const Json::array_t run(at(first), at(end));
  if (sequence.is_array() && elements.empty()) {
    return;
  }
  switch (choices.below(4)) {
    case 0:
      elements.erase(at(first), at(end));
      break;
    case 1:
      elements.insert(at(choices.below(elements.size() + 1)), run.begin(), run.end());
      break;
    case 2:
      std::fill(at(first), at(std::min(end, first + 2)),
                fresh_element(choices, sequence, elements));
      break;
    default:
      elements.insert(at(first), 1 + choices.size(sequence.is_array() ? 4 : 300),
                      fresh_element(choices, sequence, elements));
  }
  sequence = from_elements(sequence, elements);
}

void edit(Choices& choices, Json& value) {
  if (value.is_boolean()) {
    value = !value.get<bool>();
  } else if (value.is_number_integer()) {
    value = near_a_limit(choices, value < 0 ? 0 : value.get<std::uint64_t>());
  } else if (value.is_number()) {
    value = near_real(choices, value);
  } else if (auto elements = elements_of(value)) {
    edit_sequence(choices, value, std::move(*elements));
  }
}

}  // namespace

std::optional<Workload::Input> mutated(const Workload& workload, const Workload::Input& input,
                                       Random& random) {
  Choices choices(Random(random.next()));
  Json root = workload.to_json(input);
  for (std::uint64_t edits = choices.between(1, 4); edits > 0; --edits) {
    // Going down step by step, a lone field is as likely as a long array.
    Json* value = &root;
    while (value->is_structured() && !value->empty() &&
           (value->is_object() || !choices.one_in(3))) {
      value =
          &*std::next(value->begin(), static_cast<std::ptrdiff_t>(choices.below(value->size())));
    }
    edit(choices, *value);
  }
  try {
    return workload.from_json(root);
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace lockstep::oracles
