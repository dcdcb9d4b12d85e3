#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <string>

#include <lockstep/error.hpp>

namespace lockstep::emulator {

inline constexpr std::size_t page_bytes = 4096;
inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

// Reserved addresses. They take no memory, and cannot be touched until they are opened.
class Pages {
 public:
  explicit Pages(std::size_t bytes)
      : data_(mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)),
        bytes_(bytes) {
    check(data_ != MAP_FAILED, bytes);
  }
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages() { munmap(data_, bytes_); }

  [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(data_); }

  void open(std::size_t offset, std::size_t bytes) const {
    check(mprotect(data() + offset, bytes, PROT_READ | PROT_WRITE) == 0, bytes);
  }
  void close(std::size_t offset, std::size_t bytes) const noexcept {
    mprotect(data() + offset, bytes, PROT_NONE);
  }
  void prefer_huge(std::size_t offset, std::size_t bytes) const noexcept {
    madvise(data() + offset, bytes, MADV_HUGEPAGE);
  }
  // A range that differs from its neighbours in this is a mapping of its own, so opening and
  // closing it splits and merges none, which would cost several times as much.
  void set_apart(std::size_t offset, std::size_t bytes, bool is_apart) const noexcept {
    madvise(data() + offset, bytes, is_apart ? MADV_RANDOM : MADV_NORMAL);
  }
  void discard(std::size_t offset, std::size_t bytes) const noexcept {
    madvise(data() + offset, bytes, MADV_DONTNEED);
  }

 private:
  static void check(bool mapped, std::size_t bytes) {
    if (!mapped) {
      throw gpu::OutOfMemory("the emulator cannot map " + std::to_string(bytes) + " bytes");
    }
  }

  void* data_;
  std::size_t bytes_;
};

}  // namespace lockstep::emulator
