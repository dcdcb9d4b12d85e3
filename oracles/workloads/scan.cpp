#include "oracles/workloads/scan.hpp"

#include <set>

#include <lockstep/input_file.hpp>
#include <lockstep/scan_reference.hpp>

#include "oracles/workloads/json_text.hpp"

namespace lockstep::adapters {
namespace {

using scan::Span;

std::set<std::size_t> sampled_slices(const ScanInput& input) {
  Random random(6);
  const std::size_t count = input.text.size() / scan_slice_bytes;
  std::set<std::size_t> slices{0, count - 1};
  for (int draw = 0; draw < 30; ++draw) {
    slices.insert(random.below(count));
  }
  return slices;
}

// Whether the stages hold what starts at an offset.
auto kept_by(const ScanInput& input) {
  return [&input, slices = input.is_sampled ? sampled_slices(input)
                                            : std::set<std::size_t>()](std::uint64_t offset) {
    const std::uint64_t quarter = offset % scan_slice_bytes / (scan_slice_bytes / 4);
    return !input.is_sampled ||
           ((quarter == 1 || quarter == 2) && slices.contains(offset / scan_slice_bytes));
  };
}

}  // namespace

void to_json(Json& json, const ScanInput& input) {
  json = {{"pattern", input.pattern},
          {"input", (input.text.size() <= scan_slice_bytes ? as_readable : as_hex)(input.text)}};
}

void from_json(const Json& json, ScanInput& input) {
  input = {json.at("pattern"), text_from(json.at("input"))};
}

Output& add_stages(Output& output, const ScanInput& input, const scan::TokenList& tokens) {
  const auto is_kept = kept_by(input);
  scan::TokenList kept;
  for (std::size_t token = 0; token < tokens.kinds.size(); ++token) {
    if (is_kept(tokens.starts[token])) {
      kept.starts.push_back(tokens.starts[token]);
      kept.kinds.push_back(tokens.kinds[token]);
    }
  }
  return output.add("token_starts", kept.starts).add("token_kinds", kept.kinds);
}

Output& add_stages(Output& output, const ScanInput& input, std::vector<Span> spans) {
  std::erase_if(spans, [is_kept = kept_by(input)](Span span) { return !is_kept(span.start); });
  return output.add("starts", spans, &Span::start).add("ends", spans, &Span::end);
}

ScanInput ScanAdapter::generate(Choices& choices) {
  std::string pattern = draw_scan_pattern(choices);
  return {std::move(pattern), draw_scan_text(choices)};
}

ScanInput ScanAdapter::from_file(const std::filesystem::path& path) {
  const std::vector<std::uint8_t> bytes = read_file(path);
  return {R"(\W:x \P =case x | ^ [\T \I \U \L \Q] | \N{>+1} \W*? \P)",
          {bytes.begin(), bytes.end()}};
}

std::uint64_t ScanAdapter::emulator_cost(const Input& input) {
  const auto has = [&](const char* word) { return input.pattern.find(word) != std::string::npos; };
  const std::uint64_t per_byte = 12 + (has("\\F") ? 100 : 0) + (has("period") ? 200 : 0);
  return 16384 + per_byte * input.text.size();
}

Output ScanAdapter::reference(const Input& input) {
  const scan::syntax::Pattern pattern = scan::syntax::parse(input.pattern);
  scan::TokenList tokens;
  std::vector<Span> spans;
  for (const std::size_t slice :
       input.is_sampled ? sampled_slices(input) : std::set<std::size_t>{0}) {
    const std::size_t origin = slice * scan_slice_bytes;
    const scan::ByteView text =
        input.is_sampled ? input.bytes().subspan(origin, scan_slice_bytes) : input.bytes();
    const scan::TokenList own = scan::reference::lex(text);
    for (std::size_t token = 0; token < own.kinds.size(); ++token) {
      tokens.starts.push_back(origin + own.starts[token]);
      tokens.kinds.push_back(own.kinds[token]);
    }
    for (const Span span : scan::reference::find(pattern, text, own)) {
      spans.push_back({origin + span.start, origin + span.end});
    }
  }
  Output output;
  add_stages(output, input, tokens);
  add_stages(output, input, std::move(spans));
  return output;
}

}  // namespace lockstep::adapters
