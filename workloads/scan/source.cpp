// Stretches are scanned apart, each as if no match reached into it. Where one does, the scan goes
// on from the true place until it stands between matches of the later stretch: from there they
// agree.
#include "workloads/scan/source.hpp"

#include <oneapi/tbb/enumerable_thread_specific.h>

namespace lockstep::scan {
namespace {

constexpr std::size_t host_stretch_bytes = std::size_t{128} << 10;
constexpr std::size_t device_stretch_bytes = std::size_t{64} << 20;
constexpr Offset least_reach_bytes = 256;

// Scans on one side.
class Side {
 public:
  Side(Context& context, Backend backend, const Source& source)
      : context_(&context),
        is_device_(runs_kernels(backend)),
        source_(&source),
        engines_(std::string_view(context.settings().vectors)) {}

  Found scan(const Cursor& from, Offset to) {
    const Offset step =
        context_->chunk_bytes_or(is_device_ ? device_stretch_bytes : host_stretch_bytes);
    if (source_->pattern().is_sequential) {
      const HostPhase phase(context_->phase_log(), "scan");
      Found all{{}, from};
      for (Offset end = from.offset; end < to && !all.next.is_over;) {
        end = go_on(all, end, step, to);
      }
      return all;
    }
    std::vector<Stretch> stretches;
    for (Offset cut = from.offset; cut < to; cut = stretches.back().to) {
      stretches.push_back({cut, source_->cut_from(cut + std::min(step, to - cut), to)});
    }
    if (is_device_) {
      source_->scan_on_device(*context_, stretches);
    } else {
      const HostPhase phase(context_->phase_log(), "scan");
      context_->parallel_for(stretches.size(), [&](std::size_t index) {
        Stretch& stretch = stretches[index];
        stretch.found = source_->scan_on_host(engines_.local(), {stretch.from}, stretch.to);
      });
    }
    return stretches.empty() ? Found{{}, from} : join(stretches);
  }

  Found join(std::span<Stretch> stretches) {
    const HostPhase phase(stretches.size() > 1 ? context_->phase_log() : nullptr, "merge");
    std::size_t count = 0;
    for (const Stretch& stretch : stretches) {
      count += stretch.found.spans.size() + 1;
    }
    Found all = std::move(stretches.front().found);
    all.spans.reserve(count - 1);
    Offset end = stretches.front().to;
    for (Stretch& stretch : stretches.subspan(1)) {
      Offset reach = least_reach_bytes;
      bool is_joined = adopt(all, stretch);
      for (; !is_joined && end < stretch.to; reach *= 2) {
        end = go_on(all, end, reach, stretches.back().to);
        is_joined = adopt(all, stretch);
      }
      end = std::max(end, stretch.to);
      stretch.found = {};
    }
    return all;
  }

 private:
  static bool adopt(Found& all, const Stretch& stretch) {
    const Offset at = all.next.offset;
    const std::vector<Span>& spans = stretch.found.spans;
    const auto later = std::ranges::upper_bound(spans, at, {}, &Span::end);
    if (at < stretch.from || at > stretch.found.next.offset ||
        (later != spans.end() && later->start < at)) {
      return false;
    }
    all.spans.insert(all.spans.end(), later, spans.end());
    all.next = stretch.found.next;
    return true;
  }

  // Reads on past `end` by at least as much as is undecided, so that time stays linear. Returns the
  // new end.
  Offset go_on(Found& all, Offset end, Offset reach, Offset limit) {
    reach = std::max(reach, end - std::min(end, all.next.offset));
    Stretch more{all.next.offset, source_->cut_from(end + std::min(reach, limit - end), limit)};
    if (is_device_) {
      source_->scan_on_device(*context_, {&more, 1});
    } else {
      more.found = source_->scan_on_host(engines_.local(), all.next, more.to);
    }
    all.spans.insert(all.spans.end(), more.found.spans.begin(), more.found.spans.end());
    all.next = more.found.next;
    return more.to;
  }

  Context* context_;
  bool is_device_;
  const Source* source_;
  tbb::enumerable_thread_specific<on_host::Engine> engines_;
};

Work work_of(const Source& source, Offset bytes) {
  const Wanted& wanted = source.pattern().wanted;
  const double core_rate = source.kind() == "text" ? 3e8 : 1e9;
  return {{"scan", source.kind(), wanted.is_spectral() ? "spectral" : ""},
          static_cast<double>(bytes),
          wanted.is_spectral() ? 3e7 : core_rate,
          bytes};
}

}  // namespace

Found advance(Context& context, Backend backend, const Source& source, const Cursor& from,
              Offset to) {
  const Offset size = to - from.offset;
  const auto work = source.pattern().automaton
                        ? context.work_to_place([&] { return work_of(source, size); })
                        : std::nullopt;
  if (!work) {
    return Side(context, backend, source).scan(from, to);
  }
  std::array<std::optional<Stretch>, 2> parts;
  context.place(*work, {[&](Context& side, Backend on, Part part) {
    const auto cut = [&](Offset share) {
      return share == 0 ? from.offset : source.cut_from(from.offset + share, to);
    };
    Stretch stretch{cut(part.begin(size)), cut(part.end(size))};
    stretch.found = Side(side, on, source).scan({stretch.from}, stretch.to);
    parts.at(part.index()) = std::move(stretch);
  }});
  std::vector<Stretch> stretches;
  for (auto& part : parts) {
    if (part) {
      stretches.push_back(std::move(*part));
    }
  }
  return Side(context, Backend::host, source).join(stretches);
}

}  // namespace lockstep::scan
