#pragma once

#include <string>
#include <string_view>

#include <lockstep/scan_types.hpp>

namespace lockstep::tests {

inline scan::ByteView bytes_of(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string filled(std::string_view piece, std::size_t size) {
  std::string text;
  while (text.size() < size) {
    text += piece;
  }
  return text;
}

}  // namespace lockstep::tests
