#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include <lockstep/similarity.hpp>

#include "oracles/workloads/similarity.hpp"

namespace lockstep::adapters {
namespace {

using similarity::Matrix;
using similarity::Measure;
using similarity::Scoring;
using similarity::StringList;

constexpr std::array<std::pair<const char*, std::optional<int> Scoring::*>, 4> cost_fields{
    {{"match", &Scoring::match},
     {"mismatch", &Scoring::mismatch},
     {"gap_open", &Scoring::gap_open},
     {"gap_extend", &Scoring::gap_extend}}};

// A string is JSON text, or {"hex": ...} for any bytes.
Json strings_to_json(const StringList& strings) {
  Json array = Json::array();
  for (std::size_t index = 0; index < strings.count(); ++index) {
    const similarity::ByteView bytes = strings[index];
    const bool is_ascii =
        std::ranges::count_if(bytes, [](std::uint8_t byte) { return byte >= 0x80; }) == 0;
    array.push_back(is_ascii ? Json(std::string(bytes.begin(), bytes.end()))
                             : Json{{"hex", bytes_to_json(bytes)}});
  }
  return array;
}

StringList strings_from_json(const Json& array) {
  StringList strings;
  for (const Json& string : array.get_ref<const Json::array_t&>()) {
    string.is_object() ? strings.add(bytes_from_json(string.at("hex")))
                       : strings.add(string.get_ref<const std::string&>());
  }
  return strings;
}

// A built-in matrix's name, or {"hex": ...} with the bytes of a Matrix.
Matrix matrix_from_json(const Json& json) {
  if (json.is_string()) {
    if (const auto matrix = similarity::built_in_matrix(json.get_ref<const std::string&>())) {
      return *matrix;
    }
  } else if (const auto bytes = bytes_from_json(json.at("hex")); bytes.size() == sizeof(Matrix)) {
    Matrix matrix;
    std::memcpy(static_cast<void*>(&matrix), bytes.data(), bytes.size());
    return matrix;
  }
  throw InputError(fmt::format("a matrix is a built-in one's name, or {} bytes", sizeof(Matrix)));
}

Measure measure_named(const Json& json) {
  for (const Measure measure : {Measure::levenshtein, Measure::global, Measure::local}) {
    if (json == name(measure)) {
      return measure;
    }
  }
  throw InputError("the measure is levenshtein, global or local");
}

}  // namespace

void to_json(Json& json, const SimilarityInput& input) {
  const Scoring& scoring = input.scoring;
  json = {{"measure", name(scoring.measure)}, {"utf8", scoring.utf8}, {"top", input.top}};
  json["queries"] = strings_to_json(input.queries);
  json["candidates"] = strings_to_json(input.candidates);
  if (scoring.matrix) {
    json["matrix"]["hex"] =
        bytes_to_json({reinterpret_cast<const std::uint8_t*>(&*scoring.matrix), sizeof(Matrix)});
  }
  for (const auto& [key, field] : cost_fields) {
    if (const std::optional<int>& cost = scoring.*field) {
      json[key] = *cost;
    }
  }
  if (input.only) {
    json["only"] = *input.only;
    json["sample"] = input.sample;
  }
}

void from_json(const Json& json, SimilarityInput& input) {
  input = {{measure_named(json.value("measure", Json("levenshtein"))), json.value("utf8", false)},
           strings_from_json(json.at("queries")),
           strings_from_json(json.at("candidates"))};
  input.top = whole_number(json.value("top", Json(input.top)), UINT32_MAX, "top");
  if (json.contains("matrix")) {
    input.scoring.matrix = matrix_from_json(json["matrix"]);
  }
  for (const auto& [key, field] : cost_fields) {
    if (json.contains(key)) {
      input.scoring.*field = static_cast<int>(whole_number(json[key], INT32_MAX, key));
    }
  }
}

}  // namespace lockstep::adapters
