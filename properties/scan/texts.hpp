#pragma once

#include <string>
#include <string_view>

#include <lockstep/scan_types.hpp>

#include "properties/support/text_bytes.hpp"

namespace lockstep::tests {

inline std::string filled(std::string_view piece, std::size_t size) {
  std::string text;
  while (text.size() < size) {
    text += piece;
  }
  return text;
}

}  // namespace lockstep::tests
