#pragma once

#include <boost/core/noinit_adaptor.hpp>

#include <vector>

#include "gpu/directives/machine.hpp"
#include "workloads/directives/host_stops.hpp"

namespace lockstep::directives::on_host {

using Records = std::vector<Record, boost::noinit_adaptor<std::allocator<Record>>>;

// Finds a file's directives: each one's offset, end, line and kind.
class Lexer {
 public:
  // From the start of a logical line, which it numbers 1.
  Lexer(FindStops find_stops, Text text, Offset at)
      : find_stops_(find_stops), text_(text), at_(at) {}

  // `end` is the text's, or comes after an LF. Every call must be given the same records.
  void run(Offset end, Records& records) { run_within(text_, end, records); }
  // Likewise, but it seeks no directive's name past `end`. False if that may have changed a record.
  [[nodiscard]] bool try_run(Offset end, Records& records) {
    run_within({text_.bytes, end}, end, records);
    return last_name_end_ < end;
  }

  [[nodiscard]] machine::Mode mode() const { return machine::mode_of(place_.state); }
  [[nodiscard]] std::uint32_t newlines() const { return newlines_; }

 private:
  void run_within(Text readable, Offset end, Records& records);
  void run_window(const Window& window, Text readable, Offset end, Records& records);

  FindStops find_stops_;
  Text text_;
  Offset at_, last_name_end_ = 0;
  machine::Place place_;
  std::uint32_t newlines_ = 0;
  bool is_in_directive_ = false;
};

}  // namespace lockstep::directives::on_host
