#include <fmt/core.h>

#include <lockstep/placed.hpp>
#include <lockstep/similarity.hpp>

#include "oracles/workloads/similarity.hpp"

namespace lockstep::adapters {
namespace {

using gpu::Memory;
using similarity::Held;
using similarity::Hit;
using similarity::Score;
using similarity::Spread;
using similarity::Strings;
using similarity::Tier;
using similarity::Tuning;
using enum SimilarityCall;

struct Way {
  SimilarityCall call;
  Memory memory = Memory::pageable;
  Tuning tuning{};
  std::size_t row_gap = 0;  // scores between one row's end and the next row
};

class PlacedStrings {
 public:
  PlacedStrings(Context& context, Memory memory, const similarity::StringList& strings)
      : bytes_(context, memory, strings.bytes, strings.count() % 4),
        offsets_(context, memory, strings.offsets) {}

  Strings all() { return {bytes_.span(), offsets_.span()}; }
  Strings first(std::size_t count) { return {bytes_.span(), offsets_.span().first(count + 1)}; }

 private:
  Placed<std::uint8_t> bytes_;
  Placed<std::uint64_t> offsets_;
};

class Call {
 public:
  Call(Context& context, const SimilarityInput& input, const Way& way)
      : input_(&input),
        way_(way),
        size_(input, way.call),
        stride_(size_.columns + way.row_gap),
        engine_(context, input.scoring, way.tuning),
        queries_(context, way.memory, input.queries),
        candidates_(context, way.memory, input.candidates),
        scores_(
            Placed<Score>::poisoned(context, way.memory, gives_hits() ? 0 : size_.rows * stride_)),
        hits_(Placed<Hit>::poisoned(context, way.memory, gives_hits() ? size_.rows * stride_ : 0)) {
  }

  void run() {
    const std::size_t stride = way_.row_gap == 0 ? 0 : stride_;
    switch (way_.call) {
      case cross:
        engine_.cross(queries_.all(), candidates_.all(), scores_.span(), stride);
        break;
      case within:
        engine_.within(queries_.all(), scores_.span(), stride);
        break;
      case pairs:
        engine_.pairs(queries_.first(size_.rows), candidates_.first(size_.rows), scores_.span());
        break;
      case top:
        engine_.top(queries_.all(), candidates_.all(), input_->top, hits_.span());
        break;
      case top_within:
        engine_.top_within(queries_.all(), input_->top, hits_.span());
        break;
    }
  }

  Output output() {
    Output output;
    if (gives_hits()) {
      const std::vector<Hit> hits = hits_.values();
      add_hit_stages(output, *input_, way_.call, [&](std::size_t row) {
        return std::vector(hits.data() + row * stride_, hits.data() + (row + 1) * stride_);
      });
      return output;
    }
    const std::vector<Score> scores = scores_.values();
    add_score_stage(output, *input_, way_.call, [&](std::size_t row, std::size_t column) {
      return scores[row * stride_ + column];
    });
    for (std::size_t index = 0; way_.row_gap > 0 && index < scores.size(); ++index) {
      if (index % stride_ >= size_.columns && scores[index] != scores.back()) {
        return output.add("a_write_between_rows", std::array{index});
      }
    }
    return output;
  }

 private:
  [[nodiscard]] bool gives_hits() const { return way_.call == top || way_.call == top_within; }

  const SimilarityInput* input_;
  Way way_;
  ResultSize size_;
  std::size_t stride_;
  similarity::Engine engine_;
  PlacedStrings queries_, candidates_;
  Placed<Score> scores_;
  Placed<Hit> hits_;
};

std::optional<std::string> why_declined(const SimilarityInput& input, const Way& way) {
  const similarity::Scoring& scoring = input.scoring;
  const int open = scoring.gap_open.value_or(1);
  const bool has_unit_costs = scoring.measure == similarity::Measure::levenshtein &&
                              scoring.mismatch.value_or(1) == open &&
                              scoring.gap_extend.value_or(open) == open;
  const Tier tier = way.tuning.tier;
  if (((tier == Tier::bits || tier == Tier::narrow_bits) && !has_unit_costs) ||
      (tier == Tier::digits && scoring.matrix)) {
    return "its tier is not for this scoring";
  }
  if (!input.has(way.call)) {
    return "the reference leaves this call out for so long an input";
  }
  // The reference refuses a bad string wherever it is.
  const ResultSize size(input, way.call);
  const bool sees_all = way.call == pairs ? input.queries.count() == input.candidates.count()
                                          : way.call == cross || way.call == top;
  if ((!sees_all || size.rows * size.columns == 0) && has_bad_string(input)) {
    return "its call does not see the string that must be refused";
  }
  return std::nullopt;
}

Route<SimilarityInput> route(Side side, std::string name, const Way& way,
                             const Settings& settings = {}) {
  const auto prepare = [way](Context& context, const SimilarityInput& input) {
    const auto call = std::make_shared<Call>(context, input, way);
    return Trial{[call] { call->run(); }, [call] { return call->output(); }};
  };
  return {
      std::move(name), side,
      prepare,         stage_names(way.call),
      settings,        [way](const SimilarityInput& input) { return why_declined(input, way); }};
}

struct NamedTier {
  const char* name;
  Tier tier;
};

constexpr std::array<NamedTier, 5> tiers{{{"bits", Tier::bits},
                                          {"narrow-bits", Tier::narrow_bits},
                                          {"packed", Tier::packed},
                                          {"wide", Tier::wide},
                                          {"digits", Tier::digits}}};

std::vector<std::pair<std::string, SimilarityCall>> named_calls() {
  return {{"cross", cross},
          {"within", within},
          {"pairs", pairs},
          {"top", top},
          {"top-within", top_within}};
}

void add_host_routes(std::vector<Route<SimilarityInput>>& routes) {
  const auto add = [&](std::string name, const Way& way, const Settings& settings = {}) {
    routes.push_back(route(Side::host, std::move(name), way, settings));
  };
  for (const auto& [name, call] : named_calls()) {
    add(name, {call});
    add(name + "-small-chunks",
        {call, Memory::pageable, {}, call == cross || call == within ? 3U : 0U},
        {.chunk_bytes = 50});
  }
  add("cross-one-core", {cross}, {.threads = 1});
  add("pairs-one-core", {pairs}, {.threads = 1});
  for (const auto& [name, tier] : std::span(tiers).first(4)) {
    add(fmt::format("cross-{}", name),
        {cross, Memory::pageable, {tier, Spread::never, Held::queries}});
    add(fmt::format("cross-{}-spread", name),
        {cross, Memory::pageable, {tier, Spread::always, Held::candidates}});
  }
  for (const HostVectors& vectors : host_vectors()) {
    const Settings settings{.threads = 1, .vectors = vectors.name};
    add("cross-" + vectors.name, {cross, Memory::pageable, {Tier::automatic, Spread::never}},
        settings);
    add("pairs-" + vectors.name, {pairs}, settings);
  }
}

void add_device_routes(std::vector<Route<SimilarityInput>>& routes) {
  const auto add = [&](std::string name, const Way& way, const Settings& settings = {}) {
    routes.push_back(route(Side::device, std::move(name), way, settings));
  };
  add("cross", {cross});
  add("cross-resident", {cross, Memory::device});
  add("cross-small-tiles", {cross, Memory::pinned, {}, 3}, {.chunk_bytes = 600});
  add("within-resident", {within, Memory::device});
  add("within-small-tiles", {within, Memory::pageable, {}, 3}, {.chunk_bytes = 600});
  add("pairs-resident", {pairs, Memory::device});
  add("pairs-spread", {pairs, Memory::pageable, {Tier::automatic, Spread::always}});
  add("pairs-unspread", {pairs, Memory::managed, {Tier::automatic, Spread::never}});
  add("top-resident", {top, Memory::device});
  add("top-within-small-tiles", {top_within}, {.chunk_bytes = 600});
  for (const auto& [name, tier] : tiers) {
    add(fmt::format("cross-{}", name),
        {cross, Memory::device, {tier, Spread::never, Held::candidates}, 1});
    add(fmt::format("cross-{}-spread", name),
        {cross, Memory::device, {tier, Spread::always, Held::candidates}});
  }
}

}  // namespace

std::vector<Route<SimilarityInput>> SimilarityAdapter::routes() {
  std::vector<Route<Input>> routes;
  add_host_routes(routes);
  add_device_routes(routes);
  for (const auto& [call_name, call] : named_calls()) {
    routes.push_back(route(Side::both, call_name + "-shared",
                           {call, Memory::pageable, {}, call == within ? 3U : 0U}));
  }
  return routes;
}

}  // namespace lockstep::adapters
