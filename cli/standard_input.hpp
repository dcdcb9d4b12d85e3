#pragma once

#include <algorithm>

#include <lockstep/error.hpp>

namespace lockstep::cli {

template <class Paths>
void check_standard_input(const Paths& paths) {
  if (std::ranges::count(paths, "-") > 1) {
    throw InputError("standard input can be read only once");
  }
}

}  // namespace lockstep::cli
