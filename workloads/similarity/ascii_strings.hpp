#pragma once

#include <algorithm>
#include <cstring>

#include <lockstep/similarity_types.hpp>

namespace lockstep::similarity {

// Tells which strings are ASCII, and so need no decoding. It reads across their ends, since a loop
// for each short string would cost more than scoring it.
class AsciiStrings {
 public:
  // Of the strings before `end`, whose offsets have been checked.
  AsciiStrings(Strings set, std::size_t end)
      : bytes_(set.bytes.first(set.offsets[end])), offsets_(set.offsets) {}

  // The indices must rise.
  bool has(std::size_t index) {
    if (offsets_[index + 1] > ascii_end_) {
      find_ascii_end(std::max(ascii_end_, offsets_[index]));
    }
    return offsets_[index + 1] <= ascii_end_;
  }

 private:
  void find_ascii_end(std::uint64_t place) {
    for (std::uint64_t eight = 0; place + sizeof eight <= bytes_.size(); place += sizeof eight) {
      std::memcpy(&eight, &bytes_[place], sizeof eight);
      if ((eight & 0x8080808080808080) != 0) {
        break;
      }
    }
    while (place < bytes_.size() && bytes_[place] < 0x80) {
      ++place;
    }
    ascii_end_ = place;
  }

  ByteView bytes_;
  std::span<const std::uint64_t> offsets_;
  std::uint64_t ascii_end_ = 0;
};

}  // namespace lockstep::similarity
