// The emulator is loaded on demand, so a program that only runs the workloads need not ship it.
#include "gpu/runtime/emulator_loader.hpp"

#include <atomic>

#include <lockstep/device.hpp>

#include "gpu/runtime/load_symbol.hpp"

namespace lockstep::gpu {
namespace {

std::atomic<Emulator*> loaded;

}  // namespace

Emulator& emulator() {
  if (loaded == nullptr) {
    void* entry = load_symbol("liblockstep_emulator.so", "lockstep_emulator");
    loaded = reinterpret_cast<Emulator* (*)()>(entry)();
  }
  return *loaded;
}

const void* emulator_kernels(const char* library, const char* table_type) {
  Emulator& device = emulator();
  const std::string module = std::string(library) + ".emulator.so";
  return device.exported(load_symbol(module, "lockstep_emulator_module"), table_type);
}

Memory memory_to_the_emulator(const void* pointer) {
  return loaded == nullptr ? Memory::pageable : emulator().memory_of(pointer);
}

}  // namespace lockstep::gpu
