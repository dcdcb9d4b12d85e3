#include <fmt/core.h>

#include <future>

#include <lockstep/trace.hpp>
#include <lockstep/trace_reference.hpp>

#include "gpu/runtime/in_parts.hpp"
#include "gpu/runtime/offsets.hpp"
#include "gpu/runtime/transfers.hpp"
#include "workloads/trace/chain.hpp"
#include "workloads/trace/device_engine.hpp"
#include "workloads/trace/host_engine.hpp"
#include "workloads/trace/intake.hpp"
#include "workloads/trace/peer_forms.hpp"

namespace lockstep::trace {
namespace {

constexpr std::uint64_t cell_cost_events = 4;
constexpr std::uint64_t reference_bytes_a_cell = 1200;

std::string in_catalog(std::size_t catalog, std::size_t count, std::string_view fault) {
  return count == 1 ? std::string(fault) : fmt::format("catalog {}: {}", catalog, fault);
}

void check_faults(const Batch& batch) {
  for (std::size_t catalog = 0; catalog < batch.faults.size(); ++catalog) {
    const std::uint64_t fault = batch.faults[catalog];
    const auto named = [&](std::string_view what) {
      return in_catalog(catalog, batch.faults.size(), what);
    };
    if (fault != no_fault && batch.offsets.empty()) {
      throw InputError(
          named(fmt::format("window {} has more errors or latency than its events could", fault)));
    }
    if (fault != no_fault) {
      throw StrayEvent(named(fmt::format("event {} lies outside the grid", fault)), fault);
    }
  }
}

Result by_reference(const Plan& plan, const Intake& intake, const Batch& batch,
                    std::size_t catalog) {
  if (batch.offsets.empty()) {
    return reference::analyse(plan.contract(), batch.part(plan, catalog, 1).windows,
                              plan.options.form);
  }
  if (intake.is_full()) {
    return reference::analyse(plan.contract(), intake.full_events_of(catalog), plan.options.form);
  }
  std::vector<FullEvent> events;
  for (const Event& event : batch.events_of(catalog)) {
    events.push_back({.ts_ns = event.ts_ns,
                      .entity = event.entity(),
                      .latency_us = event.latency_us,
                      .error = event.is_error()});
  }
  Result result = reference::analyse(plan.contract(), events, plan.options.form);
  if (!plan.has_chain) {
    result.links.reset();
    result.digests[Stage::input] = result.digests[Stage::window] = std::nullopt;
  }
  return result;
}

void run_reference(const Plan& plan, const Intake& intake, const Batch& batch) {
  for (std::size_t catalog = 0; catalog < batch.results.size(); ++catalog) {
    try {
      batch.results[catalog] = by_reference(plan, intake, batch, catalog);
    } catch (const InputError& error) {
      throw InputError(in_catalog(catalog, batch.results.size(), error.what()));
    }
  }
}

void add_peer_digests(Context& context, const Plan& plan, const Intake& intake,
                      std::span<Result> results) {
  const HostPhase phase(context.phase_log(), "serial digests");
  context.parallel_for(results.size(), [&](std::size_t catalog) {
    Result& result = results[catalog];
    for (const Stage stage : cell_stages) {
      if (plan.options.form == Form::text && (plan.has_chain || stage != Stage::window)) {
        result.digests[stage] = digest_of_text(plan.contract(), stage, result.records[stage]);
      }
    }
    if (plan.has_chain) {
      result.digests[Stage::input] =
          digest_of_full_events(intake.full_events_of(catalog), plan.options.form);
    }
  });
}

void add_links(Context& context, const Plan& plan, std::span<Result> results) {
  const HostPhase phase(context.phase_log(), "chain");
  const Preamble preamble = preamble_of(plan.contract());
  const Hashes hashes(context.settings().vectors);
  in_parts(context, results.size(), 2 * Hashes::group, [&](std::size_t first, std::size_t end) {
    link(hashes, preamble, results.subspan(first, end - first));
  });
}

void drop_unwanted(const Plan& plan, Result& result) {
  for (const Stage stage : cell_stages) {
    if (!plan.keeps(stage)) {
      result.records[stage] = std::vector<std::uint8_t>();
    }
  }
  if (plan.options.keep != Keep::every_stage) {
    result.columns.clear();
  }
}

Work work_of(const Plan& plan, const Batch& batch) {
  const std::uint64_t catalogs = batch.results.size();
  const std::uint64_t events =
      batch.offsets.empty() ? 0 : batch.offsets.back() - batch.offsets.front();
  return {{"trace", name(plan.contract().profile), name(plan.contract().digest),
           catalogs > 1 ? "batch" : "", plan.returns(Stage::detector) ? "records" : ""},
          static_cast<double>(events + cell_cost_events * catalogs * plan.terms.grid_cells()),
          5e7,
          catalogs > 1 ? catalogs : std::max<std::uint64_t>(events, 1)};
}

Items catalogs_of(Part part, const Plan& plan, const Batch& batch) {
  return batch.offsets.empty()
             ? Items{part.begin(batch.results.size()), part.of(batch.results).size()}
             : items_of(part, batch.offsets, cell_cost_events * plan.terms.grid_cells());
}

}  // namespace

struct Pipeline::State {
  void run_on(Context& side, Backend backend, const Plan& plan, const Batch& batch,
              std::size_t part = 0) {
    if (batch.results.empty()) {
      return;
    }
    if (!runs_kernels(backend)) {
      hosts.at(part).run(side, plan, batch);
      return;
    }
    if (!device) {
      device = std::make_unique<on_device::Engine>(side.device());
    }
    device->run(side, plan, batch);
  }

  // The host hashes the input and adds up its share of the events, and the other side goes on from
  // there.
  void place_lone(const Work& work, const Plan& plan, const Batch& batch) {
    const std::span<const Event> events =
        batch.offsets.empty() ? std::span<const Event>() : batch.events_of(0);
    std::vector<Window> sums;
    on_host::Strays strays;
    std::promise<void> added;
    const std::shared_future<void> is_added = added.get_future();
    std::optional<Digest> input;
    const auto begin = [&](Context& side, Part part) {
      try {
        const HostPhase phase(side.phase_log(), "window");
        sums.resize(plan.terms.grid_cells());
        strays = on_host::add_events(side, plan.terms, part.of(events),
                                     {sums.data(), plan.contract().windows});
        added.set_value();
      } catch (...) {
        added.set_exception(std::current_exception());
      }
      if (batch.hashes_input) {
        input =
            on_host::digest_of(side, plan.contract().digest, Stage::input, std::as_bytes(events));
      }
    };
    const auto go_on = [&](Context& side, Backend backend, Part part) {
      std::optional<gpu::Scratch> scratch;
      Batch rest = batch;
      rest.events = part.of(events);
      if (runs_kernels(backend) && !on_device::goes_up_in_pieces(side, rest.events)) {
        rest.events = gpu::make_resident(side, scratch.emplace(side.workspace()), rest.events);
      }
      const std::array<std::uint64_t, 2> offsets{0, rest.events.size()};
      is_added.get();
      rest.offsets = offsets;
      rest.windows = sums;
      rest.hashes_input = false;
      run_on(side, backend, plan, rest);
      batch.results.front().dropped_events += strays.count;
      std::uint64_t& fault = batch.faults.front();
      fault = std::min(plan.contract().drop_outside ? no_fault : strays.first,
                       fault == no_fault ? fault : fault + part.begin(events.size()));
    };
    context->place(work, {[&](Context& side, Backend backend, Part part) {
                     if (part.is_whole()) {
                       run_on(side, backend, plan, batch);
                     } else if (part.index() == 0) {
                       begin(side, part);
                     } else {
                       go_on(side, backend, part);
                     }
                   }});
    if (input) {
      batch.results.front().digests[Stage::input] = input;
    }
  }

  void run(Backend backend, const Plan& plan, const Batch& batch) {
    const auto work = context->work_to_place([&] { return work_of(plan, batch); });
    if (!work) {
      run_on(*context, backend, plan, batch);
    } else if (batch.results.size() == 1) {
      place_lone(*work, plan, batch);
    } else {
      context->place(*work, {[&](Context& side, Backend on, Part part) {
        const auto [first, count] = catalogs_of(part, plan, batch);
        run_on(side, on, plan, batch.part(plan, first, count), part.index());
      }});
    }
  }

  Context* context;
  Contract contract;
  Options options;
  KeptArray<Event> packed{};
  std::array<on_host::Engine, 2> hosts{};  // by part
  std::unique_ptr<on_device::Engine> device{};
};

Pipeline::Pipeline(Context& context, const Contract& contract, const Options& options)
    : state_(new State{&context, contract, options}) {
  check_contract(contract, options.form);
}

Pipeline::Pipeline(Pipeline&&) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&&) noexcept = default;
Pipeline::~Pipeline() = default;

std::uint64_t Pipeline::replays() const { return state_->device ? state_->device->replays() : 0; }

std::vector<Result> Pipeline::run(const Catalogs& catalogs) {
  Context& context = *state_->context;
  const Intake intake(context, state_->contract, catalogs, state_->packed);
  const Plan plan(intake.contract, state_->options,
                  intake.is_full() || (!intake.offsets.empty() && !intake.contract.is_dsfb()));
  const bool is_reference = intake.backend == Backend::reference;
  plan.check_memory(intake.count,
                    is_reference ? reference_bytes_a_cell : Cells::bytes_each(plan.terms));

  std::vector<Result> results(intake.count, {plan.contract(), plan.options.form});
  std::vector<std::uint64_t> faults(intake.count, no_fault);
  const Batch batch{intake.events, intake.offsets, intake.windows, plan.has_chain && !plan.is_dsfb,
                    results,       faults};
  if (is_reference) {
    run_reference(plan, intake, batch);
  } else {
    state_->run(intake.backend, plan, batch);
    check_faults(batch);
    if (plan.is_dsfb && (plan.has_chain || plan.options.form == Form::text)) {
      add_peer_digests(context, plan, intake, results);
    }
    if (plan.has_chain) {
      add_links(context, plan, results);
    }
  }
  if (is_reference || plan.options.form == Form::text) {
    for (Result& result : results) {
      drop_unwanted(plan, result);
    }
  }
  return results;
}

}  // namespace lockstep::trace
