#include "workloads/trace/device_engine.hpp"

#include <fmt/core.h>

#include "gpu/runtime/in_parts.hpp"
#include "gpu/runtime/transfers.hpp"
#include "workloads/trace/episodes.hpp"
#include "workloads/trace/hasher.hpp"

namespace lockstep::trace::on_device {
namespace {

// One of a card's threads hashes at a fortieth of a core's speed. It takes a long serial hash, or
// a root, only where there are this many to do at once.
constexpr std::uint64_t many_catalogs = 64;
constexpr std::uint64_t most_root_leaves = 64;

// Waking other threads takes about as long as hashing this many digests, or making episodes of this
// many candidates.
constexpr std::size_t many_digests = 4096;
constexpr std::size_t many_candidates = 1024;

// However large the input, the card holds only this much of it, and twice as much for a group of
// catalogs' grids. Only a lone grid may take more.
std::uint64_t piece_bytes(const Context& context) { return context.chunk_bytes_or(256 << 20); }

std::uint64_t piece_events(const Context& context) {
  return divide_up<std::uint64_t>(piece_bytes(context), leaf_bytes) * leaf_events;
}

bool is_written(const Plan& plan, Stage stage) { return plan.hashes(stage) || plan.returns(stage); }

double grid_bytes(const Plan& plan) {
  std::uint64_t cell_bytes = Cells::bytes_each(plan.terms) + sizeof(Candidate);
  for (const Stage stage : cell_stages) {
    cell_bytes += is_written(plan, stage) ? record_bytes(plan.contract(), stage) : 0;
  }
  return static_cast<double>(cell_bytes) * static_cast<double>(plan.terms.grid_cells());
}

// How many catalogs from `first` on go to the card together.
std::size_t group_size(Context& context, const Plan& plan, const Batch& batch, std::size_t first) {
  const auto grids =
      static_cast<std::size_t>(2 * static_cast<double>(piece_bytes(context)) / grid_bytes(plan));
  std::size_t count = std::min(grids, batch.results.size() - first);
  if (count > 1 && !batch.offsets.empty() && !gpu::is_resident(context, batch.events)) {
    const auto ends = batch.offsets.subspan(first + 1, count);
    count =
        std::ranges::upper_bound(ends, batch.offsets[first] + piece_events(context)) - ends.begin();
  }
  return std::max<std::size_t>(count, 1);
}

constexpr std::array hashed_stages{Stage::input, Stage::window,   Stage::residual,
                                   Stage::sign,  Stage::detector, Stage::consensus};

struct Found {
  std::span<const Tally> tallies;
  std::span<const Candidate> candidates;
};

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
    lay_out_rows();
    lay_out_stages();
    allocate();
    upload();
  }

  // Returns whether a graph was replayed.
  bool run() {
    if (is_in_pieces_) {
      clear();
      take_pieces();
    }
    const bool is_replayed = launch(engine_->finding_, [&] {
      if (!is_in_pieces_) {
        clear();
        add_events(job_);
      }
      find_candidates();
    });
    stream_->record(engine_->found_);
    launch(engine_->hashing_, [&] {
      kernels<DigestKernels>().digest(*stream_, job_, {is_in_pieces_ ? 1U : 0U, Job::stage_count});
    });
    const auto digests = start_download<Digest>(
        *stream_, engine_->digests_,
        has_roots_ ? std::span(job_.roots, Job::stage_count * job_.catalogs)
                   : std::span(job_.leaves, job_.stages[Stage::candidate].first_leaf));
    const Found found = download_found();
    PhaseLog* const log = context_->phase_log();
    PhaseLog beside;
    do_both(
        job_.catalogs == 1 && found.candidates.size() > many_candidates,
        [&] { take_candidates(found, log == nullptr ? nullptr : &beside); },
        [&] {
          take_records();
          stream_->wait();
          take_digests(digests);
        });
    if (log != nullptr) {
      log->add_all(beside, "");
    }
    return is_replayed;
  }

 private:
  template <class Table>
  [[nodiscard]] const Table& kernels() const {
    return gpu::kernels<Table>(stream_->device());
  }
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
    if (has_events()) {
      events_ = batch_.events.subspan(batch_.offsets.front(), starts_.back().event);
      is_resident_ = gpu::is_resident(*context_, events_);
      is_in_pieces_ = goes_up_in_pieces(*context_, events_);
    }
  }

  // A row of up to four tiles is done sooner whole.
  void lay_out_rows() {
    const std::uint64_t windows = plan_->contract().windows;
    const auto tile = std::clamp<std::uint64_t>(piece_bytes(*context_) / sizeof(Window), 64, 2048);
    job_.tile_windows = windows > 4 * tile ? tile : windows;
    job_.row_tiles = divide_up(windows, job_.tile_windows);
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
    const bool is_many = job_.catalogs >= many_catalogs;
    has_roots_ =
        is_serial ? is_many || most_leaves <= 1 : is_many && most_leaves <= most_root_leaves;
    for (const Stage stage : hashed_stages) {
      StageBytes& own = job_.stages[stage];
      own.is_hashed = wants_digest(stage) && (has_roots_ || own.mode != DigestMode::serial);
    }
  }

  [[nodiscard]] std::uint64_t most_runs() const {
    const Contract& contract = plan_->contract();
    return (contract.windows + 1) / (std::uint64_t{contract.min_length} + 1);
  }

  template <class T>
  T* take(std::uint64_t count) {
    T* const array = scratch_.take<T>(count).data();
    key_.insert(key_.end(), {reinterpret_cast<std::uintptr_t>(array), count});
    return count == 0 ? nullptr : array;
  }

  void allocate() {
    const HostPhase phase(context_->phase_log(), "allocate");
    const Contract& contract = plan_->contract();
    // A workspace keeps the most that each turn has taken, so every call takes the same turns.
    const std::size_t held = is_resident_ ? 0 : std::min(events_.size(), piece_events(*context_));
    events_room_ = {take<Event>(held), held};
    starts_room_ = {take<CatalogStart>(starts_.size()), starts_.size()};
    job_.cells.allocate(job_.terms, job_.catalogs,
                        [&]<class T>(T /*type*/, std::uint64_t count) { return take<T>(count); });
    job_.sums = take<Window>(has_events() ? job_.cells.count : 0);
    job_.baselines = take<Baseline>(job_.rows());
    const std::uint64_t long_rows = job_.has_long_rows() ? job_.rows() : 0;
    job_.long_rows = {take<MedianPass>(long_rows * MedianPass::count),
                      take<TileDrifts>(long_rows * job_.row_tiles),
                      take<Stretch>(long_rows * job_.row_stretches())};
    job_.tallies = take<Tally>(job_.catalogs + 1);
    job_.run_starts = take<std::uint64_t>(job_.rows() * most_runs());
    job_.found_before = take<std::uint64_t>(job_.rows() + 1);
    job_.kept_before = take<std::uint64_t>(job_.rows() + 1);
    job_.candidates = take<Candidate>(
        job_.rows() *
        (contract.cap == 0 ? most_runs() : std::min<std::uint64_t>(contract.cap, most_runs())));
    for (const Stage stage : cell_stages) {
      StageBytes& own = job_.stages[stage];
      own.bytes = take<std::uint8_t>(is_written(*plan_, stage) ? own.stride * job_.catalogs : 0);
    }
    const std::uint64_t leaves = job_.stages[Stage::candidate].first_leaf;
    job_.leaves = take<Digest>(leaves);
    job_.folds =
        take<std::uint8_t>(contract.digest == DigestMode::compact ? leaves * folded_bytes : 0);
    job_.roots = take<Digest>(has_roots_ ? Job::stage_count * job_.catalogs : 0);
  }

  void upload() {
    if (has_events()) {
      job_.events = is_resident_ ? events_.data() : events_room_.data();
      job_.starts = starts_room_.data();
      if (!is_resident_ && !is_in_pieces_) {
        context_->upload(events_, events_room_);
      }
      context_->upload(starts_, starts_room_);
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

  void add_events(const Job& job) const {
    const gpu::Phase phase(*stream_, "window");
    kernels<WindowKernels>().add_events(*stream_, job);
  }

  // A piece is whole leaves, which are added up and hashed before the next takes their place.
  void take_pieces() const {
    for (std::size_t first = 0; first < events_.size(); first += events_room_.size()) {
      const std::size_t count = std::min(events_room_.size(), events_.size() - first);
      Job piece = job_;
      piece.earlier_events = first;
      piece.input_leaves = divide_up<std::uint64_t>(count, leaf_events);
      const std::array<CatalogStart, 2> starts{{{}, {count, piece.input_leaves}}};
      context_->upload(starts, starts_room_);
      context_->upload(events_.subspan(first, count), events_room_.first(count));
      add_events(piece);
      if (job_.stages[Stage::input].is_hashed) {
        piece.leaves += first / leaf_events;
        piece.stages[Stage::window].first_leaf = piece.input_leaves;
        kernels<DigestKernels>().digest(*stream_, piece, {0, 1});
      }
    }
  }

  void find_candidates() const {
    if (plan_->contract().learn_baseline) {
      kernels<BaselineKernels>().find_baselines(*stream_, job_);
    }
    kernels<CellKernels>().find_residuals(*stream_, job_);
    kernels<DriftKernels>().find_drifts(*stream_, job_);
    kernels<CellKernels>().find_consensus(*stream_, job_);
    kernels<CandidateKernels>().find_candidates(*stream_, engine_->workspace_, job_);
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
  static std::span<const T> start_download(gpu::Stream& stream, gpu::Buffer<T>& pinned,
                                           std::span<const T> from) {
    return gpu::start_download(stream, from, pinned, from.size() + from.size() / 4);
  }

  [[nodiscard]] Found download_found() const {
    gpu::Stream& side = engine_->side_;
    const auto download = [&]<class T>(gpu::Buffer<T>& room, const T* from, std::size_t count) {
      const std::span<const T> copy = start_download(side, room, {from, count});
      side.wait();
      return copy;
    };
    side.set_phase_log(context_->phase_log());
    side.order_after(engine_->found_);
    const auto tallies = download(engine_->tallies_, job_.tallies, job_.catalogs + 1);
    return {tallies, download(engine_->candidates_, job_.candidates, tallies.back().kept_before)};
  }

  void take_candidates(const Found& found, PhaseLog* log) const {
    const HostPhase phase(log, "episodes");
    context_->parallel_for(job_.catalogs, [&](std::size_t catalog) {
      const Tally& own = found.tallies[catalog];
      const Tally& next = found.tallies[catalog + 1];
      const auto kept = found.candidates.first(next.kept_before).subspan(own.kept_before);
      Result& result = batch_.results[catalog];
      result.candidates.assign(kept.begin(), kept.end());
      result.cut_candidates = next.found_before - own.found_before - kept.size();
      result.dropped_events = own.outside;
      result.saturated_cells = own.saturated;
      batch_.faults[catalog] =
          has_events() && plan_->contract().drop_outside ? no_fault : ~own.not_first_fault;
      do_both(
          kept.size() > many_candidates, [&] { find_episodes(result); },
          [&] { digest_candidates(result); });
    });
  }

  template <class First, class Second>
  void do_both(bool is_at_once, const First& first, const Second& second) const {
    in_parts(*context_, 2, is_at_once ? 1 : 2, [&](std::size_t task, std::size_t end) {
      for (; task < end; ++task) {
        task == 0 ? first() : second();
      }
    });
  }

  // Those that the caller wants, and those that the host is to hash.
  void take_records() {
    job_.starts = starts_.data();
    std::vector<std::pair<Stage, std::size_t>> unhashed;
    for (std::size_t catalog = 0; catalog < job_.catalogs; ++catalog) {
      Result& result = batch_.results[catalog];
      for (const Stage stage : hashed_stages) {
        const bool is_unhashed = wants_digest(stage) && !job_.stages[stage].is_hashed;
        if (stage == Stage::input ? is_unhashed && is_resident_
                                  : is_unhashed || plan_->returns(stage)) {
          result.records[stage] = gpu::download(*context_, job_.bytes_of(stage, catalog));
        }
        if (is_unhashed) {
          unhashed.emplace_back(stage, catalog);
        }
      }
      if (plan_->options.keep == Keep::every_stage) {
        const std::uint64_t windows = plan_->contract().windows;
        result.columns = column_shares(gpu::download<unsigned long long>(
            *context_, {job_.cells.column_hits + catalog * windows, windows}));
      }
    }
    const HostPhase phase(unhashed.empty() ? nullptr : context_->phase_log(), "serial digests");
    context_->parallel_for(unhashed.size(), [&](std::size_t index) {
      const auto [stage, catalog] = unhashed[index];
      Result& result = batch_.results[catalog];
      const auto bytes = stage == Stage::input && !is_resident_
                             ? std::as_bytes(batch_.events_of(catalog))
                             : std::as_bytes(std::span(result.records[stage]));
      result.digests[stage] = own_hasher().add(bytes).take();
      if (stage == Stage::input || !plan_->returns(stage)) {
        result.records[stage] = std::vector<std::uint8_t>();
      }
    });
  }

  void take_digests(std::span<const Digest> digests) const {
    const HostPhase phase(context_->phase_log(), "roots");
    const auto take_digest = [&](Stage stage, std::uint64_t catalog) {
      if (const StageBytes& own = job_.stages[stage]; own.is_hashed) {
        batch_.results[catalog].digests[stage] =
            has_roots_ ? digests[static_cast<unsigned>(stage) * job_.catalogs + catalog]
                       : root_of(own.mode, stage,
                                 digests.first(job_.first_leaf(stage, catalog + 1))
                                     .subspan(job_.first_leaf(stage, catalog)));
      }
    };
    const std::size_t roots = Job::stage_count * job_.catalogs;
    in_parts(*context_, roots, !has_roots_ && digests.size() > many_digests ? 1 : roots,
             [&](std::size_t first, std::size_t end) {
               for (std::size_t root = first; root < end; ++root) {
                 take_digest(static_cast<Stage>(root % Job::stage_count), root / Job::stage_count);
               }
             });
  }

  Engine* engine_;
  Context* context_;
  gpu::Stream* stream_;
  const Plan* plan_;
  Batch batch_;
  gpu::Scratch scratch_;
  Job job_{};
  std::vector<CatalogStart> starts_;
  std::span<const Event> events_;
  std::span<Event> events_room_;
  std::span<CatalogStart> starts_room_;
  std::uint64_t largest_input_ = 0;
  bool is_resident_ = false, is_in_pieces_ = false, has_roots_ = false;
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

bool goes_up_in_pieces(Context& context, std::span<const Event> events) {
  return events.size() > piece_events(context) && !gpu::is_resident(context, events);
}

void Engine::run(Context& context, const Plan& plan, const Batch& batch) {
  const auto memory = static_cast<double>(context.device().info().memory_bytes);
  const auto refusal = [&](std::string_view cause) {
    return gpu::OutOfMemory(fmt::format(
        "a grid of {} x {} entities and windows needs {:.3g} GB of the device's {:.3g}, and cannot "
        "be divided{}",
        plan.contract().entities, plan.contract().windows, grid_bytes(plan) / 1e9, memory / 1e9,
        cause));
  };
  if (grid_bytes(plan) > memory) {
    throw refusal("");
  }
  bool is_replayed = false;
  for (std::size_t first = 0, count = 0; first < batch.results.size(); first += count) {
    count = group_size(context, plan, batch, first);
    try {
      is_replayed = Call(*this, context, plan, batch.part(plan, first, count)).run();
    } catch (const gpu::OutOfMemory& error) {
      if (count > 1) {
        throw;
      }
      throw refusal(fmt::format("; too little is free: {}", error.what()));
    }
  }
  replays_ += is_replayed ? 1 : 0;
}

}  // namespace lockstep::trace::on_device
