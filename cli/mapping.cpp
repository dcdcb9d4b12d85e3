#include "cli/mapping.hpp"

#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <mutex>
#include <set>
#include <utility>

#include <lockstep/error.hpp>
#include <lockstep/input_file.hpp>

namespace lockstep::cli {
namespace {

// The handler may take this, because no holder of it touches a mapped byte.
std::mutex mappings_mutex;
std::set<Mapping*> mappings;

}  // namespace

Mapping::Mapping(int descriptor, std::uint64_t offset, std::uint64_t most_bytes) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0 || std::cmp_less_equal(status.st_size, offset)) {
    return;
  }
  const std::size_t size = std::min(status.st_size - offset, most_bytes);
  void* first = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, static_cast<off_t>(offset));
  if (first != MAP_FAILED) {
    bytes_ = {static_cast<std::uint8_t*>(first), size};
    catch_lost_pages();
    const std::scoped_lock lock(mappings_mutex);
    mappings.insert(this);
  }
}

Mapping::~Mapping() {
  if (!bytes_.empty()) {
    const std::scoped_lock lock(mappings_mutex);
    mappings.erase(this);
    munmap(bytes_.data(), bytes_.size());
  }
}

void Mapping::check_intact(const std::string& path) const {
  if (is_lost_) {
    throw InputError(printable(path) + ": shrank or failed while it was being read");
  }
}

void Mapping::catch_lost_pages() {
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO;
  action.sa_sigaction = [](int signal, siginfo_t* fault, void* /*context*/) {
    const std::scoped_lock lock(mappings_mutex);
    for (Mapping* mapping : mappings) {
      const std::span<std::uint8_t> own = mapping->bytes_;
      const auto offset = reinterpret_cast<std::uintptr_t>(fault->si_addr) -
                          reinterpret_cast<std::uintptr_t>(own.data());
      if (offset < own.size()) {
        mapping->is_lost_ = true;
        if (mmap(own.data(), own.size(), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
                 0) != MAP_FAILED) {
          return;
        }
      }
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  };
  sigaction(SIGBUS, &action, nullptr);
}

}  // namespace lockstep::cli
