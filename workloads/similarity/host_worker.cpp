#include "workloads/similarity/host_worker.hpp"

#include <algorithm>
#include <numeric>

#include "gpu/runtime/utf8.hpp"

namespace lockstep::similarity::on_host {
namespace {

Substitutions substitutions_of(const Costs& costs, bool holds_queries) {
  Substitutions substitutions{
      costs.utf8 ? code_points : 256, costs.match, costs.mismatch, costs.matrix.has_value(), {}};
  if (const auto& matrix = costs.matrix) {
    substitutions.symbols = 1;
    for (const std::uint8_t of_byte : matrix->class_of) {
      substitutions.symbols = std::max<std::size_t>(substitutions.symbols,
                                                    of_byte == Matrix::no_class ? 0 : of_byte + 1);
    }
    for (std::size_t streamed = 0; streamed < substitutions.symbols; ++streamed) {
      for (std::size_t held = 0; held < substitutions.symbols; ++held) {
        const std::int8_t score =
            holds_queries ? matrix->scores[held][streamed] : matrix->scores[streamed][held];
        substitutions.table[streamed][held] = static_cast<std::uint8_t>(score + 128);
      }
    }
  }
  return substitutions;
}

// Returns the end of the symbols.
std::uint32_t* decode(const Costs& costs, ByteView string, std::uint32_t* symbols) {
  if (const auto& matrix = costs.matrix) {
    return std::ranges::transform(string, symbols,
                                  [&](std::uint8_t byte) { return matrix->class_of[byte]; })
        .out;
  }
  if (!costs.utf8) {
    return std::ranges::copy(string, symbols).out;
  }
  for (std::size_t place = 0; place < string.size();) {
    const auto [code_point, bytes] = decode_utf8(&string[place], string.size() - place);
    *symbols++ = code_point;
    place += bytes;
  }
  return symbols;
}

// Cells grow by a step at a time, so the largest comes close to the limit before any passes it.
bool may_have_overflowed(const Group& group) {
  for (std::size_t streamed = 0; streamed < group.streamed.size(); ++streamed) {
    if (std::ranges::max(std::span(&group.scores[streamed * group.stride], group.held.size())) >
        UINT16_MAX - bias - INT8_MAX) {
      return true;
    }
  }
  return false;
}

}  // namespace

void Worker::Decoded::assign(const Costs& costs, const Selection& selection) {
  const auto& [set, range] = selection;
  symbols.resize(
      std::max<std::size_t>(symbols.size(), set.offsets[range.end] - set.offsets[range.first]));
  strings.clear();
  std::uint32_t* first = symbols.data();
  for (std::uint32_t index = range.first; index < range.end; ++index) {
    std::uint32_t* end = decode(costs, set[index], first);
    strings.emplace_back(std::exchange(first, end), end);
  }
}

Worker::Worker(const Rules& rules, const Kernels& kernels)
    : rules_(&rules),
      kernels_(kernels),
      substitutions_{substitutions_of(rules.costs, false), substitutions_of(rules.costs, true)},
      longest_packed_(rules.recurrence.longest_packed(rules.largest_substitution)) {}

void Worker::hold(const Selection& strings, bool are_queries) {
  holds_queries_ = are_queries;
  held_.assign(rules_->costs, strings);
  order_.resize(strings.range.size());
  std::iota(order_.begin(), order_.end(), strings.range.first);
  const auto string_of = [&](std::uint32_t index) {
    return held_.strings[index - strings.range.first];
  };
  const auto rank = [&](std::uint32_t index) { return std::pair(~string_of(index).size(), index); };
  if (!std::ranges::is_sorted(order_, {}, rank)) {
    std::ranges::sort(order_, {}, rank);
  }
  sorted_.resize(order_.size());
  std::ranges::transform(order_, sorted_.begin(), string_of);
}

unsigned Worker::lane_bytes(std::size_t held_length, std::size_t streamed_length) const {
  if (rules_->recurrence.mode != Mode::bits) {
    return rules_->tuning.tier != Tier::wide &&
                   std::min(held_length, streamed_length) <= longest_packed_
               ? 2
               : 4;
  }
  if (rules_->tuning.tier == Tier::bits || held_length > 32) {
    return 8;
  }
  return held_length > 16 ? 4 : 2;
}

bool Worker::is_faster_alone(std::span<const Symbols> group, std::size_t lanes) const {
  if (rules_->tuning.spread != Spread::automatic) {
    return rules_->tuning.spread == Spread::always;
  }
  if (rules_->recurrence.mode == Mode::bits) {
    // Only a long string fills a vector by itself.
    const std::size_t speed_alone = group[0].size() > 1024 ? 4 : 1;
    return group.size() == 1 ||
           (group.size() - 1) * group[1].size() * 4 < group[0].size() * speed_alone;
  }
  // In vector cells for each row. Alone, each string pays for a scan, and its cells cost more.
  std::size_t alone = 0;
  for (const Symbols string : group) {
    alone += 3 * string.size() / lanes / 2 + 16;
  }
  return alone < group.front().size();
}

void Worker::score(const Selection& streamed) {
  streamed_.assign(rules_->costs, streamed);
  const std::size_t longest_streamed =
      std::ranges::max(streamed_.strings, {}, &Symbols::size).size();
  scores_.resize(std::max(scores_.size(), streamed.range.size() * stride()));
  Group group{&rules_->recurrence,
              &substitutions_.at(holds_queries_ ? 1 : 0),
              {},
              streamed_.strings,
              0,
              scores_.data(),
              stride()};
  bool overflowed = false;
  for (std::span<const Symbols> rest = sorted_; !rest.empty();) {
    // Local alignments of long strings seldom score near their bound, so it pays to try 16 bits
    // first.
    const unsigned safe_bytes = lane_bytes(rest.front().size(), longest_streamed);
    const bool is_try = safe_bytes == 4 && rules_->recurrence.mode == Mode::local &&
                        rules_->tuning.tier != Tier::wide && !overflowed;
    group.lane_bytes = is_try ? 2 : safe_bytes;
    const std::size_t lanes = std::max<std::size_t>(1, kernels_.vector_bytes / group.lane_bytes);
    group.held = rest.first(std::min(lanes, rest.size()));
    const bool is_alone =
        longest_streamed > max_rows_side_by_side || is_faster_alone(group.held, lanes);
    group.held = is_alone ? rest.first(1) : group.held;
    (is_alone ? kernels_.alone : kernels_.side_by_side)(group, buffers_);
    if (is_try && may_have_overflowed(group)) {
      overflowed = true;
      continue;
    }
    group.scores += group.held.size();
    rest = rest.subspan(group.held.size());

    usage.spread = usage.spread || is_alone;
    if (rules_->recurrence.mode == Mode::bits) {
      usage.add(group.lane_bytes == 8 ? Tier::bits : Tier::narrow_bits);
    } else {
      usage.add(group.lane_bytes == 2 ? Tier::packed : Tier::wide);
    }
  }
}

}  // namespace lockstep::similarity::on_host
