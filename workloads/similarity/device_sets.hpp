#pragma once

#include "gpu/similarity/sweep.hpp"
#include "workloads/similarity/job.hpp"

namespace lockstep::similarity {

// Some strings of one set, numbered through both.
struct Extent {
  [[nodiscard]] bool is_uniform() const {
    return words == std::uint64_t{words_for(longest)} * strings.size();
  }

  Range strings;
  std::uint64_t words;
  std::uint32_t longest;
  std::span<const std::uint32_t> lengths{};  // only if they are few
};

// A job, with a copy of each array that the host may be unable to read.
class JobOnHost {
 public:
  JobOnHost(Context& context, const Job& job);
  JobOnHost(const JobOnHost&) = delete;
  JobOnHost& operator=(const JobOnHost&) = delete;
  ~JobOnHost() = default;

  [[nodiscard]] const Job& job() const { return job_; }

 private:
  std::array<StringList, 2> copies_;
  Job job_;
};

// Some queries and candidates on the device, checked and turned into words. Waits once for the
// stream.
class DeviceSets {
 public:
  // `mirror` is pinned memory to reuse. It, the job and the scratch must outlive this.
  DeviceSets(Context& context, gpu::Scratch& scratch, const Rules& rules, const Job& job,
             std::array<Range, 2> sections, gpu::Buffer<std::uint32_t>& mirror);

  // The ranges are numbered as in the job.
  Extent queries(Range range) { return extent(0, range); }
  Extent candidates(Range range) { return extent(is_within_ ? 0 : 1, range); }
  // Downloads them if it has not yet.
  std::span<const std::uint32_t> lengths(Range strings);

  // With the fields set that say where the strings are and how symbols score.
  [[nodiscard]] Sweep sweep() const;
  // Of two classes, if the alphabet has one digit.
  [[nodiscard]] int substitution(unsigned query_class, unsigned candidate_class) const;

 private:
  void take_census(gpu::Scratch& scratch, gpu::Buffer<std::uint32_t>& mirror);
  [[noreturn]] void throw_cause() const;
  void renumber_by_matrix(const Matrix& matrix);
  void choose_alphabet();
  Extent extent(unsigned set, Range range);

  Context* context_;
  const Rules* rules_;
  const Job* job_;
  std::array<Range, 2> sections_;
  bool is_within_;
  Census census_{};
  Summary summary_{};
  Alphabet alphabet_{};
  std::span<Word> words_;
  std::array<std::uint32_t, 256> class_of_byte_{};
  std::array<std::uint8_t, table_stride> matrix_class_{};  // of each class here
  std::span<std::uint32_t> mirror_;  // of the lengths, the summary and the classes
  std::array<bool, 2> has_lengths_{};
};

}  // namespace lockstep::similarity
