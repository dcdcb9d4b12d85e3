// Files go through a pipeline in groups: listed in order, read and worked on by every core, and
// printed in order. Small files share a batch.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <lockstep/files.hpp>
#include <lockstep/input_file.hpp>

#include "cli/commands.hpp"
#include "cli/file_walk.hpp"
#include "gpu/runtime/in_order.hpp"

namespace lockstep::cli {

template <class Result>
struct FileJob : FileWalk::Entry {
  Result result{};
};

// Calls work() on groups of FileJob<Result>, and then show() on each job that has no error, in
// order. An error is reported in its turn, as is an InputError from show(), and the rest go on.
template <class Result, class Work, class Show>
Status run_on_files(const std::vector<std::string>& paths, const Work& work, const Show& show) {
  constexpr std::size_t group_files = 64;
  using Group = std::vector<FileJob<Result>>;
  FileWalk walk(paths);
  Status status = Status::passed;
  run_in_order(
      [&] {
        Group group;
        for (std::optional<FileWalk::Entry> entry;
             group.size() < group_files && (entry = walk.next());) {
          group.push_back({std::move(*entry)});
        }
        return group.empty() ? std::nullopt : std::optional(std::move(group));
      },
      [&](Group group) {
        work(group);
        return group;
      },
      [&](Group group) {
        for (FileJob<Result>& job : group) {
          if (!job.attempt([&] { show(job); })) {
            complain(job.error);
            status = Status::bad_input;
          }
        }
      });
  return status;
}

// Small files, end to end, and the job that waits for each.
template <class Job>
class FileBatch {
 public:
  // It is full at `batch_bytes`, and takes files of less than `file_bytes`.
  FileBatch(std::size_t batch_bytes, std::size_t file_bytes)
      : batch_bytes_(batch_bytes),
        file_bytes_(file_bytes),
        buffer_(std::make_unique_for_overwrite<std::uint8_t[]>(batch_bytes + file_bytes)) {}

  // Returns false if the file is too long. Its first bytes then fill room().
  bool add(InputFile& file, Job& job) {
    const std::size_t size = file.read(room()).size();
    if (size < file_bytes_) {
      offsets_.push_back(offsets_.back() + size);
      jobs_.push_back(&job);
    }
    return size < file_bytes_;
  }

  void clear() {
    jobs_.clear();
    offsets_ = {0};
  }

  [[nodiscard]] bool is_full() const { return offsets_.back() >= batch_bytes_; }
  [[nodiscard]] std::span<std::uint8_t> room() { return {&buffer_[offsets_.back()], file_bytes_}; }
  [[nodiscard]] Files files() const { return {{buffer_.get(), offsets_.back()}, offsets_}; }
  [[nodiscard]] Job& job(std::size_t index) const { return *jobs_[index]; }
  [[nodiscard]] std::span<const std::uint8_t> bytes_of(std::size_t index) const {
    return {&buffer_[offsets_[index]], &buffer_[offsets_[index + 1]]};
  }

 private:
  std::size_t batch_bytes_, file_bytes_;
  std::unique_ptr<std::uint8_t[]> buffer_;
  std::vector<std::uint64_t> offsets_{0};
  std::vector<Job*> jobs_;
};

}  // namespace lockstep::cli
