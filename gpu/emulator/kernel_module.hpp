#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <lockstep/emulator/module.hpp>

namespace lockstep::emulator {

struct Variable {
  std::string name;
  std::span<std::byte> bytes;
};

// One library's kernels as the host compiler built them. Its symbol table gives the bounds of
// `__shared__` and `__device__` variables.
class KernelModule {
 public:
  explicit KernelModule(void* entry);

  [[nodiscard]] const void* exported(const char* table_type) const;

  // Whether the address is in the module's code, constants or variables.
  [[nodiscard]] bool holds(const void* address) const;
  // Whether it is the host compiler's flag for a shared variable whose type has a constructor.
  [[nodiscard]] bool is_guard(const void* address) const;
  // These give an empty variable if there is none.
  [[nodiscard]] Variable global_at(const void* address) const;
  // The shared variable that is nearest, for the calling OS thread.
  [[nodiscard]] Variable shared_near(const void* address) const;
  [[nodiscard]] std::byte* dynamic_shared() const { return entry_->dynamic_shared(); }

 private:
  struct Symbol {
    std::string name;
    std::size_t bytes;
  };
  using Symbols = std::map<std::uintptr_t, Symbol>;

  void read_symbols();
  [[nodiscard]] std::byte* thread_local_block() const {
    return dynamic_shared() - dynamic_shared_offset_;
  }

  std::string path_;
  const ModuleEntry* entry_;
  std::byte* base_;
  std::size_t image_bytes_ = 0;
  std::size_t dynamic_shared_offset_ = 0;
  Symbols globals_;                  // by offset from base_
  Symbols shared_;                   // by offset in the thread-local block
  std::set<std::uintptr_t> guards_;  // likewise
};

}  // namespace lockstep::emulator
