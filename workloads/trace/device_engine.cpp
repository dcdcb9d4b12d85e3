#include "workloads/trace/device_engine.hpp"

#include <fmt/core.h>

#include "gpu/runtime/transfers.hpp"
#include "workloads/trace/episodes.hpp"
#include "workloads/trace/hasher.hpp"

namespace lockstep::trace::on_device {
namespace {

// One of a card's threads hashes at a fortieth of a core's speed. It takes a long serial hash, or
// a root, only where there are this many to do at once.
constexpr std::uint64_t many_catalogs = 64;
constexpr std::uint64_t most_root_leaves = 64;

constexpr std::array hashed_stages{Stage::input, Stage::window,   Stage::residual,
                                   Stage::sign,  Stage::detector, Stage::consensus};

}  // namespace

class Call {
 public:
  Call(Engine& engine, Context& context, const Plan& plan, const Batch& batch)
      : engine_(&engine),
        context_(&context),
        stream_(&context.stream()),
        plan_(&plan),
        batch_(batch),
        scratch_(context.workspace()) {
    job_.terms = plan.terms;
    job_.catalogs = batch.results.size();
    job_.is_fused = plan.options.fuses_stages;
    lay_out_input();
    lay_out_stages();
    check_memory();
    allocate();
    upload();
  }

  void run() {
    gpu::Device& device = context_->device();
    const bool is_replayed = launch(engine_->finding_, [&] {
      clear();
      {
        const gpu::Phase phase(*stream_, "window");
        gpu::kernels<WindowKernels>(device).add_events(*stream_, job_);
      }
      gpu::kernels<CellKernels>(device).find_consensus(*stream_, job_);
      gpu::kernels<CandidateKernels>(device).find_candidates(*stream_, engine_->workspace_, job_);
    });
    engine_->replays_ += is_replayed ? 1 : 0;
    stream_->record(engine_->found_);
    launch(engine_->hashing_, [&] { gpu::kernels<DigestKernels>(device).digest(*stream_, job_); });
    const auto digests = start_download<Digest>(
        *stream_, engine_->digests_,
        has_roots_ ? std::span(job_.roots, Job::stage_count * job_.catalogs)
                   : std::span(job_.leaves, job_.stages[Stage::candidate].first_leaf));
    take_candidates();
    take_records();
    stream_->wait();
    take_digests(digests);
  }

 private:
  [[nodiscard]] bool has_events() const { return !batch_.offsets.empty(); }
  [[nodiscard]] bool wants_digest(Stage stage) const {
    return stage == Stage::input ? batch_.hashes_input : plan_->hashes(stage);
  }

  void lay_out_input() {
    for (const std::uint64_t offset : batch_.offsets) {
      const std::uint64_t event = offset - batch_.offsets.front();
      const std::uint64_t size = starts_.empty() ? 0 : event - starts_.back().event;
      job_.input_leaves += divide_up<std::uint64_t>(size, leaf_events);
      starts_.push_back({event, job_.input_leaves});
      largest_input_ = std::max(largest_input_, size * sizeof(Event));
    }
  }

  void lay_out_stages() {
    const bool is_serial = plan_->contract().digest == DigestMode::serial;
    std::uint64_t leaves = 0;
    std::uint64_t most_leaves = 0;
    for (const Stage stage : hashed_stages) {
      StageBytes& own = job_.stages[stage];
      own.size = stage == Stage::input ? largest_input_ : plan_->stage_bytes(stage);
      own.stride = divide_up<std::uint64_t>(own.size, 16) * 16;
      own.mode = plan_->mode_of(stage);
      own.first_leaf = leaves;
      const bool has_leaves = wants_digest(stage) && own.mode != DigestMode::serial;
      const auto each = divide_up<std::uint64_t>(own.size, leaf_bytes);
      const std::uint64_t all = stage == Stage::input ? job_.input_leaves : each * job_.catalogs;
      leaves += has_leaves ? all : 0;
      most_leaves = std::max(most_leaves, wants_digest(stage) ? each : 0);
    }
    job_.stages[Stage::candidate].first_leaf = leaves;
    // A small chunk size lets small checks reach this.
    const bool is_many = job_.catalogs >= context_->chunk_bytes_or(many_catalogs);
    has_roots_ =
        is_serial ? is_many || most_leaves <= 1 : is_many && most_leaves <= most_root_leaves;
    for (const Stage stage : hashed_stages) {
      StageBytes& own = job_.stages[stage];
      own.is_hashed = wants_digest(stage) && (has_roots_ || own.mode != DigestMode::serial);
    }
  }

  [[nodiscard]] bool is_written(Stage stage) const {
    return plan_->hashes(stage) || plan_->returns(stage);
  }

  [[nodiscard]] std::uint64_t most_runs() const {
    const Contract& contract = plan_->contract();
    return (contract.windows + 1) / (std::uint64_t{contract.min_length} + 1);
  }

  void check_memory() const {
    std::uint64_t cell_bytes = Cells::bytes_each(job_.terms) + sizeof(Candidate);
    for (const Stage stage : cell_stages) {
      cell_bytes += is_written(stage) ? record_bytes(plan_->contract(), stage) : 0;
    }
    const double bytes = static_cast<double>(cell_bytes * job_.catalogs) *
                         static_cast<double>(job_.terms.grid_cells());
    if (const auto memory = static_cast<double>(context_->device().info().memory_bytes);
        bytes > memory) {
      throw gpu::OutOfMemory(fmt::format("the grids need {:.1f} GB, and the device has {:.1f}",
                                         bytes / 1e9, memory / 1e9));
    }
  }

  template <class T>
  T* take(std::uint64_t count) {
    T* const array = scratch_.take<T>(count).data();
    key_.insert(key_.end(), {reinterpret_cast<std::uintptr_t>(array), count});
    return array;
  }

  void allocate() {
    const HostPhase phase(context_->phase_log(), "allocate");
    const Contract& contract = plan_->contract();
    job_.cells.allocate(job_.terms, job_.catalogs,
                        [&]<class T>(T /*type*/, std::uint64_t count) { return take<T>(count); });
    job_.sums = take<Window>(has_events() ? job_.cells.count : 0);
    job_.baselines = take<Baseline>(job_.rows());
    job_.tallies = take<Tally>(job_.catalogs + 1);
    job_.run_starts = take<std::uint64_t>(job_.rows() * most_runs());
    job_.found_before = take<std::uint64_t>(job_.rows() + 1);
    job_.kept_before = take<std::uint64_t>(job_.rows() + 1);
    job_.candidates = take<Candidate>(
        job_.rows() *
        (contract.cap == 0 ? most_runs() : std::min<std::uint64_t>(contract.cap, most_runs())));
    for (const Stage stage : cell_stages) {
      StageBytes& own = job_.stages[stage];
      own.bytes = is_written(stage) ? take<std::uint8_t>(own.stride * job_.catalogs) : nullptr;
    }
    const std::uint64_t leaves = job_.stages[Stage::candidate].first_leaf;
    job_.leaves = take<Digest>(leaves);
    job_.folds = contract.digest == DigestMode::compact ? take<std::uint8_t>(leaves * folded_bytes)
                                                        : nullptr;
    job_.roots = has_roots_ ? take<Digest>(Job::stage_count * job_.catalogs) : nullptr;
  }

  void upload() {
    if (has_events()) {
      const auto events = batch_.events.subspan(batch_.offsets.front(), starts_.back().event);
      job_.events = gpu::make_resident(*context_, scratch_, events).data();
      const std::span starts(take<CatalogStart>(starts_.size()), starts_.size());
      context_->upload(starts_, starts);
      job_.starts = starts.data();
      job_.cells.windows = job_.sums;
      if (!batch_.windows.empty()) {
        context_->upload(batch_.windows, std::span(job_.sums, job_.cells.count));
      }
    } else {
      job_.cells.windows = gpu::make_resident(*context_, scratch_, batch_.windows).data();
    }
    const Contract& contract = plan_->contract();
    key_.insert(key_.end(),
                {reinterpret_cast<std::uintptr_t>(job_.events),
                 reinterpret_cast<std::uintptr_t>(job_.cells.windows), job_.input_leaves,
                 batch_.windows.size(), contract.entities, contract.windows, contract.origin_ns});
    for (const Stage stage : hashed_stages) {
      key_.push_back(job_.stages[stage].is_hashed ? 1 : 0);
    }
  }

  void clear() const {
    const gpu::Phase phase(*stream_, "window");
    stream_->fill_bytes(
        std::span(job_.sums, has_events() && batch_.windows.empty() ? job_.cells.count : 0), 0);
    stream_->fill_bytes(
        std::span(job_.cells.column_hits, job_.catalogs * plan_->contract().windows), 0);
    stream_->fill_bytes(std::span(job_.tallies, job_.catalogs + 1), 0);
  }

  // A graph has no phases.
  template <class Enqueue>
  bool launch(gpu::Graph& graph, const Enqueue& enqueue) {
    if (plan_->options.replays_graph && context_->phase_log() == nullptr) {
      return graph.run(*stream_, key_, enqueue);
    }
    enqueue();
    return false;
  }

  template <class T>
  static std::span<const T> start_download(gpu::Stream& stream, gpu::Buffer<T>& room,
                                           std::span<const T> from) {
    const gpu::Phase phase(stream, "download");
    if (room.size() < from.size()) {
      room = {stream.device(), from.size() + from.size() / 4, gpu::Memory::pinned};
    }
    stream.copy(from, room.span().first(from.size()));
    return room.span().first(from.size());
  }

  void take_candidates() {
    gpu::Stream& side = engine_->side_;
    const auto download = [&]<class T>(gpu::Buffer<T>& room, const T* from, std::size_t count) {
      const std::span<const T> copy = start_download(side, room, {from, count});
      side.wait();
      return copy;
    };
    side.set_phase_log(context_->phase_log());
    side.order_after(engine_->found_);
    const auto tallies = download(engine_->tallies_, job_.tallies, job_.catalogs + 1);
    const auto candidates =
        download(engine_->candidates_, job_.candidates, tallies.back().kept_before);
    const HostPhase phase(context_->phase_log(), "episodes");
    context_->parallel_for(job_.catalogs, [&](std::size_t catalog) {
      const Tally& own = tallies[catalog];
      const Tally& next = tallies[catalog + 1];
      const auto kept = candidates.first(next.kept_before).subspan(own.kept_before);
      Result& result = batch_.results[catalog];
      result.candidates.assign(kept.begin(), kept.end());
      result.cut_candidates = next.found_before - own.found_before - kept.size();
      result.dropped_events = own.outside;
      result.saturated_cells = own.saturated;
      batch_.faults[catalog] =
          has_events() && plan_->contract().drop_outside ? no_fault : ~own.not_first_fault;
      find_episodes(result);
    });
  }

  // Those that the caller wants, and those that the host is to hash.
  void take_records() {
    job_.starts = starts_.data();
    std::vector<std::pair<Stage, Result*>> unhashed;
    for (std::size_t catalog = 0; catalog < job_.catalogs; ++catalog) {
      Result& result = batch_.results[catalog];
      for (const Stage stage : hashed_stages) {
        const bool is_unhashed = wants_digest(stage) && !job_.stages[stage].is_hashed;
        if (is_unhashed || (stage != Stage::input && plan_->returns(stage))) {
          const gpu::Phase phase(*stream_, "download");
          result.records[stage] = gpu::download(*context_, job_.bytes_of(stage, catalog));
        }
        if (is_unhashed) {
          unhashed.emplace_back(stage, &result);
        }
      }
      if (plan_->options.keep == Keep::every_stage) {
        const std::uint64_t windows = plan_->contract().windows;
        const auto hits = gpu::download<unsigned long long>(
            *context_, {job_.cells.column_hits + catalog * windows, windows});
        result.columns.resize(windows);
        std::ranges::transform(hits, result.columns.begin(),
                               [](std::uint64_t sum) { return sum * hit_share; });
      }
    }
    const HostPhase phase(unhashed.empty() ? nullptr : context_->phase_log(), "serial digests");
    context_->parallel_for(unhashed.size(), [&](std::size_t index) {
      const auto [stage, result] = unhashed[index];
      result->digests[stage] = own_hasher().add(result->records[stage]).take();
      if (stage == Stage::input || !plan_->returns(stage)) {
        result->records[stage] = std::vector<std::uint8_t>();
      }
    });
  }

  void take_digests(std::span<const Digest> digests) const {
    const HostPhase phase(context_->phase_log(), "roots");
    const auto take_digest = [&](std::size_t root) {
      const auto stage = static_cast<Stage>(root / job_.catalogs);
      const std::uint64_t catalog = root % job_.catalogs;
      if (const StageBytes& own = job_.stages[stage]; own.is_hashed) {
        batch_.results[catalog].digests[stage] =
            has_roots_ ? digests[root]
                       : root_of(own.mode, stage,
                                 digests.first(job_.first_leaf(stage, catalog + 1))
                                     .subspan(job_.first_leaf(stage, catalog)));
      }
    };
    // Waking other threads takes about as long as this many leaves.
    constexpr std::size_t few_leaves = 4096;
    const std::size_t roots = Job::stage_count * job_.catalogs;
    if (!has_roots_ && digests.size() > few_leaves) {
      context_->parallel_for(roots, take_digest);
      return;
    }
    for (std::size_t root = 0; root < roots; ++root) {
      take_digest(root);
    }
  }

  Engine* engine_;
  Context* context_;
  gpu::Stream* stream_;
  const Plan* plan_;
  Batch batch_;
  gpu::Scratch scratch_;
  Job job_{};
  std::vector<CatalogStart> starts_;
  std::uint64_t largest_input_ = 0;
  bool has_roots_ = false;
  gpu::Graph::Key key_;
};

Bounds bounds_of(Context& context, std::span<const Event> events) {
  gpu::Scratch scratch(context.workspace());
  const auto bounds = scratch.take<Bounds>(1);
  context.stream().fill_bytes(bounds, 0);
  gpu::kernels<WindowKernels>(context.device())
      .find_bounds(context.stream(), events, bounds.data());
  return gpu::download<Bounds>(context, bounds).front();
}

void Engine::run(Context& context, const Plan& plan, const Batch& batch) {
  Call(*this, context, plan, batch).run();
}

}  // namespace lockstep::trace::on_device
