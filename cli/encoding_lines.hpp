#pragma once

#include <cstdint>
#include <span>
#include <string>

#include <lockstep/encoding_types.hpp>

#include "cli/run_commands.hpp"

namespace lockstep::cli {

struct EncodingResult {
  encoding::Report report;
  Backend backend{};
  std::span<const std::uint64_t> histogram{};  // empty unless asked for
};

// With its newline.
std::string encoding_line(const std::string& path, const EncodingResult& result, Format format);

}  // namespace lockstep::cli
