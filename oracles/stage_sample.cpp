#include "oracles/stage_sample.hpp"

#include <charconv>
#include <sstream>

#include "oracles/reals.hpp"
#include "oracles/tolerances.hpp"

namespace lockstep::oracles {
namespace {

struct Sampled {
  std::string text;
  double value;
};

std::size_t count_of(std::size_t size) { return std::min(size, max_sampled_values); }

std::size_t index_of(std::size_t place, std::size_t size) {
  return place == 0 ? 0 : place * (size - 1) / (count_of(size) - 1);
}

template <class Real>
double parse(const std::string& word) {
  Real value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || end != word.data() + word.size()) {
    throw InputError(
        fmt::format("a pin's sample has {:.40?}, which is not a number of its type", word));
  }
  return value;
}

std::vector<Sampled> values_of(const StageSample& sample) {
  std::vector<Sampled> values;
  std::istringstream words(sample.values);
  for (std::string word; words >> word;) {
    values.push_back(
        {word, sample.element_bytes == sizeof(float) ? parse<float>(word) : parse<double>(word)});
  }
  return values;
}

std::string shape_of(const StageSample& sample) {
  return fmt::format("{} values of {} bytes", sample.size, sample.element_bytes);
}

}  // namespace

StageSample StageSample::of(const Stage& stage) {
  StageSample sample{stage.tolerance.value_or(Tolerance::ulps(0)), stage.element_bytes,
                     stage.size()};
  for (std::size_t place = 0; place < count_of(sample.size); ++place) {
    sample.values.append(place == 0 ? "" : " ").append(stage.text_at(index_of(place, sample.size)));
  }
  return sample;
}

void to_json(Json& json, const StageSample& sample) {
  json = {{"tolerance", json_of(sample.tolerance)},
          {"element_bytes", sample.element_bytes},
          {"size", sample.size},
          {"values", sample.values}};
}

void from_json(const Json& json, StageSample& sample) {
  sample = {tolerance_from(json.at("tolerance")), json.at("element_bytes"), json.at("size"),
            json.at("values")};
  if (values_of(sample).size() != count_of(sample.size)) {
    throw InputError(fmt::format("a pin's sample should have {} values", count_of(sample.size)));
  }
}

std::optional<std::string> sample_change(const std::string& stage, const StageSample& pinned,
                                         const StageSample& now) {
  if (shape_of(pinned) != shape_of(now)) {
    return fmt::format("{}: pinned with {}, now {}", stage, shape_of(pinned), shape_of(now));
  }
  const std::vector<Sampled> before = values_of(pinned);
  const std::vector<Sampled> after = values_of(now);
  for (std::size_t place = 0; place < before.size(); ++place) {
    const RealPair pair{before[place].value, after[place].value, pinned.element_bytes};
    if (!are_within(pair, pinned.tolerance)) {
      return fmt::format("{}[{}]: pinned {}, reference {}; {}", stage, index_of(place, pinned.size),
                         before[place].text, after[place].text,
                         excess_text(pair, pinned.tolerance));
    }
  }
  return std::nullopt;
}

}  // namespace lockstep::oracles
