#include "gpu/runtime/size_limit.hpp"

#include <fmt/core.h>

#include <filesystem>

#include <lockstep/error.hpp>

#include "gpu/runtime/machine.hpp"

namespace lockstep {

SizeLimit SizeLimit::of_memory(unsigned parts) {
  static const double memory = memory_bytes();
  return {static_cast<std::uint64_t>(memory / parts), parts};
}

void SizeLimit::refuse(std::string_view what) const {
  throw InputError(
      fmt::format("{} is over the limit of {} MiB{}", what, bytes >> 20,
                  parts_of_memory == 0 ? "" : fmt::format(", 1/{} of memory", parts_of_memory)));
}

std::uint64_t known_size(const std::string& path) {
  std::error_code not_regular;
  const std::uint64_t size =
      std::filesystem::file_size(path == "-" ? "/dev/stdin" : path, not_regular);
  return not_regular ? 0 : size;
}

}  // namespace lockstep
