#pragma once

#include <cstdint>
#include <span>
#include <string>

#include <lockstep/scan_types.hpp>

#include "cli/run_commands.hpp"

namespace lockstep::cli {

// What `run scan` prints for one file.
class ScanLines {
 public:
  // `skipped` bytes of the file come before what is scanned.
  ScanLines(const RunScanOptions& options, const std::string& path, std::uint64_t skipped);

  // `text` is the input from `origin` on, and reaches back to the last `passed`. No later span
  // starts before this one.
  void add(std::string& out, std::span<const scan::Span> spans, scan::ByteView text,
           std::uint64_t origin, std::uint64_t passed);
  void add_count(std::string& out) const;
  [[nodiscard]] bool is_full() const { return count_ == options_->max_count; }

 private:
  void move_to(std::uint64_t offset, scan::ByteView text, std::uint64_t origin);

  const RunScanOptions* options_;
  bool has_colour_;
  bool is_alone_;
  std::string name_;
  std::uint64_t skipped_;
  std::uint64_t count_ = 0;
  std::uint64_t offset_ = 0, line_ = 1, line_start_ = 0;
};

}  // namespace lockstep::cli
