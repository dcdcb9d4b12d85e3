// Linked into every kernel module.
#include <cstddef>
#include <map>
#include <string_view>

#include <lockstep/emulator/module.hpp>

// The link gives every `extern __shared__` array this address.
extern "C" {
alignas(LOCKSTEP_SHARED_ALIGNMENT) thread_local std::byte
    lockstep_dynamic_shared[lockstep::emulator::max_shared_bytes + 4096];
}

namespace lockstep::emulator {
namespace {

std::map<std::string_view, const void*>& exports() {
  static std::map<std::string_view, const void*> tables;
  return tables;
}

const void* find_export(const char* table_type) {
  const auto found = exports().find(table_type);
  return found == exports().end() ? nullptr : found->second;
}

}  // namespace

bool add_export(const char* table_type, const void* table) {
  return exports().emplace(table_type, table).second;
}

}  // namespace lockstep::emulator

extern "C" [[gnu::visibility("default")]] const lockstep::emulator::ModuleEntry*
lockstep_emulator_module() {
  static constexpr lockstep::emulator::ModuleEntry entry{
      lockstep::emulator::find_export, []() -> std::byte* { return lockstep_dynamic_shared; }};
  return &entry;
}
