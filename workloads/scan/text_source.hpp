#pragma once

#include "workloads/scan/source.hpp"

namespace lockstep::scan {

// The host must be able to read the input. A safe cut is a line's start that no token but
// whitespace crosses.
Offset safe_cut_from(const Input& input, Offset offset, Offset limit);
// The start of the bytes at hand, if there is none after `floor`.
Offset safe_cut_up_to(const Input& input, Offset offset, Offset floor = 0);

// Text in host memory, cut between lines.
class TextSource : public Source {
 public:
  using Source::Source;

  [[nodiscard]] std::string_view kind() const override { return "text"; }
  [[nodiscard]] Offset cut_from(Offset offset, Offset limit) const override {
    return safe_cut_from(input(), offset, limit);
  }
  Job job_on_host(on_host::Engine& engine, const Cursor& from, Offset to) const override;
  Found scan_on_host(on_host::Engine& engine, const Cursor& from, Offset to) const override;
  void scan_on_device(Context& context, std::span<Stretch> stretches) const override;

  // No scan from here on reads a byte before this.
  [[nodiscard]] Offset needed_from(on_host::Engine& engine, Offset from) const;

 private:
  // A safe cut with that many significant tokens between it and the line of `from`. The start of
  // the bytes at hand, if there is none after `floor`.
  [[nodiscard]] Offset cut_before(on_host::Engine& engine, Offset from, unsigned tokens,
                                  Offset floor = 0) const;
  // The first in [from, to), or else `to`.
  [[nodiscard]] Offset clue_from(on_host::Engine& engine, Offset from, Offset to) const;
  // A cut from `from` on with no clue soon after it, or else `to`.
  [[nodiscard]] Offset end_of_clues(on_host::Engine& engine, Offset from, Offset to) const;
  // All that a scan of this stretch reads.
  [[nodiscard]] Window window(on_host::Engine& engine, Offset from, Offset to) const;
  [[nodiscard]] Window with_margins(Offset begin, Offset to) const;
  [[nodiscard]] Job job(const Window& window, TokenView tokens, const Cursor& from) const;
};

// The lines between two safe cuts, with so many bytes before and after them if there are.
Window lines(const Input& input, Offset begin, Offset end, Offset before = 128, Offset after = 0);

}  // namespace lockstep::scan
