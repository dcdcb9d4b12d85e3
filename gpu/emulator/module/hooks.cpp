// Kernels are compiled with -fsanitize=thread,alignment, which calls a hook before every access.
// These stand in for the sanitizers' libraries, privately in each module.
#include <cstddef>
#include <cstdint>

#include <lockstep/emulator/calls.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-*): the compiler fixes these signatures

using lockstep::emulator::access;
using lockstep::emulator::AccessKind;

#define LOCKSTEP_ACCESS_HOOK(name, bytes, kind)                                          \
  void __tsan_##name##bytes(void* address) { access(address, bytes, AccessKind::kind); } \
  void __tsan_unaligned_##name##bytes(void* address) { access(address, bytes, AccessKind::kind); }

#define LOCKSTEP_ACCESS_HOOKS(bytes)                      \
  LOCKSTEP_ACCESS_HOOK(read, bytes, read)                 \
  LOCKSTEP_ACCESS_HOOK(write, bytes, write)               \
  LOCKSTEP_ACCESS_HOOK(volatile_read, bytes, strong_read) \
  LOCKSTEP_ACCESS_HOOK(volatile_write, bytes, strong_write)

// The module's host code uses these, for guards of statics and the like.
#define LOCKSTEP_ATOMIC_UPDATE_HOOK(bits, name, builtin)                                \
  Bits##bits __tsan_atomic##bits##_##name(Bits##bits* address, Bits##bits value, int) { \
    return builtin(address, value, __ATOMIC_SEQ_CST);                                   \
  }

#define LOCKSTEP_ATOMIC_EXCHANGE_HOOK(bits, name)                                               \
  int __tsan_atomic##bits##_##name(Bits##bits* address, Bits##bits* expected, Bits##bits value, \
                                   int, int) {                                                  \
    return __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST,       \
                                       __ATOMIC_SEQ_CST);                                       \
  }

#define LOCKSTEP_ATOMIC_HOOKS(bits)                                                               \
  using Bits##bits = std::uint##bits##_t;                                                         \
  Bits##bits __tsan_atomic##bits##_load(const Bits##bits* address, int) {                         \
    return __atomic_load_n(address, __ATOMIC_SEQ_CST);                                            \
  }                                                                                               \
  void __tsan_atomic##bits##_store(Bits##bits* address, Bits##bits value, int) {                  \
    __atomic_store_n(address, value, __ATOMIC_SEQ_CST);                                           \
  }                                                                                               \
  Bits##bits __tsan_atomic##bits##_compare_exchange_val(Bits##bits* address, Bits##bits expected, \
                                                        Bits##bits value, int, int) {             \
    return __sync_val_compare_and_swap(address, expected, value);                                 \
  }                                                                                               \
  LOCKSTEP_ATOMIC_UPDATE_HOOK(bits, exchange, __atomic_exchange_n)                                \
  LOCKSTEP_ATOMIC_UPDATE_HOOK(bits, fetch_add, __atomic_fetch_add)                                \
  LOCKSTEP_ATOMIC_UPDATE_HOOK(bits, fetch_sub, __atomic_fetch_sub)                                \
  LOCKSTEP_ATOMIC_UPDATE_HOOK(bits, fetch_or, __atomic_fetch_or)                                  \
  LOCKSTEP_ATOMIC_EXCHANGE_HOOK(bits, compare_exchange_strong)                                    \
  LOCKSTEP_ATOMIC_EXCHANGE_HOOK(bits, compare_exchange_weak)

extern "C" {

LOCKSTEP_ACCESS_HOOKS(1)
LOCKSTEP_ACCESS_HOOKS(2)
LOCKSTEP_ACCESS_HOOKS(4)
LOCKSTEP_ACCESS_HOOKS(8)
LOCKSTEP_ACCESS_HOOKS(16)

LOCKSTEP_ATOMIC_HOOKS(8)
LOCKSTEP_ATOMIC_HOOKS(32)
LOCKSTEP_ATOMIC_HOOKS(64)

void __tsan_read_range(void* address, std::size_t bytes) {
  access(address, bytes, AccessKind::read);
}
void __tsan_write_range(void* address, std::size_t bytes) {
  access(address, bytes, AccessKind::write);
}

void __tsan_init() {}
void __tsan_func_entry(void* /*caller*/) {}
void __tsan_func_exit() {}
void __tsan_vptr_read(void** /*slot*/) {}
void __tsan_vptr_update(void** /*slot*/, void* /*table*/) {}
void __tsan_ignore_thread_begin() {}
void __tsan_ignore_thread_end() {}

// The link sends the module's calls of these three here (--wrap); clang calls __tsan_* itself.
void* __real_memmove(void* to, const void* from, std::size_t bytes);
void* __real_memset(void* to, int value, std::size_t bytes);

void* __tsan_memmove(void* to, const void* from, std::size_t bytes) {
  access(from, bytes, AccessKind::read);
  access(to, bytes, AccessKind::write);
  return __real_memmove(to, from, bytes);
}

void* __tsan_memset(void* to, int value, std::size_t bytes) {
  access(to, bytes, AccessKind::write);
  return __real_memset(to, value, bytes);
}

[[gnu::alias("__tsan_memmove")]] void* __tsan_memcpy(void*, const void*, std::size_t);
[[gnu::alias("__tsan_memmove")]] void* __wrap_memcpy(void*, const void*, std::size_t);
[[gnu::alias("__tsan_memmove")]] void* __wrap_memmove(void*, const void*, std::size_t);
[[gnu::alias("__tsan_memset")]] void* __wrap_memset(void*, int, std::size_t);

// The layout of UBSan's TypeMismatchData.
struct TypeMismatch {
  const char* file;
  std::uint32_t line, column;
  const void* type;
  std::uint8_t log2_alignment;
};

void __ubsan_handle_type_mismatch_v1(const TypeMismatch* mismatch, const void* address) {
  lockstep::emulator::misaligned(address, std::size_t{1} << mismatch->log2_alignment);
}

}  // extern "C"

// NOLINTEND(bugprone-reserved-identifier,readability-*)
