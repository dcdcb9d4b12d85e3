#include <cstring>

#include <lockstep/placed.hpp>
#include <lockstep/trace_reference.hpp>

#include "oracles/workloads/trace.hpp"

namespace lockstep::adapters {
namespace {

using gpu::Memory;
using trace::Keep;
using Given = TraceStages::Given;

struct Way {
  Given given = Given::events;
  Memory memory = Memory::pageable;
  trace::Options options{};
  bool is_one_shot = false;
  bool has_callers_stream = false;
};

// A trial's arguments, in the form and the memory that its way asks for.
class Arguments {
 public:
  Arguments(Context& context, const TraceInput& input, const Way& way) : contract(input.contract) {
    std::vector<trace::FullEvent> full;
    for (const TraceCatalog& catalog : input.catalogs) {
      full.insert(full.end(), catalog.begin(), catalog.end());
      offsets_.push_back(full.size());
    }
    if (way.given == Given::full_events) {
      catalogs.records = full_.emplace(context, way.memory, full).span();
    } else if (way.given == Given::events) {
      std::vector<trace::Event> packed(full.size());
      std::ranges::transform(full, packed.begin(), &trace::FullEvent::packed);
      catalogs.records = events_.emplace(context, way.memory, packed, packed.size() % 3).span();
    } else {
      catalogs.records = windows_.emplace(context, way.memory, windows_of(input)).span();
    }
    if (way.given != Given::windows && input.catalogs.size() != 1) {
      catalogs.offsets = offsets_;
    }
  }

  trace::Contract contract;
  trace::Catalogs catalogs;

 private:
  // The reference stands in for a caller that keeps its own sums.
  std::vector<trace::Window> windows_of(const TraceInput& input) {
    const Output output = TraceAdapter::reference(input);
    const auto value = [&]<class T>(const char* stage, std::size_t index, T& to) {
      std::memcpy(&to, &output.find(stage)->bytes.at(index * sizeof to), sizeof to);
    };
    std::vector<trace::Window> windows(output.find("count")->size());
    for (std::size_t cell = 0; cell < windows.size(); ++cell) {
      value("count", cell, windows[cell].count);
      value("errors", cell, windows[cell].errors);
      value("sum", cell, windows[cell].sum_us);
    }
    if (!windows.empty()) {
      value("grid", 0, contract.entities);
      value("grid", 1, contract.windows);
      value("grid", 2, contract.origin_ns);
    }
    return windows;
  }

  std::vector<std::uint64_t> offsets_{0};
  std::optional<Placed<trace::FullEvent>> full_;
  std::optional<Placed<trace::Event>> events_;
  std::optional<Placed<trace::Window>> windows_;
};

class Run {
 public:
  Run(Context& context, const TraceInput& input, Way way)
      : way_(way), arguments_(context, input, way), context_(&context) {
    way_.options.form = input.form;
    if (way.has_callers_stream) {
      Settings settings = context.settings();
      settings.stream = context.stream().handle();
      settings.guard = nullptr;  // it serves one context
      context_ = &own_context_.emplace(settings);
    }
  }

  void operator()() {
    if (way_.is_one_shot || !pipeline_) {
      pipeline_.emplace(*context_, arguments_.contract, way_.options);
      // A graph is made when a call repeats.
      if (way_.options.replays_graph) {
        pipeline_->run(arguments_.catalogs);
      }
    }
    results_ = pipeline_->run(arguments_.catalogs);
  }

  [[nodiscard]] Output output() const {
    return TraceStages{way_.given, way_.options.keep}.of(results_, [](const trace::Result& result) {
      return run_record_digest(result, trace::RecordedBy::cuda);
    });
  }

 private:
  Way way_;
  Arguments arguments_;
  Context* context_;
  std::optional<Context> own_context_;
  std::optional<trace::Pipeline> pipeline_;
  std::vector<trace::Result> results_;
};

}  // namespace

std::vector<Route<TraceInput>> TraceAdapter::routes() {
  std::vector<Route<Input>> all;
  const auto add = [&](const char* route, Side side, const Way& way,
                       const Settings& settings = {}) {
    const auto prepare = [way](Context& context, const Input& input) {
      const auto run = std::make_shared<Run>(context, input, way);
      return Trial{[run] { (*run)(); }, [run] { return run->output(); }};
    };
    all.push_back(
        {route, side, prepare, TraceStages{way.given, way.options.keep}.names(), settings});
  };
  const trace::Options every_stage{.keep = Keep::every_stage};
  for (const Side side : {Side::host, Side::device}) {
    const Memory near = side == Side::host ? Memory::pageable : Memory::device;
    add("every-stage", side,
        {.given = Given::full_events, .options = every_stage, .is_one_shot = true});
    add("events", side, {});
    add("full", side, {.given = Given::full_events});
    add("windows", side, {Given::windows, near, {.keep = Keep::detector}});
  }
  add("one-core", Side::host, {}, {.threads = 1});
  add("small-tasks", Side::host, {.options = every_stage}, {.chunk_bytes = 48});

  add("resident", Side::device, {.memory = Memory::device});
  add("pinned", Side::device, {.memory = Memory::pinned});
  add("callers-stream", Side::device, {.memory = Memory::managed, .has_callers_stream = true});
  add("graph", Side::device, {.memory = Memory::device, .options = {.replays_graph = true}});
  add("separate", Side::device, {.memory = Memory::device, .options = {.fuses_stages = false}});
  add("small-pieces", Side::device, {}, {.chunk_bytes = 4096});

  add("shared", Side::both, {});
  add("shared-every-stage", Side::both, {.given = Given::full_events, .options = every_stage});
  return all;
}

}  // namespace lockstep::adapters
