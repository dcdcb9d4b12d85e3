// The device's machine, run only near the bytes that can matter.
#include "workloads/directives/host_lexer.hpp"

#include <algorithm>
#include <bit>

#include "gpu/directives/kinds.hpp"

namespace lockstep::directives::on_host {
namespace {

using machine::Mode;
using machine::state_of;

constexpr machine::Table table = machine::make_table();
constexpr machine::State unsettled = 0xFF;

// The modes between two of Stops::code. Only a slash may yet open a comment.
constexpr bool is_code(Mode mode) {
  constexpr std::array modes{Mode::code,       Mode::fresh,  Mode::line_ended, Mode::hash,
                             Mode::identifier, Mode::prefix, Mode::prefix_u,   Mode::raw_prefix,
                             Mode::exponent,   Mode::number};
  return std::ranges::find(modes, mode) != modes.end();
}
constexpr bool is_slash(Mode mode) { return mode == Mode::slash || mode == Mode::fresh_slash; }

constexpr Stops stops_in(machine::State state, bool is_in_directive) {
  const Mode mode = machine::mode_of(state);
  if (machine::splice_of(state) != machine::Splice::none) {
    return Stops::none;
  }
  switch (mode) {
    case Mode::block:
    case Mode::fresh_block:
      return Stops::block;
    case Mode::line_comment:
      return Stops::line;
    case Mode::string:
    case Mode::character:
      return Stops::directive;
    case Mode::raw:
      return Stops::code;
    default:
      break;
  }
  if (!is_code(mode)) {
    return Stops::none;
  }
  return is_in_directive ? Stops::directive : Stops::code;
}

struct Shortcuts {
  static constexpr std::size_t classes = machine::rules::samples.size();

  constexpr Shortcuts() {
    for (unsigned state = 0; state < machine::state_count; ++state) {
      stops[0][state] = stops_in(state, false);
      stops[1][state] = stops_in(state, true);
      in_code[state] = is_code(machine::mode_of(state));
    }
    for (const unsigned char first : machine::rules::samples) {
      for (const unsigned char second : machine::rules::samples) {
        settled[table.classes[first] / 4][table.classes[second] / 4] = settle(first, second);
      }
    }
  }

  constexpr machine::State settle(unsigned char first, unsigned char second) {
    const auto after = [&](machine::State state) {
      return table.next(table.next(state, table.classes[first]), table.classes[second]);
    };
    const machine::State outcome = after(state_of(Mode::code));
    for (unsigned state = 0; state < machine::state_count; state += 2) {
      if ((in_code[state] || is_slash(machine::mode_of(state))) && after(state) != outcome) {
        return unsettled;
      }
    }
    return outcome;
  }

  Stops stops[2][machine::state_count]{};
  bool in_code[machine::state_count]{};
  // The state after two bytes of code, if that does not depend on what came before them.
  machine::State settled[classes][32]{};
};

constexpr Shortcuts shortcuts;

// The first stop at or after an offset in the window.
Offset next_stop(const Window& window, Stops stops, Offset from) {
  const auto& words = window.stops[static_cast<std::size_t>(stops)];
  Offset word = from / Window::word_bytes;
  std::uint64_t bits = words[word] >> (from % Window::word_bytes) << (from % Window::word_bytes);
  while (bits == 0) {
    bits = words[++word];
  }
  return word * Window::word_bytes + std::countr_zero(bits);
}

// Takes the place from before `first` to after `last`, with no stop before that.
inline void pass_code(Text text, Offset first, Offset last, machine::Place& place) {
  const auto class_at = [&](Offset at) { return table.classes[text.bytes[at]]; };
  Offset at = last;
  for (; at > first; --at) {
    const machine::State state = shortcuts.settled[class_at(at - 1) / 4][class_at(at) / 4];
    if (state != unsettled) {
      place.state = state;
      if (at++ == last) {
        return;
      }
      break;
    }
  }
  for (; at < last; ++at) {
    place.state = table.next(place.state, class_at(at));
  }
  machine::advance(table, text, last, place);
}

std::uint32_t newlines_before(const Window& window, Offset offset) {
  const Offset word = offset / Window::word_bytes;
  const std::uint64_t earlier = (std::uint64_t{1} << (offset % Window::word_bytes)) - 1;
  return window.newlines_before[word] + std::popcount(window.newlines[word] & earlier);
}

}  // namespace

void Lexer::run_window(const Window& window, Text readable, Offset end, Records& records) {
  const Text text = text_;
  const Offset first = at_;
  machine::Place place = place_;
  bool is_in_directive = is_in_directive_;
  for (Offset at = first; at < end; ++at) {
    const Offset from = at;
    if (const Stops stops = shortcuts.stops[is_in_directive ? 1 : 0][place.state];
        stops != Stops::none) {
      at = first + std::min(next_stop(window, stops, at - first), end - first - 1);
    }
    if (shortcuts.in_code[place.state]) {
      pass_code(text, from, at, place);
    } else {
      machine::advance(table, text, at, place);
    }
    if (place.state == state_of(Mode::hash)) {
      Reader reader(readable, at);
      if (const Kind kind = read_kind(reader); kind != Kind::invalid) {
        const std::uint32_t line = 1 + newlines_ + newlines_before(window, at - first);
        records.push_back(
            {at, text.size, line, 0, no_record, no_record, kind, Value::false_, State::live, 0});
        is_in_directive = true;
      }
      last_name_end_ = reader.at();
    } else if (is_in_directive && place.state == state_of(Mode::line_ended)) {
      records.back().end = at;
      is_in_directive = false;
    }
  }
  newlines_ += window.newlines_before[divide_up(end - first, Window::word_bytes)];
  at_ = end;
  place_ = place;
  is_in_directive_ = is_in_directive;
}

void Lexer::run_within(Text readable, Offset end, Records& records) {
  Window window;
  while (at_ < end) {
    const Offset window_end = at_ + std::min(Window::bytes, end - at_);
    find_stops_(text_, at_, window_end, window);
    run_window(window, readable, window_end, records);
  }
}

}  // namespace lockstep::directives::on_host
