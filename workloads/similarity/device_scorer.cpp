// The four shapes on a device. Results for the host, and the scores behind hits, come in tiles.
#include <algorithm>
#include <cmath>

#include "gpu/runtime/in_parts.hpp"
#include "gpu/runtime/transfers.hpp"
#include "gpu/similarity/top.hpp"
#include "workloads/similarity/device_sections.hpp"
#include "workloads/similarity/engines.hpp"
#include "workloads/similarity/sweeper.hpp"

namespace lockstep::similarity {
namespace {

constexpr std::size_t tuned_download_bytes = std::size_t{32} << 20;
constexpr std::size_t tuned_top_tile_bytes = std::size_t{256} << 20;
constexpr std::size_t copy_scores = std::size_t{1} << 18;  // for one thread at a time

template <class Visit>
void for_each_part(Range range, std::size_t size, Visit visit) {
  for (std::size_t first = range.first; first < range.end; first += size) {
    visit(Range{static_cast<std::uint32_t>(first),
                static_cast<std::uint32_t>(std::min<std::size_t>(first + size, range.end))});
  }
}

// As square as the sets allow, which is least work for each score.
struct TileShape {
  TileShape(const Job& job, std::size_t bytes, std::size_t max_rows = SIZE_MAX) {
    const std::size_t scores = bytes / sizeof(Score) + 1;
    const auto side = static_cast<std::size_t>(std::sqrt(static_cast<double>(scores)));
    rows =
        std::min({job.queries.count(), max_rows, std::max(side, scores / job.candidates.count())});
    columns = std::min(job.candidates.count(), scores / rows);
  }

  std::size_t rows, columns;
};

class DeviceScorer final : public Scorer {
 public:
  DeviceScorer(Context& context, const Rules& rules, Usage& usage)
      : context_(&context), rules_(&rules), sweeper_(context, rules, usage) {}

  void matrix(const Job& job, std::span<Score> scores, std::size_t row_stride) override {
    DeviceSections sections(*context_, *rules_, job, false, census_mirror_);
    if (gpu::is_resident(*context_, scores)) {
      for (const Range queries : sections.queries()) {
        for (const Range candidates : sections.candidates()) {
          sweeper_.cross(sections.load(queries, candidates), queries, candidates,
                         &scores[queries.first * row_stride + candidates.first], row_stride,
                         is_mirrored(job) && queries == candidates);
        }
      }
    } else {
      matrix_in_tiles(job, sections, scores, row_stride);
    }
    finish(job, scores);
  }

  void pairs(const Job& job, std::span<Score> scores) override {
    DeviceSections sections(*context_, *rules_, job, true, census_mirror_);
    for (const Range pairs : sections.queries()) {
      DeviceSets& sets = sections.load(pairs, pairs);
      gpu::produce(*context_, scores.subspan(pairs.first, pairs.size()),
                   [&](std::span<Score> out) { sweeper_.pairs(sets, pairs, out.data()); });
    }
    finish(job, scores);
  }

  void top(const Job& job, std::size_t count, std::span<Hit> hits) override {
    const auto& kernels = gpu::kernels<TopKernels>(context_->device());
    const std::size_t bytes = context_->chunk_bytes_or(tuned_top_tile_bytes);
    const TileShape shape(job, bytes, bytes / sizeof(Hit) / count + 1);
    // With few rows, several blocks share each.
    const std::size_t blocks = 8 * std::size_t{context_->device().info().multiprocessors};
    const std::size_t lists =
        std::max<std::size_t>(1, std::min(blocks / shape.rows, shape.columns / (16 * count)));
    gpu::Scratch scratch(context_->workspace());
    const auto tile = scratch.take<Score>(shape.rows * shape.columns);
    const auto ranks = scratch.take<std::uint64_t>(shape.rows * lists * count);
    DeviceSections sections(*context_, *rules_, job, false, census_mirror_);
    const auto find_hits = [&](Range queries, Range rows) {
      const Shortlists shortlists{ranks.data(), rows.size(), static_cast<std::uint32_t>(lists),
                                  static_cast<std::uint32_t>(count), rules_->recurrence.sign};
      context_->stream().fill_bytes(ranks, 0xFF);
      for (const Range candidates : sections.candidates()) {
        DeviceSets& sets = sections.load(queries, candidates);
        for_each_part(candidates, shape.columns, [&](Range columns) {
          sweeper_.cross(sets, rows, columns, tile.data(), columns.size(),
                         is_mirrored(job) && rows == columns);
          kernels.offer(context_->stream(), shortlists,
                        {tile.data(), rows.first, columns.first, columns.size(), job.is_within});
        });
      }
      gpu::produce(
          *context_, hits.subspan(rows.first * count, rows.size() * count),
          [&](std::span<Hit> out) { kernels.finish(context_->stream(), shortlists, out.data()); });
    };
    for (const Range queries : sections.queries()) {
      for_each_part(queries, shape.rows, [&](Range rows) { find_hits(queries, rows); });
    }
    finish(job, hits);
  }

 private:
  struct Axes {
    std::size_t rows, columns;
  };

  struct HostTile {
    Range rows, columns;
    std::span<const Score> scores;
  };

  [[nodiscard]] bool is_mirrored(const Job& job) const {
    return job.is_within && rules_->is_symmetric;
  }

  template <class Result>
  void finish(const Job& job, std::span<Result> results) {
    gpu::wait_unless_all_on_device(*context_, results, job.queries.bytes, job.queries.offsets,
                                   job.candidates.bytes, job.candidates.offsets);
  }

  // One tile is copied out of pinned memory, by several threads, while the next is scored and comes
  // down. A mirrored job leaves out the tiles below the diagonal.
  void matrix_in_tiles(const Job& job, DeviceSections& sections, std::span<Score> scores,
                       std::size_t row_stride) {
    const bool mirrors = is_mirrored(job);
    TileShape shape(job, context_->chunk_bytes_or(tuned_download_bytes));
    if (mirrors) {
      shape.rows = shape.columns = std::min(shape.rows, shape.columns);
    }
    HostTile arrived{};
    const auto deliver = [&] {
      const auto [rows, columns, tile] = arrived;
      copy_out(tile, {rows.size(), columns.size()}, {columns.size(), 1},
               &scores[rows.first * row_stride + columns.first], row_stride);
      if (mirrors && rows != columns) {
        copy_out(tile, {columns.size(), rows.size()}, {1, columns.size()},
                 &scores[columns.first * row_stride + rows.first], row_stride);
      }
    };
    const auto score_tile = [&](DeviceSets& sets, Range rows, Range columns) {
      gpu::Scratch scratch(context_->workspace());
      const auto room = scratch.take<Score>(shape.rows * shape.columns);
      sweeper_.cross(sets, rows, columns, room.data(), columns.size(), mirrors && rows == columns);
      const bool is_first_in_use =
          !arrived.scores.empty() && arrived.scores.data() == pinned_[0].data();
      const HostTile next{
          rows, columns,
          gpu::start_download<Score>(context_->stream(),
                                     room.first(std::size_t{rows.size()} * columns.size()),
                                     pinned_[is_first_in_use ? 1 : 0], room.size())};
      if (!arrived.scores.empty()) {
        deliver();
      }
      context_->stream().wait();
      arrived = next;
    };
    for (const Range queries : sections.queries()) {
      for (const Range candidates : sections.candidates()) {
        for_each_part(queries, shape.rows, [&](Range rows) {
          const Range wanted{std::max(candidates.first, mirrors ? rows.first : 0), candidates.end};
          for_each_part(wanted, shape.columns, [&](Range columns) {
            score_tile(sections.load(queries, candidates), rows, columns);
          });
        });
      }
    }
    deliver();
  }

  void copy_out(std::span<const Score> tile, Axes size, Axes strides, Score* to,
                std::size_t row_stride) {
    const HostPhase phase(context_->phase_log(), "merge");
    const std::size_t step = copy_scores / size.columns + 1;
    in_parts(*context_, size.rows, step, [&](std::size_t first, std::size_t end) {
      for (std::size_t row = first; row < end; ++row) {
        if (strides.columns == 1) {
          std::copy_n(&tile[row * strides.rows], size.columns, &to[row * row_stride]);
          continue;
        }
        for (std::size_t column = 0; column < size.columns; ++column) {
          to[row * row_stride + column] = tile[row * strides.rows + column * strides.columns];
        }
      }
    });
  }

  Context* context_;
  const Rules* rules_;
  Sweeper sweeper_;
  gpu::Buffer<std::uint32_t> census_mirror_;
  std::array<gpu::Buffer<Score>, 2> pinned_;
};

}  // namespace

std::unique_ptr<Scorer> device_scorer(Context& context, const Rules& rules, Usage& usage) {
  return std::make_unique<DeviceScorer>(context, rules, usage);
}

}  // namespace lockstep::similarity
