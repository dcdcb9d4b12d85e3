#pragma once

#include <lockstep/directives_types.hpp>
#include <lockstep/workload.hpp>

namespace lockstep::adapters {

struct DirectivesInput {
  void add_file(std::string_view text) {
    bytes.insert(bytes.end(), text.begin(), text.end());
    offsets.push_back(bytes.size());
  }
  void add_token(std::uint32_t type, std::uint64_t start, std::uint64_t length) {
    types.push_back(type);
    starts.push_back(static_cast<std::uint32_t>(start));
    lengths.push_back(static_cast<std::uint32_t>(length));
  }

  [[nodiscard]] std::size_t count() const { return offsets.size() - 1; }
  [[nodiscard]] std::string_view text() const {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }
  [[nodiscard]] std::string_view file(std::size_t index) const {
    return text().substr(offsets[index], offsets[index + 1] - offsets[index]);
  }
  [[nodiscard]] Files files() const { return {bytes, offsets}; }
  [[nodiscard]] directives::TokenTable tokens() const {
    return {bytes, types, starts, lengths, directive_type};
  }

  std::vector<std::uint8_t> bytes;
  std::vector<std::uint64_t> offsets{0};
  std::size_t skew = 0;  // how far from aligned the bytes are placed
  std::vector<directives::Macro> macros;
  directives::Mode mode = directives::Mode::open;
  // A token table whose source is all the bytes.
  std::vector<std::uint32_t> types, starts, lengths;
  std::uint32_t directive_type = 1;
};

void to_json(Json& json, const DirectivesInput& input);
void from_json(const Json& json, DirectivesInput& input);

struct DirectivesAdapter {
  using Input = DirectivesInput;
  static constexpr const char* name = "directives";
  static constexpr const char* unit = "bytes";

  static Input generate(Choices& choices);
  static Input from_file(const std::filesystem::path& path);
  static std::uint64_t work(const Input& input) { return input.bytes.size(); }
  static std::uint64_t emulator_cost(const Input& input);
  static Output reference(const Input& input);
  static std::vector<Route<Input>> routes();
  static std::vector<Shape<Input>> shapes();
  static Demand demand(const Input& input);
  static std::vector<Ladder<Input>> ladders();
};

// A token for each of the first lines, with the directive type if the line holds a # or a %.
void add_line_tokens(DirectivesInput& input, std::size_t most);

Output& add_stages(Output& output, const directives::Found& found);

}  // namespace lockstep::adapters
