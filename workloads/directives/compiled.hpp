#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "gpu/directives/macros.hpp"

namespace lockstep::directives {

struct Compiled {
  // The table in `image`, or in a copy of it.
  [[nodiscard]] Macros view(std::span<const MacroEntry> copy) const {
    const auto text = std::as_bytes(copy.subspan(slots));
    return {copy.data(), slots,
            Text::of({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()}),
            mode == Mode::open ? Meaning::unknown : Meaning::undefined};
  }
  [[nodiscard]] Macros view() const { return view(image); }

  std::vector<Macro> macros;  // as given, for the reference
  Mode mode;
  std::uint32_t slots = 0;
  std::vector<MacroEntry> image{};  // the slots, and then the text, so that one copy uploads both
};

}  // namespace lockstep::directives
