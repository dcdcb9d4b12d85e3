// The scanner of clang-scan-deps. It is a module of its own, which only a run of it loads.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Appends the offset of each directive that it reports. It reads the NUL after the text.
extern "C" void lockstep_clang_scan(const std::string& text, std::vector<std::uint32_t>& offsets);
