// The four shapes on a device. Results for the host, and the scores behind hits, come in tiles.
#include <algorithm>
#include <cmath>

#include "gpu/runtime/in_parts.hpp"
#include "gpu/runtime/transfers.hpp"
#include "gpu/similarity/top.hpp"
#include "workloads/similarity/engines.hpp"
#include "workloads/similarity/sweeper.hpp"

namespace lockstep::similarity {
namespace {

constexpr std::size_t tuned_download_bytes = std::size_t{64} << 20;
constexpr std::size_t tuned_top_tile_bytes = std::size_t{256} << 20;
constexpr std::size_t copy_scores = std::size_t{1} << 18;  // for one thread at a time

Range all_of(Strings set) { return {0, static_cast<std::uint32_t>(set.count())}; }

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
    with_sets(job, scores, [&](DeviceSets& sets, gpu::Scratch& scratch) {
      const bool is_mirrored = job.is_within && rules_->is_symmetric;
      if (gpu::is_resident(*context_, scores)) {
        sweeper_.cross(sets, all_of(job.queries), all_of(job.candidates), scores.data(), row_stride,
                       is_mirrored);
        return;
      }
      TileShape shape(job, context_->chunk_bytes_or(tuned_download_bytes));
      if (is_mirrored) {
        shape.rows = shape.columns = std::min(shape.rows, shape.columns);
      }
      const auto room = scratch.take<Score>(shape.rows * shape.columns);
      for_each_part(all_of(job.queries), shape.rows, [&](Range rows) {
        for_each_part({is_mirrored ? rows.first : 0, all_of(job.candidates).end}, shape.columns,
                      [&](Range columns) {
                        const bool on_diagonal = is_mirrored && rows.first == columns.first;
                        sweeper_.cross(sets, rows, columns, room.data(), columns.size(),
                                       on_diagonal);
                        const std::span<const Score> tile =
                            download(room.first(std::size_t{rows.size()} * columns.size()));
                        copy_out(tile, {rows.size(), columns.size()}, {columns.size(), 1},
                                 &scores[rows.first * row_stride + columns.first], row_stride);
                        if (is_mirrored && !on_diagonal) {
                          copy_out(tile, {columns.size(), rows.size()}, {1, columns.size()},
                                   &scores[columns.first * row_stride + rows.first], row_stride);
                        }
                      });
      });
    });
  }

  void pairs(const Job& job, std::span<Score> scores) override {
    with_sets(job, scores, [&](DeviceSets& sets, gpu::Scratch& /*scratch*/) {
      gpu::produce(*context_, scores, [&](std::span<Score> out) {
        sweeper_.pairs(sets, all_of(job.queries), out.data());
      });
    });
  }

  void top(const Job& job, std::size_t count, std::span<Hit> hits) override {
    with_sets(job, hits, [&](DeviceSets& sets, gpu::Scratch& scratch) {
      const auto& kernels = gpu::kernels<TopKernels>(context_->device());
      const std::size_t bytes = context_->chunk_bytes_or(tuned_top_tile_bytes);
      const TileShape shape(job, bytes, bytes / sizeof(Hit) / count + 1);
      // With few rows, several blocks share each.
      const std::size_t blocks = 8 * std::size_t{context_->device().info().multiprocessors};
      const std::size_t lists =
          std::max<std::size_t>(1, std::min(blocks / shape.rows, shape.columns / (16 * count)));
      const auto tile = scratch.take<Score>(shape.rows * shape.columns);
      const auto ranks = scratch.take<std::uint64_t>(shape.rows * lists * count);
      for_each_part(all_of(job.queries), shape.rows, [&](Range rows) {
        const Shortlists shortlists{ranks.data(), rows.size(), static_cast<std::uint32_t>(lists),
                                    static_cast<std::uint32_t>(count), rules_->recurrence.sign};
        context_->stream().fill_bytes(ranks, 0xFF);
        for_each_part(all_of(job.candidates), shape.columns, [&](Range columns) {
          sweeper_.cross(sets, rows, columns, tile.data(), columns.size(),
                         job.is_within && rules_->is_symmetric && rows == columns);
          kernels.offer(context_->stream(), shortlists,
                        {tile.data(), rows.first, columns.first, columns.size(), job.is_within});
        });
        gpu::produce(*context_, hits.subspan(rows.first * count, rows.size() * count),
                     [&](std::span<Hit> out) {
                       kernels.finish(context_->stream(), shortlists, out.data());
                     });
      });
    });
  }

 private:
  struct Axes {
    std::size_t rows, columns;
  };

  template <class Result, class Work>
  void with_sets(const Job& job, std::span<Result> results, Work work) {
    gpu::Scratch scratch(context_->workspace());
    DeviceSets sets(*context_, scratch, *rules_, job, census_mirror_);
    work(sets, scratch);
    gpu::wait_unless_all_on_device(*context_, results, job.queries.bytes, job.queries.offsets,
                                   job.candidates.bytes, job.candidates.offsets);
  }

  // Through pinned memory, from which several threads can copy at once.
  std::span<const Score> download(std::span<const Score> tile) {
    if (pinned_.size() < tile.size()) {
      pinned_ = {context_->device(), tile.size(), gpu::Memory::pinned};
    }
    const auto copy = pinned_.span().first(tile.size());
    {
      const gpu::Phase phase(context_->stream(), "download");
      context_->stream().copy(tile, copy);
    }
    context_->stream().wait();
    return copy;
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
  gpu::Buffer<Score> pinned_;
};

}  // namespace

std::unique_ptr<Scorer> device_scorer(Context& context, const Rules& rules, Usage& usage) {
  return std::make_unique<DeviceScorer>(context, rules, usage);
}

}  // namespace lockstep::similarity
