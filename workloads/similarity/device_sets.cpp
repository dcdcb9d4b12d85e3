#include "workloads/similarity/device_sets.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "gpu/runtime/in_parts.hpp"
#include "gpu/runtime/transfers.hpp"
#include "gpu/runtime/utf8.hpp"

namespace lockstep::similarity {
namespace {

constexpr std::size_t summary_words = sizeof(Summary) / sizeof(std::uint32_t);
// So few lengths cost less to bring along with the summary than to ask for later.
constexpr std::size_t max_eager_lengths = 16384;
constexpr std::size_t few_strings = 64;
constexpr unsigned max_two_digit_bits = 10;

// Only the section's own bytes go up, unless its offsets are resident or plainly bad.
Strings make_resident(Context& context, gpu::Scratch& scratch, Strings set, Range section) {
  constexpr std::size_t offsets_in_a_task = std::size_t{1} << 16;
  const auto offsets = set.offsets = set.offsets.subspan(section.first, section.size() + 1);
  std::unique_ptr<std::uint64_t[]> moved;
  if (!gpu::is_resident(context, offsets) && !gpu::is_resident(context, set.bytes) &&
      offsets.front() <= offsets.back() && offsets.back() <= set.bytes.size()) {
    set.bytes = set.bytes.first(offsets.back()).subspan(offsets.front());
    if (const std::uint64_t origin = offsets.front(); origin != 0) {
      moved = std::make_unique_for_overwrite<std::uint64_t[]>(offsets.size());
      set.offsets = {moved.get(), offsets.size()};
      in_parts(context, offsets.size(), offsets_in_a_task, [&](std::size_t first, std::size_t end) {
        std::ranges::transform(offsets.first(end).subspan(first), &moved[first],
                               [origin](std::uint64_t offset) { return offset - origin; });
      });
    }
  }
  return {gpu::make_resident(context, scratch, set.bytes),
          gpu::make_resident(context, scratch, set.offsets)};
}

template <class T>
std::span<const T> readable(Context& context, std::span<const T> array, std::vector<T>& copy) {
  return gpu::is_resident(context, array) ? copy = gpu::download(context, array) : array;
}

}  // namespace

JobOnHost::JobOnHost(Context& context, const Job& job) : job_(job) {
  job_.queries = {readable(context, job.queries.bytes, copies_[0].bytes),
                  readable(context, job.queries.offsets, copies_[0].offsets)};
  job_.candidates = job.is_within
                        ? job_.queries
                        : Strings{readable(context, job.candidates.bytes, copies_[1].bytes),
                                  readable(context, job.candidates.offsets, copies_[1].offsets)};
}

DeviceSets::DeviceSets(Context& context, gpu::Scratch& scratch, const Rules& rules, const Job& job,
                       std::array<Range, 2> sections, gpu::Buffer<std::uint32_t>& mirror)
    : context_(&context),
      rules_(&rules),
      job_(&job),
      sections_(sections),
      is_within_(job.is_within && sections[0] == sections[1]) {
  census_.utf8 = rules.costs.utf8;
  // Two digits cost the bit kernels nothing, and a byte has two.
  census_.needs_classes = census_.utf8 || rules.recurrence.mode != Mode::bits;
  census_.sets[0] = make_resident(context, scratch, job.queries, sections[0]);
  if (!is_within_) {
    census_.sets[1] = make_resident(context, scratch, job.candidates, sections[1]);
  }
  take_census(scratch, mirror);
  if (summary_.is_faulty != 0) {
    throw_cause();
  }
  if (rules.costs.matrix) {
    renumber_by_matrix(*rules.costs.matrix);
  }
  check_score_range(rules, {summary_.longest[0], summary_.longest[is_within_ ? 0 : 1]});
  choose_alphabet();
  words_ = scratch.take<Word>(summary_.words[1]);
  gpu::kernels<SymbolKernels>(context.device())
      .write_words(context.stream(), census_, alphabet_, words_);
}

// The lengths, the summary and the classes lie in a row, so that one copy brings all that is
// needed.
void DeviceSets::take_census(gpu::Scratch& scratch, gpu::Buffer<std::uint32_t>& mirror) {
  const std::size_t strings = census_.strings();
  const std::size_t summary_at = divide_up<std::size_t>(strings, 4) * 4;
  const std::size_t classes_at = summary_at + summary_words;
  const auto row = scratch.take<std::uint32_t>(
      classes_at + (census_.utf8 ? code_points : class_of_byte_.size()));
  census_.lengths = row.data();
  census_.summary = reinterpret_cast<Summary*>(&row[summary_at]);
  census_.class_of = &row[classes_at];
  census_.first_words = scratch.take<std::uint64_t>(strings + 1).data();
  if (census_.utf8) {
    census_.starts = scratch.take<std::uint32_t>(census_.blocks()).data();
    census_.earlier = scratch.take<std::uint64_t>(census_.blocks() + 1).data();
  }
  gpu::Stream& stream = context_->stream();
  stream.fill_bytes(row.subspan(strings), 0);
  gpu::kernels<SymbolKernels>(context_->device())
      .take_census(stream, context_->workspace(), census_);

  has_lengths_.fill(strings <= max_eager_lengths);
  const std::size_t first = has_lengths_[0] ? 0 : summary_at;
  if (mirror.size() < classes_at + class_of_byte_.size()) {
    mirror = {context_->device(), classes_at + class_of_byte_.size(), gpu::Memory::pinned};
  }
  mirror_ = mirror.span().first(classes_at + class_of_byte_.size());
  stream.copy(row.first(mirror_.size()).subspan(first), mirror_.subspan(first));
  stream.wait();
  std::memcpy(&summary_, &mirror_[summary_at], sizeof summary_);
  std::ranges::copy(mirror_.subspan(classes_at), class_of_byte_.begin());
}

// The device finds that something is wrong. The host looks only to say what.
void DeviceSets::throw_cause() const {
  check_strings(*context_, *rules_, JobOnHost(*context_, *job_).job());
  throw gpu::Error("the device found a fault in the strings that the host does not find");
}

// Bytes that score alike share a class, and classes that do not occur take no row of the profile.
void DeviceSets::renumber_by_matrix(const Matrix& matrix) {
  std::array<std::uint32_t, Matrix::max_classes> renumbered{};
  summary_.classes = 0;
  for (std::size_t byte = 0; byte < class_of_byte_.size(); ++byte) {
    if (class_of_byte_[byte] == 0) {
      continue;
    }
    const std::uint8_t of_matrix = matrix.class_of[byte];
    if (of_matrix == Matrix::no_class) {
      throw_cause();
    }
    if (renumbered[of_matrix] == 0) {
      renumbered[of_matrix] = ++summary_.classes;
      matrix_class_[summary_.classes] = of_matrix;
    }
    class_of_byte_[byte] = renumbered[of_matrix];
  }
  context_->stream().copy(class_of_byte_, std::span(census_.class_of, class_of_byte_.size()));
}

void DeviceSets::choose_alphabet() {
  const auto bits =
      static_cast<unsigned>(std::bit_width(census_.needs_classes ? summary_.classes : UINT8_MAX));
  unsigned digits = 4;
  if (rules_->recurrence.mode == Mode::bits) {
    digits = bits <= max_two_digit_bits ? 2 : 4;
  } else if (rules_->costs.matrix ||
             (summary_.classes < table_stride && rules_->tuning.tier != Tier::digits)) {
    digits = 1;
  }
  alphabet_ = {summary_.classes + 1, digits, divide_up(bits, digits)};
}

std::span<const std::uint32_t> DeviceSets::lengths(Range strings) {
  const std::size_t queries = census_.sets[0].count();
  const std::size_t set = strings.first < queries ? 0 : 1;
  if (!std::exchange(has_lengths_[set], true)) {
    const std::size_t count = census_.sets[set].count();
    context_->stream().copy({&census_.lengths[set * queries], count},
                            mirror_.subspan(set * queries, count));
    context_->stream().wait();
  }
  return mirror_.subspan(strings.first, strings.size());
}

Extent DeviceSets::extent(unsigned set, Range range) {
  const auto first =
      static_cast<std::uint32_t>(set * census_.sets[0].count()) - sections_[set].first;
  Extent extent{{first + range.first, first + range.end}, 0, 0};
  if (range.size() <= few_strings) {
    extent.lengths = lengths(extent.strings);
  }
  if (range.size() == census_.sets[set].count()) {
    return {extent.strings, summary_.words[set] - set * summary_.words[0], summary_.longest[set],
            extent.lengths};
  }
  for (const std::uint32_t length : lengths(extent.strings)) {
    extent.words += words_for(length);
    extent.longest = std::max(extent.longest, length);
  }
  return extent;
}

Sweep DeviceSets::sweep() const {
  Sweep sweep{};
  sweep.words = words_.data();
  sweep.first_words = census_.first_words;
  sweep.lengths = census_.lengths;
  sweep.alphabet = alphabet_;
  sweep.recurrence = rules_->recurrence;
  sweep.match_entry = sweep.recurrence.entry(rules_->costs.match);
  sweep.mismatch_entry = sweep.recurrence.entry(-rules_->costs.mismatch);
  return sweep;
}

int DeviceSets::substitution(unsigned query_class, unsigned candidate_class) const {
  if (const auto& matrix = rules_->costs.matrix) {
    return matrix->scores[matrix_class_[query_class]][matrix_class_[candidate_class]];
  }
  return query_class == candidate_class ? rules_->costs.match : -rules_->costs.mismatch;
}

}  // namespace lockstep::similarity
