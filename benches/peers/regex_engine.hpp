// RE2 or Hyperscan. Each is a module of its own, which only a run of it loads.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <lockstep/scan_types.hpp>

namespace lockstep::benches {

// Appends every match.
using FindAll = std::function<void(std::string_view text, std::vector<scan::Span>& spans)>;

// Throws Unavailable if the engine refuses the expression.
extern "C" void lockstep_compile_regex(const std::string& expression, FindAll& find_all);

}  // namespace lockstep::benches
