#include "workloads/similarity/host_worker.hpp"

#include <algorithm>
#include <numeric>

#include "gpu/runtime/utf8.hpp"
#include "workloads/similarity/ascii_strings.hpp"
#include "workloads/similarity/key_sort.hpp"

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
std::uint32_t* decode_code_points(ByteView string, std::uint32_t* symbols) {
  for (std::size_t place = 0; place < string.size();) {
    const auto [code_point, bytes] = decode_utf8(&string[place], string.size() - place);
    *symbols++ = code_point;
    place += bytes;
  }
  return symbols;
}

// No step may take a cell below zero, or far up.
bool suits_byte_cells(const Rules& rules) {
  const Recurrence& recurrence = rules.recurrence;
  return recurrence.mode == Mode::local && rules.tuning.tier == Tier::automatic &&
         recurrence.open + recurrence.extend - rules.least_substitution <= byte_bias &&
         rules.largest_substitution <= largest_byte_step;
}

}  // namespace

void Worker::Decoded::assign(const Costs& costs, const Selection& selection) {
  const auto& [set, range] = selection;
  const auto offsets = set.offsets.subspan(range.first, range.size() + 1);
  const ByteView bytes = set.bytes.first(offsets.back()).subspan(offsets.front());
  symbols.resize(std::max(symbols.size(), bytes.size()));
  strings.resize(range.size());
  if (const auto& matrix = costs.matrix) {
    std::ranges::transform(bytes, symbols.begin(),
                           [&](std::uint8_t byte) { return matrix->class_of[byte]; });
  } else {
    std::ranges::copy(bytes, symbols.begin());
  }
  for (std::uint32_t index = 0; index < range.size(); ++index) {
    strings[index] = {symbols.data() + (offsets[index] - offsets.front()),
                      offsets[index + 1] - offsets[index]};
  }
  AsciiStrings ascii(set, range.end);
  for (std::uint32_t index = 0; costs.utf8 && index < range.size(); ++index) {
    if (!ascii.has(range.first + index)) {
      std::uint32_t* first = &symbols[offsets[index] - offsets.front()];
      strings[index] = {first, decode_code_points(set[range.first + index], first)};
    }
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
  sort_by_key(std::span(order_), spare_,
              [&](std::uint32_t index) { return string_of(index).size(); });
  sorted_.resize(order_.size());
  std::ranges::transform(order_, sorted_.begin(), string_of);
  // A lane must also hold the number of a symbol's row, and the mark of padding.
  const auto has_few_symbols = [](Symbols string) {
    return std::reduce(string.begin(), string.end(), 0U, std::bit_or()) < 0x80;
  };
  may_try_bytes_ = suits_byte_cells(*rules_) &&
                   (rules_->costs.matrix || std::ranges::all_of(sorted_, has_few_symbols));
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

Tier Worker::tier_of(unsigned lane_bytes) const {
  if (rules_->recurrence.mode == Mode::bits) {
    return lane_bytes == 8 ? Tier::bits : Tier::narrow_bits;
  }
  return lane_bytes <= 2 ? Tier::packed : Tier::wide;
}

void Worker::score_group(Group& group, std::span<const Symbols> rest,
                         std::size_t longest_streamed) {
  const std::size_t lanes = std::max<std::size_t>(1, kernels_.vector_bytes / group.lane_bytes);
  const Tier tier = tier_of(group.lane_bytes);
  group.held =
      rest.first(std::min(lanes * (tier == Tier::narrow_bits ? narrow_vectors : 1), rest.size()));
  const bool is_alone =
      longest_streamed > max_rows_side_by_side || is_faster_alone(group.held, lanes);
  group.held = is_alone ? rest.first(1) : group.held;
  (is_alone ? kernels_.alone : kernels_.side_by_side)(group, buffers_);
  usage.spread = usage.spread || is_alone;
  usage.add(tier);
}

bool Worker::mend(const Group& group) {
  const Score limit = group.lane_bytes == 1 ? largest_byte_score : largest_packed_score;
  std::size_t mended = 0;
  for (std::size_t streamed = 0; streamed < group.streamed.size(); ++streamed) {
    Score* scores = &group.scores[streamed * group.stride];
    if (std::ranges::max(std::span(scores, group.held.size())) <= limit) {
      continue;
    }
    for (std::size_t held = 0; held < group.held.size(); ++held) {
      Group pair = group;
      pair.held = group.held.subspan(held, 1);
      pair.streamed = group.streamed.subspan(streamed, 1);
      pair.scores = &scores[held];
      mended += scores[held] > limit ? 1 : 0;
      for (Score own_limit = limit; pair.lane_bytes < 4 && scores[held] > own_limit;
           own_limit = largest_packed_score) {
        pair.lane_bytes *= 2;
        kernels_.alone(pair, buffers_);
        usage.add(tier_of(pair.lane_bytes));
      }
    }
  }
  return 4 * mended <= group.held.size() * group.streamed.size();
}

// Local alignments seldom score near their bound, so it pays to try narrow cells first.
Tile Worker::score(const Selection& streamed) {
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
  const bool may_try_packed =
      rules_->recurrence.mode == Mode::local && rules_->tuning.tier != Tier::wide;
  // Many failures earn a pause.
  constexpr int patience = 16;
  const auto is_worth_trying = [&](unsigned bytes) {
    int& faith = faith_.at(bytes - 1);
    return (faith = std::min(faith + 1, patience)) > 0;
  };
  for (std::span<const Symbols> rest = sorted_; !rest.empty();
       rest = rest.subspan(group.held.size())) {
    const unsigned safe_bytes = lane_bytes(rest.front().size(), longest_streamed);
    group.lane_bytes = safe_bytes;
    // Lanes of a byte come in vectors of 32 too, where the widest have 64.
    const bool fills_bytes = rest.size() > std::min<std::size_t>(kernels_.vector_bytes, 32) / 2 ||
                             rest.front().size() > 8 * kernels_.vector_bytes;
    if (may_try_bytes_ && fills_bytes && is_worth_trying(1)) {
      group.lane_bytes = 1;
    } else if (may_try_packed && safe_bytes == 4 && is_worth_trying(2)) {
      group.lane_bytes = 2;
    }
    score_group(group, rest, longest_streamed);
    if (group.lane_bytes < safe_bytes && !mend(group)) {
      int& faith = faith_.at(group.lane_bytes - 1);
      faith = faith > 3 ? faith - 3 : -patience;
    }
    group.scores += group.held.size();
  }
  return {order_, streamed.range, scores_.data(), stride()};
}

bool Worker::holds_query(std::size_t query_length, std::size_t candidate_length) const {
  return rules_->tuning.held == Held::automatic ? query_length > candidate_length
                                                : rules_->tuning.held == Held::queries;
}

// Pairs of like lengths share a vector.
void Worker::score_short_pairs(const Job& job, Range pairs, Score* scores) {
  held_.assign(rules_->costs, {job.candidates, pairs});
  streamed_.assign(rules_->costs, {job.queries, pairs});
  std::vector<Symbols>& held = held_.strings;
  std::vector<Symbols>& streamed = streamed_.strings;
  for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
    const std::array both{held[pair], streamed[pair]};
    const std::size_t chosen = holds_query(both[1].size(), both[0].size()) ? 1 : 0;
    held[pair] = both[chosen];
    streamed[pair] = both[1 - chosen];
  }
  order_.resize(pairs.size());
  std::iota(order_.begin(), order_.end(), 0);
  sort_by_key(std::span(order_), spare_, [&](std::uint32_t pair) { return streamed[pair].size(); });
  sort_by_key(std::span(order_), spare_, [&](std::uint32_t pair) {
    const std::size_t length = held[pair].size();
    return lane_bytes(length, 0) + divide_up<std::size_t>(length, 64);
  });
  sorted_.resize(pairs.size());
  partners_.resize(pairs.size());
  std::ranges::transform(order_, sorted_.begin(), [&](std::uint32_t pair) { return held[pair]; });
  std::ranges::transform(order_, partners_.begin(),
                         [&](std::uint32_t pair) { return streamed[pair]; });

  std::array<Score, max_lanes> found{};
  for (std::size_t first = 0, count = 0; first < order_.size(); first += count) {
    const unsigned bytes = lane_bytes(sorted_[first].size(), 0);
    count = std::clamp<std::size_t>(kernels_.vector_bytes / bytes, 1, order_.size() - first);
    kernels_.pairs(
        {&rules_->recurrence, substitutions_.data(), std::span(sorted_).subspan(first, count),
         std::span(partners_).subspan(first, count), bytes, found.data(), 0},
        buffers_);
    for (std::size_t lane = 0; lane < count; ++lane) {
      scores[pairs.first + order_[first + lane]] = found[lane];
    }
    usage.add(tier_of(bytes));
  }
}

void Worker::score_pairs(const Job& job, Range pairs, Score* scores) {
  constexpr std::size_t least_batch = 3;
  constexpr std::size_t batch_bytes = std::size_t{128} << 10;
  const bool may_share_vectors =
      kernels_.pairs != nullptr && rules_->tuning.spread != Spread::always;
  for (Range batch{pairs.first, pairs.first}; batch.end < pairs.end; batch.first = batch.end) {
    for (std::size_t bytes = 0; may_share_vectors && batch.end < pairs.end &&
                                batch.size() < max_held_strings && bytes < batch_bytes;
         ++batch.end) {
      const std::size_t longer =
          std::max(job.queries[batch.end].size(), job.candidates[batch.end].size());
      if (longer > longest_in_a_pair_lane) {
        break;
      }
      bytes += longer;
    }
    if (batch.size() >= least_batch) {
      score_short_pairs(job, batch, scores);
      continue;
    }
    const std::uint32_t pair = batch.first;
    batch.end = pair + 1;
    const bool is_query = holds_query(job.queries[pair].size(), job.candidates[pair].size());
    hold({is_query ? job.queries : job.candidates, batch}, is_query);
    scores[pair] = *score({is_query ? job.candidates : job.queries, batch}).scores;
  }
}

}  // namespace lockstep::similarity::on_host
