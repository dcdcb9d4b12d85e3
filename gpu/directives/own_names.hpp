#pragma once

#include <cstdint>

#include "gpu/directives/kinds.hpp"
#include "gpu/directives/tokenizer.hpp"

namespace lockstep::directives {

// Where a file first defines or undefines each name: a hash table that many threads fill.
struct OwnNames {
  using Slot = unsigned long long;  // a name's hash, above its offset
  static constexpr Slot empty = ~Slot{0};
  static constexpr unsigned slots_per_name = 2;

  // Of the define or undef at this offset. False if it has none.
  LOCKSTEP_INLINE bool read_name(Offset directive, Name& name) const {
    Reader reader(text, directive);
    read_kind(reader);
    return read_identifier(reader, name);
  }

  template <class Atomics>
  LOCKSTEP_INLINE void add(Offset directive) const {
    if (Name name{{text, directive}, 0, 0}; read_name(directive, name)) {
      add<Atomics>(name);
    }
  }

  // Atomics has swap_if_equal() and lower_to().
  template <class Atomics>
  LOCKSTEP_INLINE void add(const Name& name) const {
    const Slot own = Slot{name.hash} << 32 | name.start.at();
    for (auto slot = name.first_slot(size);; slot = Name::next_slot(slot, size)) {
      const Slot found = Atomics::swap_if_equal(slots[slot], empty, own);
      if (found == empty) {
        return;
      }
      if (holds(found, name)) {
        if (own < found) {
          Atomics::lower_to(slots[slot], own);
        }
        return;
      }
    }
  }

  [[nodiscard]] LOCKSTEP_INLINE bool has_before(const Name& name, Offset offset) const {
    for (auto slot = name.first_slot(size); size > 0 && slots[slot] != empty;
         slot = Name::next_slot(slot, size)) {
      if (holds(slots[slot], name)) {
        return static_cast<Offset>(slots[slot]) < offset;
      }
    }
    return false;
  }

  [[nodiscard]] LOCKSTEP_INLINE bool holds(Slot slot, const Name& name) const {
    return slot >> 32 == name.hash && name.is_at({text, static_cast<Offset>(slot)});
  }

  Text text{};
  Slot* slots = nullptr;
  std::uint32_t size = 0;
};

}  // namespace lockstep::directives
