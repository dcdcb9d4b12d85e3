#include "workloads/similarity/device_sections.hpp"

#include <algorithm>

#include "gpu/runtime/offsets.hpp"
#include "gpu/runtime/transfers.hpp"

namespace lockstep::similarity {
namespace {

constexpr std::size_t tuned_chunk_bytes = std::size_t{32} << 20;
constexpr std::size_t chunks_in_a_section = 16;

// The most that strings take on the device.
std::uint64_t footprint(std::uint64_t bytes, std::uint64_t strings) {
  return 5 * bytes + 36 * strings;
}

bool must_be_cut(Context& context, Strings set, std::uint64_t most_bytes) {
  if (footprint(set.bytes.size(), set.count()) <= most_bytes) {
    return false;
  }
  if (gpu::is_resident(context, set.offsets)) {
    return !gpu::is_resident(context, set.bytes);
  }
  return footprint(covered_bytes(set.offsets, set.bytes.size()), set.count()) > most_bytes &&
         (set.bytes.empty() || !gpu::is_resident(context, set.bytes));
}

// Each section has at least one string of each set.
std::vector<Range> cut(std::initializer_list<Strings> sets, std::uint64_t most_bytes) {
  std::vector<Range> sections;
  for (std::uint32_t first = 0; first < sets.begin()->count(); first = sections.back().end) {
    std::size_t count = sets.begin()->count() - first;
    for (const Strings& set : sets) {
      const std::uint64_t* start = &set.offsets[first];
      const auto fits = [&](const std::uint64_t& end) {
        return footprint(end - *start, &end - start) <= most_bytes;
      };
      count = std::partition_point(start + 2, start + count + 1, fits) - start - 1;
    }
    sections.push_back({first, static_cast<std::uint32_t>(first + count)});
  }
  return sections;
}

}  // namespace

DeviceSections::DeviceSections(Context& context, const Rules& rules, const Job& job, bool is_pairs,
                               gpu::Buffer<std::uint32_t>& mirror)
    : context_(&context),
      rules_(&rules),
      job_(job),
      mirror_(&mirror),
      queries_{all_of(job.queries)},
      candidates_{all_of(job.candidates)} {
  const std::uint64_t most_bytes =
      std::min(chunks_in_a_section * std::min(context.chunk_bytes_or(SIZE_MAX), tuned_chunk_bytes),
               context.device().info().memory_bytes / 16);
  if (!must_be_cut(context, job.queries, most_bytes) &&
      !must_be_cut(context, job.candidates, most_bytes)) {
    return;
  }
  job_ = on_host_.emplace(context, job).job();
  {
    // A bad string must not wait for its section to come up.
    const HostPhase phase(context.phase_log(), "check");
    check_strings(context, rules, job_);
  }
  if (is_pairs) {
    queries_ = candidates_ = cut({job_.queries, job_.candidates}, most_bytes);
  } else {
    queries_ = cut({job_.queries}, most_bytes);
    candidates_ = cut({job_.candidates}, most_bytes);
  }
}

DeviceSets& DeviceSections::load(Range queries, Range candidates) {
  if (!sets_ || loaded_ != std::array{queries, candidates}) {
    loaded_ = {queries, candidates};
    sets_.reset();
    scratch_.emplace(context_->workspace());
    sets_.emplace(*context_, *scratch_, *rules_, job_, loaded_, *mirror_);
  }
  return *sets_;
}

}  // namespace lockstep::similarity
