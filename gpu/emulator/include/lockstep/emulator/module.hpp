// How a kernel module shows itself to the emulator.
#pragma once

#include <cstddef>

namespace lockstep::emulator {

// As much as one block can have on an H100.
inline constexpr std::size_t max_shared_bytes = std::size_t{227} * 1024;

// Shared variables are thread-local and aligned to this, which is more than a block may declare.
// So a gap follows each, and a write past the end of one never lands in the next.
#define LOCKSTEP_SHARED_ALIGNMENT 65536

// What `lockstep_emulator_module`, the one symbol that a module exports, returns.
struct ModuleEntry {
  const void* (*find_export)(const char* table_type);
  std::byte* (*dynamic_shared)();  // of the calling OS thread
};

bool add_export(const char* table_type, const void* table);

template <class Table>
extern const bool is_exported;

}  // namespace lockstep::emulator
