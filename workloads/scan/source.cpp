// Stretches are scanned apart, each as if no match reached into it. Where one does, the scan goes
// on from the true place until it stands between matches of the later stretch: from there they
// agree.
#include "workloads/scan/source.hpp"

#include <oneapi/tbb/enumerable_thread_specific.h>

#include "gpu/runtime/huge_pages.hpp"
#include "workloads/scan/brackets.hpp"

namespace lockstep::scan {
namespace {

constexpr std::size_t host_stretch_bytes = std::size_t{128} << 10;
constexpr std::size_t device_stretch_bytes = std::size_t{64} << 20;
constexpr Offset least_reach_bytes = 256;

// Then stretches would be scanned only to be read again, in one piece.
bool is_mostly_undecided(const Source& source, const Cursor& from, Offset to,
                         const Context& context) {
  const Offset undecided = from.read_to - std::min(from.read_to, from.offset);
  return !source.pattern().has_brackets && undecided > context.chunk_bytes_or(host_stretch_bytes) &&
         to - from.offset <= 3 * undecided;
}

// Scans on one side.
class Side {
 public:
  Side(Context& context, Backend backend, const Source& source)
      : context_(&context),
        is_device_(runs_kernels(backend)),
        step_(is_device_ ? std::min(context.chunk_bytes_or(device_stretch_bytes),
                                    most_device_bytes(context) / 2)
                         : context.chunk_bytes_or(host_stretch_bytes)),
        source_(&source),
        engines_(std::string_view(context.settings().vectors)) {}

  Found scan(const Cursor& from, Offset to) {
    if (source_->pattern().is_sequential) {
      const HostPhase phase(context_->phase_log(), "scan");
      Found all{{}, {from.offset, from.commas}};
      for (Offset end = from.offset; end < to && !all.next.is_over && !all.next.is_waiting;) {
        end = go_on(all, end, step_, to);
      }
      return all;
    }
    const bool is_one_piece = is_mostly_undecided(*source_, from, to, *context_);
    if (const auto trail = is_one_piece ? follow(from, to) : std::nullopt) {
      return {{}, {.offset = from.offset, .trail = trail}};
    }
    std::vector<Stretch> stretches =
        is_one_piece ? std::vector<Stretch>{{from.offset, to}} : cut_up(from.offset, to);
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
    reserve_in_huge_pages(all.spans, count - 1);
    Offset end = stretches.front().to;
    for (std::size_t index = 1; index < stretches.size() && !all.next.is_waiting; ++index) {
      Stretch& stretch = stretches[index];
      Offset reach = least_reach_bytes;
      bool is_joined = adopt(all, stretch);
      for (; !is_joined && end < stretch.to && !all.next.is_waiting; reach *= 2) {
        end = go_on(all, end, reach, stretches.back().to, stretches.subspan(index));
        is_joined = adopt(all, stretch);
      }
      end = std::max(end, stretch.to);
      stretch.found = {};
    }
    return all;
  }

 private:
  [[nodiscard]] std::vector<Stretch> cut_up(Offset from, Offset to) const {
    std::vector<Stretch> stretches;
    for (Offset cut = from; cut < to; cut = stretches.back().to) {
      stretches.push_back({cut, source_->cut_from(cut + std::min(step_, to - cut), to)});
    }
    return stretches;
  }

  // Gives a trail if the attempt is still undecided at `to`. It reads only what is new.
  std::optional<Trail> follow(const Cursor& from, Offset to) {
    const Compiled& pattern = source_->pattern();
    if (is_device_ || !pattern.automaton || !pattern.program.registers.empty() ||
        (to == source_->input().end() && source_->input().is_last)) {
      return std::nullopt;
    }
    const HostPhase phase(context_->phase_log(), "scan");
    on_host::Engine& engine = engines_.local();
    const Automaton automaton = pattern.automaton->on_host();
    std::optional trail = from.trail.value_or(Trail{from.offset, 0});
    for (Offset end = trail->offset; trail && end < to;) {
      end = source_->cut_from(end + std::min(std::max(step_, end - trail->offset), to - end), to);
      trail = engine.follow(source_->job_on_host(engine, {trail->offset}, end), automaton,
                            trail->state);
    }
    return trail;
  }

  std::vector<Offset> unclosed_opens(Offset from, Offset to) {
    const std::vector<Stretch> stretches = cut_up(from, to);
    std::vector<std::vector<Pairing::Bracket>> loose(stretches.size());
    context_->parallel_for(stretches.size(), [&](std::size_t index) {
      const Job job =
          source_->job_on_host(engines_.local(), {stretches[index].from}, stretches[index].to);
      Pairing own;
      own.add(job.tokens, job.first_token(), [](Offset /*open*/, Offset /*close*/) {});
      for (const auto [token, byte] : own.loose()) {
        loose[index].push_back({job.origin + job.tokens.starts[token], byte});
      }
    });
    Pairing all;
    for (const auto& brackets : loose) {
      std::ranges::for_each(brackets, [&](Pairing::Bracket bracket) { all.add(bracket); });
    }
    std::vector<Offset> opens;
    for (const Pairing::Bracket bracket : all.loose()) {
      if (bracket.is_open()) {
        opens.push_back(bracket.place);
      }
    }
    return opens;
  }

  // Or each such Open would hold up its stretch, and one core would have to lex all the rest.
  void learn_unclosed_opens(Offset from, Offset limit, std::span<Stretch> later) {
    Input& input = source_->input();
    input.unclosed_opens = unclosed_opens(from, input.is_last ? input.end() : limit);
    context_->parallel_for(input.is_last ? later.size() : 0, [&](std::size_t index) {
      Found& found = later[index].found;
      if (found.next.offset >= from && found.next.offset < later[index].to) {
        found.add(source_->scan_on_host(engines_.local(), found.next, later[index].to));
      }
    });
  }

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
  Offset go_on(Found& all, Offset end, Offset reach, Offset limit, std::span<Stretch> later = {}) {
    const Offset undecided = end - std::min(end, all.next.offset);
    if (source_->pattern().has_brackets && undecided > step_ && !source_->input().unclosed_opens) {
      learn_unclosed_opens(all.next.offset, limit, later);
    }
    reach = std::max(reach, undecided);
    Stretch more{all.next.offset, source_->cut_from(end + std::min(reach, limit - end), limit)};
    if (is_device_) {
      source_->scan_on_device(*context_, {&more, 1});
    } else {
      more.found = source_->scan_on_host(engines_.local(), all.next, more.to);
    }
    all.add(std::move(more.found));
    return more.to;
  }

  Context* context_;
  bool is_device_;
  Offset step_;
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

Found place(Context& context, Backend backend, const Source& source, const Cursor& from,
            Offset to) {
  const Offset size = to - from.offset;
  const auto work = source.pattern().automaton
                        ? context.work_to_place([&] { return work_of(source, size); })
                        : std::nullopt;
  if (!work || is_mostly_undecided(source, from, to, context)) {
    return Side(context, work ? Backend::host : backend, source).scan(from, to);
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

}  // namespace

std::size_t most_device_bytes(Context& context) {
  const std::size_t roomy = context.device().info().memory_bytes / 48;
  return std::min(roomy, 64 * std::min(roomy, context.chunk_bytes_or(roomy)));
}

Found advance(Context& context, Backend backend, const Source& source, const Cursor& from,
              Offset to) {
  Found found = place(context, backend, source, from, to);
  found.next.read_to = to;
  return found;
}

}  // namespace lockstep::scan
