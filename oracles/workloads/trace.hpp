#pragma once

#include <lockstep/trace.hpp>
#include <lockstep/workload.hpp>

namespace lockstep::adapters {

using TraceCatalog = std::vector<trace::FullEvent>;

struct TraceInput {
  trace::Contract contract;
  std::vector<TraceCatalog> catalogs;
  trace::Form form = trace::Form::binary;
  bool has_cell_stages = true;  // a benchmark's digests stand for them
};

void to_json(Json& json, const TraceInput& input);
void from_json(const Json& json, TraceInput& input);

struct TraceAdapter {
  using Input = TraceInput;
  static constexpr const char* name = "trace";
  static constexpr const char* unit = "events";

  static Input generate(Choices& choices);
  static Input from_file(const std::filesystem::path& path);
  static std::uint64_t work(const Input& input);
  static std::uint64_t emulator_cost(const Input& input);
  static Output reference(const Input& input);
  static std::vector<Route<Input>> routes();
  static std::vector<Shape<Input>> shapes();
  static Demand demand(const Input& input);
  static std::vector<Ladder<Input>> ladders();
};

// DSFB-GPU's fixture at any size, as catalog `number` of a batch.
TraceCatalog even_fixture(std::uint32_t entities, std::uint32_t windows, std::uint64_t events,
                          std::uint64_t number = 0);
// "small", "mid", "large" or "rough", on its grid.
TraceInput trace_fixture(std::string_view name, trace::Contract contract);

// At most how many cells all its grids have.
double cell_count(const TraceInput& input);

// Which stages a route has.
struct TraceStages {
  enum class Given : std::uint8_t { windows, events, full_events };

  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] Output of(
      const std::vector<trace::Result>& results,
      const std::function<trace::Digest(const trace::Result&)>& run_record) const;

  Given given;
  trace::Keep keep;
};

}  // namespace lockstep::adapters
