#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <lockstep/context.hpp>
#include <lockstep/scan_types.hpp>

#include "cli/run_commands.hpp"
#include "cli/text_output.hpp"

namespace lockstep::cli {

// What `run scan` prints for one file. The context's threads format it, a little at a time.
class ScanLines {
 public:
  using Write = std::function<void(std::string_view)>;

  // `skipped` bytes of the file come before what is scanned.
  ScanLines(const RunScanOptions& options, Context& context, const std::string& path,
            std::uint64_t skipped, Write write);

  // `text` is the input from `origin` on, and reaches back to the last `passed`. No later span
  // starts before this one.
  void add(std::span<const scan::Span> spans, scan::ByteView text, std::uint64_t origin,
           std::uint64_t passed);
  void add_count() const;
  [[nodiscard]] bool is_full() const { return count_ == options_->max_count; }

 private:
  struct Place {
    void move_to(std::uint64_t end, scan::ByteView text, std::uint64_t origin);

    std::uint64_t offset = 0, line = 1, line_start = 0;
  };

  // The matches that start in some bytes.
  struct Piece {
    Place place;
    std::uint64_t end = 0;
    std::span<const scan::Span> spans;
    OutputText out;
  };

  void find_places(std::span<Piece> pieces, scan::ByteView text, std::uint64_t origin) const;
  void format(Piece& piece, scan::ByteView text, std::uint64_t origin) const;

  const RunScanOptions* options_;
  Context* context_;
  Write write_;
  bool has_colour_;
  bool is_alone_;
  std::string name_;
  std::uint64_t skipped_;
  std::uint64_t count_ = 0;
  Place place_;
  std::vector<Piece> pieces_;
};

}  // namespace lockstep::cli
