#include "workloads/trace/host_engine.hpp"

#include <atomic>
#include <utility>

#include "gpu/runtime/in_parts.hpp"
#include "workloads/trace/episodes.hpp"
#include "workloads/trace/hasher.hpp"
#include "workloads/trace/host_hashes.hpp"

namespace lockstep::trace::on_host {
namespace {

constexpr std::size_t tuned_task_cells = 1 << 12;

// A stage is written and hashed this much at a time.
constexpr std::uint64_t chunk_bytes = Hashes::group * leaf_bytes;

void find_leaves(const Hashes& hashes, DigestMode mode, std::span<const std::uint8_t> chunk,
                 Digest* leaves) {
  if (mode == DigestMode::tree) {
    hashes.digest(chunk, leaf_bytes, leaves);
    return;
  }
  std::array<std::uint8_t, chunk_bytes / fold_bytes> folded{};
  for (std::size_t at = 0; at < chunk.size(); at += fold_bytes) {
    folded.at(at / fold_bytes) = fold(&chunk[at], chunk.size() - at);
  }
  const auto count = divide_up<std::size_t>(chunk.size(), leaf_bytes);
  hashes.digest(std::span(folded).first(count * folded_bytes), folded_bytes, leaves);
}

// chunk_of(begin, end) gives those bytes of the stage.
template <class ChunkOf>
Digest digest_of_chunks(Context& context, DigestMode mode, Stage stage, std::uint64_t size,
                        const ChunkOf& chunk_of) {
  if (mode == DigestMode::serial) {
    for (std::uint64_t begin = 0; begin < size; begin += chunk_bytes) {
      own_hasher().add(chunk_of(begin, std::min(begin + chunk_bytes, size)));
    }
    return own_hasher().take();
  }
  const Hashes hashes(context.settings().vectors);
  std::vector<Digest> leaves(divide_up<std::uint64_t>(size, leaf_bytes));
  in_parts(context, size, chunk_bytes, [&](std::uint64_t begin, std::uint64_t end) {
    find_leaves(hashes, mode, chunk_of(begin, end), &leaves[begin / leaf_bytes]);
  });
  return root_of(mode, stage, leaves);
}

// It lasts until this thread asks again.
std::uint32_t* room_for_records(std::uint64_t bytes) {
  thread_local KeptArray<std::uint32_t> room;
  return room.take((bytes + 2 * max_record_bytes) / 4).data();
}

// Calls work(profile) with it as a constant, so that loops over the scales unroll.
template <class Work>
void with_constant(Profile profile, const Work& work) {
  [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    ((profile == profiles[Index] ? work(std::integral_constant<Profile, profiles[Index]>())
                                 : void()),
     ...);
  }(std::make_index_sequence<profiles.size()>());
}

class Catalog {
 public:
  Catalog(Context& context, const Plan& plan, Engine::Arrays& arrays)
      : context_(&context),
        plan_(&plan),
        terms_(plan.terms),
        windows_(plan.contract().windows),
        task_cells_(context.chunk_bytes_or(tuned_task_cells)) {
    const HostPhase phase(context.phase_log(), "allocate");
    std::size_t taken = 0;
    const auto room = [&]<class T>(T /*type*/, std::uint64_t count) {
      arrays.resize(std::max(arrays.size(), taken + 1));
      return reinterpret_cast<T*>(
          arrays[taken++].take(divide_up(count * sizeof(T), sizeof(Window))).data());
    };
    cells_.allocate(terms_, 1, room);
    const std::uint64_t padded = terms_.contract.entities * (windows_ + row_padding());
    sums_ = {room(Window(), padded), padded};
  }

  void run(const Batch& batch) {
    Result& result = batch.results.front();
    batch.faults.front() =
        batch.offsets.empty() ? take_windows(batch.windows) : add_windows(batch, result);
    if (batch.faults.front() != no_fault) {
      return;
    }
    result.saturated_cells = find_signs();
    detect();
    sum_columns();
    find_candidates(result);
    for (const Stage stage : cell_stages) {
      write_stage(stage, result);
    }
    if (plan_->options.keep == Keep::every_stage) {
      result.columns = column_shares({cells_.column_hits, windows_});
    }
    if (batch.hashes_input) {
      result.digests[Stage::input] = digest_of(*context_, terms_.contract.digest, Stage::input,
                                               std::as_bytes(batch.events_of(0)));
    }
    const HostPhase phase(context_->phase_log(), "episodes");
    digest_candidates(result);
    find_episodes(result);
  }

 private:
  // Events go round the entities, whose rows would otherwise share a few sets of each cache.
  [[nodiscard]] unsigned row_padding() const { return windows_ % 64 == 0 ? 4 : 0; }

  std::uint64_t take_windows(std::span<const Window> windows) {
    cells_.windows = windows.data();
    const auto bad = std::ranges::find_if_not(windows, is_possible);
    return bad == windows.end() ? no_fault : bad - windows.begin();
  }

  std::uint64_t add_windows(const Batch& batch, Result& result) {
    const HostPhase phase(context_->phase_log(), "window");
    cells_.windows = sums_.data();
    cells_.row_padding = batch.windows.empty() ? row_padding() : 0;
    in_parts(*context_, sums_.size(), 16 * task_cells_,
             [&](std::uint64_t first, std::uint64_t end) {
               std::fill_n(&sums_[first], end - first, Window());
             });
    std::ranges::copy(batch.windows, sums_.begin());
    const Strays strays = add_events(*context_, terms_, batch.events_of(0),
                                     {sums_.data(), windows_ + cells_.row_padding});
    result.dropped_events = strays.count;
    return terms_.contract.drop_outside ? no_fault : strays.first;
  }

  Baseline learn(const Place& first, std::vector<std::uint32_t>& keys) const {
    const std::span levels(cells_.levels + first.cell, windows_);
    std::ranges::transform(std::span(cells_.window_of(first), windows_), levels.begin(), level_of);
    keys.resize(windows_);
    return learned_baseline([&](const auto& key) {
      std::size_t count = 0;
      for (const Level level : levels) {
        keys[count] = key(level);
        count += level.is_empty() ? 0 : 1;
      }
      return median_of(std::span(keys).first(count));
    });
  }

  // By eight bits at a time, from the highest in which the keys differ. nth_element would take a
  // branch that cannot be foreseen for every key.
  static std::uint32_t median_of(std::span<std::uint32_t> keys) {
    constexpr std::size_t few = 24;
    std::size_t rank = (keys.size() - 1) / 2;
    while (keys.size() > few) {
      std::uint32_t differing = 0;
      for (const std::uint32_t key : keys) {
        differing |= key ^ keys.front();
      }
      if (differing == 0) {
        return keys.front();
      }
      const int shift = std::max(highest_bit(differing) - 7, 0);
      std::array<std::uint32_t, 256> counts{};
      for (const std::uint32_t key : keys) {
        ++counts[key >> shift & 255];
      }
      std::uint32_t digit = 0;
      for (; rank >= counts[digit]; ++digit) {
        rank -= counts[digit];
      }
      std::size_t kept = 0;
      for (const std::uint32_t key : keys) {
        keys[kept] = key;
        kept += (key >> shift & 255) == digit ? 1 : 0;
      }
      keys = keys.first(kept);
    }
    std::ranges::sort(keys);
    return keys.empty() ? 0 : keys[rank];
  }

  // Returns how many norms are saturated.
  [[nodiscard]] std::uint64_t find_signs() const {
    const HostPhase phase(context_->phase_log(), "residual and sign");
    std::atomic<std::uint64_t> saturated = 0;
    in_parts(*context_, terms_.contract.entities, task_cells_ / windows_,
             [&](std::uint64_t first, std::uint64_t end) {
               const Terms terms = terms_;
               const Cells cells = cells_;
               const bool learns = terms.contract.learn_baseline;
               std::vector<std::uint32_t> keys;
               std::uint64_t own = 0;
               for (std::uint64_t entity = first; entity < end; ++entity) {
                 const std::uint64_t row = entity * windows_;
                 const Place start{row, static_cast<std::uint32_t>(entity), 0};
                 const Window* const sums = cells.window_of(start);
                 const Baseline baseline =
                     learns ? learn(start, keys) : stated_baseline(terms.contract);
                 Fixed drift = 0;
                 for (std::uint64_t cell = row; cell < row + terms.contract.windows; ++cell) {
                   own += cells.set_residual(
                              terms, baseline,
                              learns ? cells.levels[cell] : level_of(sums[cell - row]), cell)
                              ? 1
                              : 0;
                   cells.drifts[cell] = drift =
                       next_drift(terms.contract.alpha, drift, cells.norms[cell]);
                 }
               }
               saturated += own;
             });
    return saturated;
  }

  // Calls visit(place) for the cells [first, end).
  template <class Visit>
  void for_each_place(std::uint64_t first, std::uint64_t end, const Visit& visit) const {
    const std::uint64_t windows = windows_;
    for (Place at{first, static_cast<std::uint32_t>(first / windows),
                  static_cast<std::uint32_t>(first % windows)};
         at.cell < end; ++at.cell) {
      visit(at);
      if (++at.window == windows) {
        at.window = 0;
        ++at.entity;
      }
    }
  }

  void detect() const {
    const HostPhase phase(context_->phase_log(), "detector");
    in_parts(*context_, cells_.count, task_cells_, [&](std::uint64_t first, std::uint64_t end) {
      with_constant(terms_.contract.profile, [&](auto profile) {
        const Terms terms = terms_;
        const Cells cells = cells_;
        bool is_calm = false;
        for_each_place(first, end, [&](const Place& at) {
          is_calm = (is_calm && cells.norms[at.cell] <= terms.calm_past) ||
                    cells.has_calm_past(terms, at);
          cells.detect(terms, profile, at, is_calm);
        });
      });
    });
  }

  void sum_columns() const {
    const HostPhase phase(context_->phase_log(), "column sums");
    in_parts(*context_, windows_,
             std::max<std::uint64_t>(task_cells_ / 16, 64 * task_cells_ / terms_.contract.entities),
             [&](std::uint64_t first, std::uint64_t end) {
               const std::span columns(cells_.column_hits + first, end - first);
               std::ranges::fill(columns, 0);
               for (std::uint64_t row = first; row < cells_.count; row += windows_) {
                 std::ranges::transform(columns, std::span(cells_.hits + row, columns.size()),
                                        columns.begin(), std::plus());
               }
             });
  }

  // Returns how many the cap cut.
  std::uint64_t add_candidates(std::uint32_t entity, std::vector<Candidate>& found) const {
    const Contract& contract = terms_.contract;
    const std::uint64_t row = entity * windows_;
    std::uint64_t count = 0;
    for (std::uint64_t start = 0, end = 0; start < windows_; start = ++end) {
      while (end < windows_ && cells_.is_flagged(contract, row + end)) {
        ++end;
      }
      if (end - start >= contract.min_length && (++count <= contract.cap || contract.cap == 0)) {
        RunSummary summary;
        for_each_place(row + start, row + end,
                       [&](const Place& at) { summary.add(cells_.summary(terms_, 0, at)); });
        found.push_back(summary.candidate(
            terms_, {row + start, entity, static_cast<std::uint32_t>(start)}, end - start));
      }
    }
    return contract.cap == 0 ? 0 : count - std::min<std::uint64_t>(count, contract.cap);
  }

  void find_candidates(Result& result) const {
    const HostPhase phase(context_->phase_log(), "candidates");
    const std::uint64_t task_rows = 4 * task_cells_ / windows_ + 1;
    std::vector<std::vector<Candidate>> parts(divide_up(terms_.contract.entities, task_rows));
    std::atomic<std::uint64_t> cut = 0;
    in_parts(*context_, terms_.contract.entities, task_rows,
             [&](std::uint64_t first, std::uint64_t end) {
               std::uint64_t own = 0;
               for (std::uint64_t entity = first; entity < end; ++entity) {
                 own += add_candidates(entity, parts[first / task_rows]);
               }
               cut += own;
             });
    result.cut_candidates = cut;
    result.candidates.clear();
    for (const std::vector<Candidate>& part : parts) {
      result.candidates.insert(result.candidates.end(), part.begin(), part.end());
    }
  }

  template <Stage Which>
  [[nodiscard]] std::span<const std::uint8_t> chunk_of_records(std::uint64_t begin,
                                                               std::uint64_t end) const {
    const std::uint64_t size = record_bytes(terms_.contract, Which);
    std::uint32_t* const records = room_for_records(end - begin);
    if constexpr (Which == Stage::detector) {
      with_constant(terms_.contract.profile, [&](auto profile) {
        const Cells cells = cells_;
        const unsigned each = size;
        auto* out = reinterpret_cast<std::uint8_t*>(records);
        for_each_place(begin / size, divide_up(end, size), [&](const Place& at) {
          write_detector_record(cells, at, variants_of(profile), each,
                                std::exchange(out, out + each));
        });
      });
    } else {
      const Terms terms = terms_;
      const Cells cells = cells_;
      unsigned index = 0;
      for_each_place(begin / size, divide_up(end, size), [&](const Place& at) {
        write_record(terms, cells, Which, at, records, index++);
      });
    }
    return {reinterpret_cast<const std::uint8_t*>(records) + begin % size, end - begin};
  }

  void write_stage(Stage stage, Result& result) const {
    constexpr std::array writers{
        &Catalog::chunk_of_records<Stage::window>, &Catalog::chunk_of_records<Stage::residual>,
        &Catalog::chunk_of_records<Stage::sign>, &Catalog::chunk_of_records<Stage::detector>,
        &Catalog::chunk_of_records<Stage::consensus>};
    const auto chunk_of = [&](std::uint64_t begin, std::uint64_t end) {
      return (this->*writers.at(static_cast<unsigned>(stage) - 1))(begin, end);
    };
    const std::uint64_t size = plan_->stage_bytes(stage);
    if (plan_->returns(stage)) {
      const HostPhase phase(context_->phase_log(), "records");
      std::vector<std::uint8_t>& records = result.records[stage];
      records.resize(size);
      in_parts(*context_, size, chunk_bytes, [&](std::uint64_t begin, std::uint64_t end) {
        std::ranges::copy(chunk_of(begin, end), &records[begin]);
      });
    }
    if (plan_->hashes(stage)) {
      const HostPhase phase(context_->phase_log(), digest_phases.at(static_cast<unsigned>(stage)));
      result.digests[stage] =
          digest_of_chunks(*context_, plan_->mode_of(stage), stage, size, chunk_of);
    }
  }

  Context* context_;
  const Plan* plan_;
  Terms terms_;
  std::uint64_t windows_, task_cells_;
  Cells cells_{};
  std::span<Window> sums_;
};

}  // namespace

Digest digest_of(Context& context, DigestMode mode, Stage stage, std::span<const std::byte> bytes) {
  const HostPhase phase(context.phase_log(), digest_phases.at(static_cast<unsigned>(stage)));
  const std::span all(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  return digest_of_chunks(
      context, mode, stage, all.size(),
      [&](std::uint64_t begin, std::uint64_t end) { return all.subspan(begin, end - begin); });
}

void Engine::run(Context& context, const Plan& plan, const Batch& batch) {
  const std::size_t count = batch.results.size();
  if (count > 1 && plan.terms.grid_cells() <= small_grid_cells && context.thread_count() > 1) {
    const HostPhase phase(context.phase_log(), "catalogs");
    context.parallel_for(count, [&](std::size_t index) {
      Lane& lane = lanes_.local();
      if (!lane.serial) {
        lane.serial.emplace(Settings{
            .backend = Backend::host, .threads = 1, .vectors = context.settings().vectors});
      }
      Catalog(*lane.serial, plan, lane.arrays).run(batch.part(plan, index, 1));
    });
    return;
  }
  for (std::size_t index = 0; index < count; ++index) {
    Catalog(context, plan, arrays_).run(batch.part(plan, index, 1));
  }
}

}  // namespace lockstep::trace::on_host
