// From trace events to anomaly episodes, with a digest of every stage. See docs/trace.md.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <lockstep/context.hpp>
#include <lockstep/trace_types.hpp>

namespace lockstep::trace {

// One catalog, or a batch. Full events and offsets must be where the host can read them.
struct Catalogs {
  // Windows are whole grids, one after another, each entity by entity.
  std::variant<std::span<const Event>, std::span<const FullEvent>, std::span<const Window>> records;
  // Of a batch of events: catalog i is [offsets[i], offsets[i + 1]).
  std::optional<std::span<const std::uint64_t>> offsets{};
};

enum class Keep : std::uint8_t { candidates, detector, every_stage };

// None but `form` changes a byte.
struct Options {
  Keep keep = Keep::candidates;  // what Result::records holds
  Form form = Form::binary;      // text needs dsfb-0.1, D16 and serial digests
  bool fuses_stages = true;      // on a device; separate ones can be timed apart
  bool replays_graph = false;    // a CUDA graph, once a call repeats with the same arrays
};

// An event lies outside the grid.
class StrayEvent : public InputError {
 public:
  StrayEvent(const std::string& message, std::uint64_t place) : InputError(message), index(place) {}

  std::uint64_t index;  // in its catalog
};

// Keeps its memory and graphs between calls. The context must outlive it.
class Pipeline {
 public:
  // Throws InputError for a field that is out of range.
  Pipeline(Context& context, const Contract& contract, const Options& options = {});
  Pipeline(Pipeline&&) noexcept;
  Pipeline& operator=(Pipeline&&) noexcept;
  ~Pipeline();

  // A result for each catalog. Throws InputError for an event outside the grid, unless the contract
  // drops those, and for a grid that does not fit in memory.
  std::vector<Result> run(const Catalogs& catalogs);
  // How many calls have replayed a graph.
  [[nodiscard]] std::uint64_t replays() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The digest of DSFB-GPU's run record, as its CPU or its CUDA back end writes it. The result must
// be of dsfb-0.1, and have links.
enum class RecordedBy : std::uint8_t { cpu, cuda };
Digest run_record_digest(const Result& result, RecordedBy backend);

std::string hex(const Digest& digest);

}  // namespace lockstep::trace
