#include "oracles/workloads/encoding.hpp"

#include <lockstep/encoding_reference.hpp>
#include <lockstep/input_file.hpp>

namespace lockstep::adapters {
namespace {

using encoding::Histogram;
using encoding::Report;

constexpr std::size_t max_skew = 4096;

encoding::ByteView file_of(const EncodingInput& input, std::size_t index) {
  return std::span(input.bytes)
      .subspan(input.offsets[index], input.offsets[index + 1] - input.offsets[index]);
}

Histogram histogram_from(const Json& json) {
  Histogram histogram{};
  if (!json.is_array() || json.size() != histogram.size()) {
    throw InputError("a histogram must be an array of 256 counts");
  }
  std::ranges::transform(json, histogram.begin(),
                         [](const Json& bin) { return whole_number(bin, UINT64_MAX, "a count"); });
  return histogram;
}

}  // namespace

void to_json(Json& json, const EncodingInput& input) {
  json = {{"hex", Json::array()}, {"skew", input.skew}, {"histograms", input.histograms}};
  for (std::size_t index = 0; index < input.count(); ++index) {
    json["hex"].push_back(bytes_to_json(file_of(input, index)));
  }
}

// "hex" is one file, or an array of them.
void from_json(const Json& json, EncodingInput& input) {
  input = {};
  const Json& hex = json.at("hex");
  for (const Json& file : hex.is_array() ? hex : Json::array({hex})) {
    input.add_file(bytes_from_json(file));
  }
  input.skew = whole_number(json.value("skew", Json(0U)), max_skew, "skew");
  for (const Json& histogram : json.value("histograms", Json::array())) {
    input.histograms.push_back(histogram_from(histogram));
  }
}

Output& add_stages(Output& output, const std::vector<Histogram>& histograms) {
  std::vector<std::uint64_t> bins;
  bins.reserve(histograms.size() * Histogram().size());
  for (const Histogram& histogram : histograms) {
    bins.insert(bins.end(), histogram.begin(), histogram.end());
  }
  return output.add("histogram", bins);
}

Output& add_stages(Output& output, const std::vector<Report>& reports) {
  return output.add("histogram_class", reports, &Report::histogram_class)
      .add("utf8_valid_up_to", reports, &Report::utf8_valid_up_to)
      .add("bom_length", reports, &Report::bom_length)
      .add("encoding", reports, &Report::encoding);
}

Output& add_stages(Output& output, const std::vector<encoding::Encoding>& given_classes) {
  return output.add("given_class", given_classes);
}

EncodingInput EncodingAdapter::from_file(const std::filesystem::path& path) {
  Input input;
  input.bytes = read_file(path);
  input.offsets.push_back(input.bytes.size());
  input.histograms = {encoding::reference::count_bytes(input.bytes)};
  return input;
}

std::uint64_t EncodingAdapter::work(const Input& input) { return input.bytes.size(); }

Output EncodingAdapter::reference(const Input& input) {
  std::vector<Histogram> histograms;
  std::vector<Report> reports;
  for (std::size_t index = 0; index < input.count(); ++index) {
    histograms.push_back(encoding::reference::count_bytes(file_of(input, index)));
    reports.push_back(encoding::reference::classify(file_of(input, index)));
  }
  std::vector<encoding::Encoding> classes;
  std::ranges::transform(input.histograms, std::back_inserter(classes),
                         encoding::reference::classify_histogram);
  Output output;
  add_stages(output, histograms);
  add_stages(output, reports);
  add_stages(output, classes);
  return output;
}

}  // namespace lockstep::adapters
