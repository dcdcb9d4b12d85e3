#include "gpu/runtime/machine.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/info.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "build_digest.hpp"

namespace lockstep {
namespace {

std::string cpu_model() {
  std::ifstream lines("/proc/cpuinfo");
  for (std::string line; std::getline(lines, line);) {
    if (const std::size_t colon = line.find(": ");
        line.starts_with("model name") && colon != std::string::npos) {
      return line.substr(colon + 2);
    }
  }
  return "an unnamed CPU";
}

}  // namespace

double memory_bytes() {
  const double machine =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  const double most = std::min(machine, static_cast<double>(address_space.rlim_cur));
  double container = 0;
  return std::ifstream("/sys/fs/cgroup/memory.max") >> container ? std::min(most, container) : most;
}

Machine Machine::with_card(std::string card) {
  return {fmt::format("{}, {} threads", cpu_model(), tbb::info::default_concurrency()),
          std::move(card), build_digest};
}

}  // namespace lockstep
