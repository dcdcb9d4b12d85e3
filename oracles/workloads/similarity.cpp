#include "oracles/workloads/similarity.hpp"

#include <algorithm>
#include <map>

#include <lockstep/similarity.hpp>
#include <lockstep/similarity_files.hpp>
#include <lockstep/similarity_reference.hpp>

namespace lockstep::adapters {
namespace {

using similarity::ByteView;
using similarity::Hit;
using similarity::Score;
using similarity::StringList;
using enum SimilarityCall;

bool is_within(SimilarityCall call) { return call == within || call == top_within; }

template <class Visit>
void for_each_sampled(const SimilarityInput& input, std::size_t count, Visit visit) {
  const bool takes_all = input.sample == 0 || input.sample >= count;
  Random random(count);
  for (std::size_t index = 0; index < (takes_all ? count : input.sample); ++index) {
    visit(takes_all ? index : random.below(count));
  }
}

std::uint64_t symbols_in(const SimilarityInput& input, ByteView bytes) {
  return bytes.size() -
         (input.scoring.utf8
              ? std::ranges::count_if(bytes, [](std::uint8_t byte) { return byte >> 6 == 2; })
              : 0);
}

// The engine checks the strings before it scores any. Against one empty string, that is all it
// does.
void throw_refusal(const SimilarityInput& input) {
  Context context({.backend = Backend::reference});
  similarity::Engine engine(context, input.scoring);
  StringList empty;
  empty.add("");
  std::vector<Score> scores(input.queries.count());
  engine.cross(input.queries, empty, scores);
  scores.resize(input.candidates.count());
  engine.cross(empty, input.candidates, scores);
}

}  // namespace

bool has_bad_string(const SimilarityInput& input) {
  try {
    if (!input.only) {
      throw_refusal(input);
    }
  } catch (const InputError& error) {
    return dynamic_cast<const similarity::BadString*>(&error) != nullptr;
  }
  return false;
}

std::vector<std::string> stage_names(SimilarityCall call) {
  const std::array<std::vector<std::string>, 5> names{
      {{"scores"},
       {"within"},
       {"pairs"},
       {"top_scores", "top_candidates"},
       {"top_within_scores", "top_within_candidates"}}};
  return names.at(static_cast<std::size_t>(call));
}

ResultSize::ResultSize(const SimilarityInput& input, SimilarityCall call)
    : rows(call == pairs ? input.pairs() : input.queries.count()),
      columns(is_within(call) ? input.queries.count() : input.candidates.count()) {
  if (call == pairs) {
    columns = 1;
  } else if (call == top || call == top_within) {
    columns = std::min(input.top, columns - (call == top_within && columns > 0 ? 1 : 0));
  }
}

void add_score_stage(Output& output, const SimilarityInput& input, SimilarityCall call,
                     const std::function<Score(std::size_t, std::size_t)>& score_at) {
  const ResultSize size(input, call);
  std::vector<Score> scores;
  for_each_sampled(input, size.rows * size.columns, [&](std::size_t index) {
    scores.push_back(score_at(index / size.columns, index % size.columns));
  });
  output.add(stage_names(call).front(), scores);
}

void add_hit_stages(Output& output, const SimilarityInput& input, SimilarityCall call,
                    const std::function<std::vector<Hit>(std::size_t)>& hits_of) {
  std::vector<Hit> hits;
  for_each_sampled(input, input.queries.count(), [&](std::size_t query) {
    std::ranges::copy(hits_of(query), std::back_inserter(hits));
  });
  output.add(stage_names(call).front(), hits, &Hit::score)
      .add(stage_names(call).back(), hits, &Hit::candidate);
}

// The first two strings against them all: as proteins if they have names, and otherwise as text.
SimilarityInput SimilarityAdapter::from_file(const std::filesystem::path& path) {
  similarity::Records records = similarity::read_records(path);
  Input input;
  if (records.has_names()) {
    input.scoring = {.measure = similarity::Measure::local,
                     .matrix = similarity::built_in_matrix("BLOSUM62")};
  }
  input.candidates = std::move(records.strings);
  for (std::size_t index = 0; index < std::min<std::size_t>(2, input.candidates.count()); ++index) {
    input.queries.add(input.candidates[index]);
  }
  return input;
}

std::uint64_t SimilarityAdapter::work(const Input& input) {
  if (input.only != pairs) {
    return symbols_in(input, input.queries.bytes) *
           symbols_in(input, (input.only == within ? input.queries : input.candidates).bytes);
  }
  std::uint64_t cells = 0;
  for (std::size_t pair = 0; pair < input.pairs(); ++pair) {
    cells += symbols_in(input, input.queries[pair]) * symbols_in(input, input.candidates[pair]);
  }
  return cells;
}

// Lanes and steps are paid for whether they are full or not, and so is each launch.
std::uint64_t SimilarityAdapter::emulator_cost(const Input& input) {
  const auto padded = [&](const StringList& set) {
    return symbols_in(input, set.bytes) + 12 * set.count() + 64;
  };
  return 16384 +
         padded(input.queries) * (padded(input.queries) / 4 + padded(input.candidates)) / 16;
}

Output SimilarityAdapter::reference(const Input& input) {
  throw_refusal(input);
  const similarity::Costs costs(input.scoring);
  // The calls share their pairs.
  std::map<std::tuple<bool, std::size_t, std::size_t>, Score> known;
  const auto score = [&](SimilarityCall call, std::size_t query, std::size_t candidate) {
    const auto compute = [&] {
      return static_cast<Score>(similarity::reference::score(
          costs, input.queries[query],
          (is_within(call) ? input.queries : input.candidates)[candidate]));
    };
    if (input.only) {
      return compute();
    }
    const auto [found, is_new] = known.try_emplace({is_within(call), query, candidate});
    return is_new ? found->second = compute() : found->second;
  };
  const auto best = [&](SimilarityCall call, std::size_t query) {
    std::vector<Hit> hits;
    for (std::uint32_t candidate = 0;
         candidate < (is_within(call) ? input.queries : input.candidates).count(); ++candidate) {
      if (!is_within(call) || candidate != query) {
        hits.push_back({candidate, score(call, query, candidate)});
      }
    }
    return similarity::reference::best(costs.measure, hits, input.top);
  };

  Output output;
  for (const SimilarityCall call : {cross, within, pairs, top, top_within}) {
    if (!input.has(call)) {
      continue;
    }
    if (call == top || call == top_within) {
      add_hit_stages(output, input, call, [&](std::size_t query) { return best(call, query); });
    } else {
      add_score_stage(output, input, call, [&](std::size_t row, std::size_t column) {
        return score(call, row, call == pairs ? row : column);
      });
    }
  }
  return output;
}

}  // namespace lockstep::adapters
