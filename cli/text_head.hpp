#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <span>
#include <string>

#include <lockstep/input_file.hpp>

#include "gpu/runtime/byte_order_mark.hpp"

namespace lockstep::cli {

// The length of the file's BOM. Throws InputError, naming the file, if it starts as no source or
// log in an 8-bit encoding does.
inline std::size_t check_head(const std::string& path, std::span<const std::uint8_t> head) {
  const std::string_view text(reinterpret_cast<const char*>(head.data()), head.size());
  try {
    if (text.starts_with("\x1F\x8B\x08")) {
      throw InputError("is compressed; pipe it through zcat");
    }
    return byte_order_mark_length(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", printable(path), error.what()));
  }
}

}  // namespace lockstep::cli
