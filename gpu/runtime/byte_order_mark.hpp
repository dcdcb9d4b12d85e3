#pragma once

#include <string_view>

#include <lockstep/error.hpp>

namespace lockstep {

// That of the UTF-8 BOM at a file's start, or 0. Throws InputError for a wider encoding's.
inline std::size_t byte_order_mark_length(std::string_view head) {
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF") ||
      head.starts_with(std::string_view("\0\0\xFE\xFF", 4))) {
    throw InputError("is UTF-16 or UTF-32; convert it with iconv -t UTF-8");
  }
  return head.starts_with("\xEF\xBB\xBF") ? 3 : 0;
}

}  // namespace lockstep
