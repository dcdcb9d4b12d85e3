#pragma once

#include <lockstep/encoding_types.hpp>
#include <lockstep/workload.hpp>

namespace lockstep::adapters {

struct EncodingInput {
  void add_file(encoding::ByteView file) {
    bytes.insert(bytes.end(), file.begin(), file.end());
    offsets.push_back(bytes.size());
  }
  [[nodiscard]] std::size_t count() const { return offsets.size() - 1; }

  std::vector<std::uint8_t> bytes;
  std::vector<std::uint64_t> offsets{0};
  std::size_t skew = 0;                         // how far from aligned the bytes are placed
  std::vector<encoding::Histogram> histograms;  // a caller's own, for the stage `given_class`
};

void to_json(Json& json, const EncodingInput& input);
void from_json(const Json& json, EncodingInput& input);

struct EncodingAdapter {
  using Input = EncodingInput;
  static constexpr const char* name = "encoding";
  static constexpr const char* unit = "bytes";

  static Input generate(Choices& choices);
  static Input from_file(const std::filesystem::path& path);
  static std::uint64_t work(const Input& input);
  static Output reference(const Input& input);
  static std::vector<Route<Input>> routes();
  static std::vector<Shape<Input>> shapes();
  static Demand demand(const Input& input) { return {static_cast<double>(input.bytes.size())}; }
  static std::vector<Ladder<Input>> ladders();
};

// The stages that one call of the library gives.
Output& add_stages(Output& output, const std::vector<encoding::Histogram>& histograms);
Output& add_stages(Output& output, const std::vector<encoding::Report>& reports);
Output& add_stages(Output& output, const std::vector<encoding::Encoding>& given_classes);

}  // namespace lockstep::adapters
