// The macro table as the evaluator reads it: one block of memory, on the host or on a device.
#pragma once

#include <cstdint>

#include "gpu/directives/name.hpp"

namespace lockstep::directives {

enum class Meaning : std::uint8_t {
  unknown,
  query,  // unknown too, but its arguments can be passed over
  undefined,
  object,
  pasting,  // an object-like macro with ## in its body
  function,
};

// What a word does when it is no macro.
enum class Keyword : std::uint8_t { none, defined, true_, false_, operation };

struct MacroEntry {
  std::uint32_t hash = 0;
  Offset name = 0;  // 0 in an empty slot
  Offset body = 0, body_end = 0;
  Meaning meaning = Meaning::unknown;
  Keyword keyword = Keyword::none;
  std::uint16_t operation = 0;  // its spelling
};

struct Macros {
  static constexpr Word query_prefix = word_of("__has_");

  // The slot that has the name, or the empty one that would.
  [[nodiscard]] LOCKSTEP_INLINE std::uint32_t slot_of(const Name& name) const {
    auto slot = name.first_slot(size);
    while (slots[slot].name != 0 &&
           (slots[slot].hash != name.hash || !name.is_at({text, slots[slot].name}))) {
      slot = Name::next_slot(slot, size);
    }
    return slot;
  }

  [[nodiscard]] LOCKSTEP_INLINE MacroEntry look_up(const Name& name) const {
    MacroEntry entry = slots[slot_of(name)];
    if (entry.name == 0) {
      entry.meaning = (name.head & 0xFFFFFFFFFFFF) == query_prefix ? Meaning::query : unlisted;
    }
    return entry;
  }

  const MacroEntry* slots;
  std::uint32_t size;
  Text text;  // of the names and bodies
  Meaning unlisted;
};

}  // namespace lockstep::directives
