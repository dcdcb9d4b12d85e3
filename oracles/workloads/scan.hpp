#pragma once

#include <lockstep/scan_types.hpp>
#include <lockstep/workload.hpp>

namespace lockstep::adapters {

struct ScanInput {
  [[nodiscard]] scan::ByteView bytes() const {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
  }

  std::string pattern;
  std::string text;
  // The stages hold only what lies in the middle of a few seeded slices. It is for benchmarks,
  // whose tokens and matches do not depend on anything far away.
  bool is_sampled = false;
  // For peers: a regular expression that has the same matches in this text.
  std::string equivalent_regex{};
};

void to_json(Json& json, const ScanInput& input);
void from_json(const Json& json, ScanInput& input);

struct ScanAdapter {
  using Input = ScanInput;
  static constexpr const char* name = "scan";
  static constexpr const char* unit = "bytes";

  static Input generate(Choices& choices);
  static Input from_file(const std::filesystem::path& path);
  static std::uint64_t work(const Input& input) { return input.text.size(); }
  static std::uint64_t emulator_cost(const Input& input);
  static Output reference(const Input& input);
  static std::vector<Route<Input>> routes();
  static std::vector<Shape<Input>> shapes();
  static Demand demand(const Input& input) { return {static_cast<double>(input.text.size())}; }
  static std::vector<Ladder<Input>> ladders();
};

inline constexpr std::size_t scan_slice_bytes = std::size_t{64} << 10;

// Texts that are dense with what the token rules tell apart, and patterns for them.
std::string draw_scan_text(Choices& choices);
std::string draw_scan_pattern(Choices& choices);

Output& add_stages(Output& output, const ScanInput& input, const scan::TokenList& tokens);
Output& add_stages(Output& output, const ScanInput& input, std::vector<scan::Span> spans);

}  // namespace lockstep::adapters
