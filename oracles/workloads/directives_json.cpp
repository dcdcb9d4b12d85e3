// {"files": [TEXT], "macros": [[TEXT, TEXT or null]], "closed": false, "skew": 0,
//  "tokens": [[type, start, length]], "directive_type": 1}, of which only "files" is needed.
// A TEXT is a string, or {"hex": bytes}.
#include <lockstep/directives.hpp>

#include "oracles/workloads/directives.hpp"
#include "oracles/workloads/json_text.hpp"

namespace lockstep::adapters {
namespace {

constexpr std::size_t max_skew = 4096;
// More than this is quicker to digest as bytes.
constexpr std::size_t max_readable_bytes = std::size_t{64} << 10;

std::uint32_t word_from(const Json& json, std::string_view what) {
  return static_cast<std::uint32_t>(whole_number(json, UINT32_MAX, what));
}

}  // namespace

void to_json(Json& json, const DirectivesInput& input) {
  json = {{"files", Json::array()},  {"macros", Json::array()},
          {"tokens", Json::array()}, {"closed", input.mode == directives::Mode::closed},
          {"skew", input.skew},      {"directive_type", input.directive_type}};
  const auto as_json = input.bytes.size() > max_readable_bytes ? as_hex : as_readable;
  for (std::size_t index = 0; index < input.count(); ++index) {
    json["files"].push_back(as_json(input.file(index)));
  }
  for (const directives::Macro& macro : input.macros) {
    json["macros"].push_back(
        Json::array({as_readable(macro.name), macro.body ? as_readable(*macro.body) : Json()}));
  }
  for (std::size_t row = 0; row < input.types.size(); ++row) {
    json["tokens"].push_back({input.types[row], input.starts[row], input.lengths[row]});
  }
}

void from_json(const Json& json, DirectivesInput& input) {
  input = {};
  for (const Json& file : json.at("files")) {
    input.add_file(text_from(file));
  }
  for (const Json& macro : json.value("macros", Json::array())) {
    const Json& body = macro.at(1);
    input.macros.push_back(
        {text_from(macro.at(0)), body.is_null() ? std::nullopt : std::optional(text_from(body))});
  }
  const directives::MacroTable refuses_bad_names(input.macros);
  input.mode = json.value("closed", false) ? directives::Mode::closed : directives::Mode::open;
  input.skew = whole_number(json.value("skew", Json(0U)), max_skew, "skew");
  for (const Json& row : json.value("tokens", Json::array())) {
    const std::uint32_t type = word_from(row.at(0), "a token's type");
    const std::uint32_t start = word_from(row.at(1), "a token's start");
    input.add_token(type, start, word_from(row.at(2), "a token's length"));
  }
  input.directive_type = word_from(json.value("directive_type", Json(1U)), "directive_type");
}

}  // namespace lockstep::adapters
