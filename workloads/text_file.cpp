#include "workloads/text_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <memory>
#include <system_error>

#include <lockstep/error.hpp>
#include <lockstep/input_file.hpp>

#include "workloads/byte_order_mark.hpp"

namespace lockstep {
namespace {

constexpr unsigned read_bytes = 1U << 18;

std::string read_unzipped(const std::string& path) {
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzdopen(descriptor, "rb"), gzclose);
  if (!file) {
    throw InputError(std::generic_category().message(errno));
  }
  gzbuffer(file.get(), read_bytes / 2);
  std::string text;
  for (int count = 1; count > 0;) {
    const std::size_t filled = text.size();
    text.resize(filled + read_bytes);
    count = gzread(file.get(), &text[filled], read_bytes);
    text.resize(filled + std::max(count, 0));
  }
  // gzread ends a file that is cut off as it ends a whole one.
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_ERRNO) {
    throw InputError(std::generic_category().message(errno));
  }
  if (status != Z_OK) {
    throw InputError(status == Z_BUF_ERROR ? "the gzip data is cut off"
                                           : "the gzip data is damaged");
  }
  if (path.ends_with(".gz") && gzdirect(file.get()) != 0) {
    throw InputError("it is named .gz, but is not gzip data");
  }
  return text;
}

}  // namespace

std::string read_text(const std::string& path) {
  std::string text;
  try {
    text = read_unzipped(path);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", printable(path), error.what()));
  }
  text.erase(0, byte_order_mark_length(path, text));
  return text;
}

}  // namespace lockstep
