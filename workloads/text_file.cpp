#include "workloads/text_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <lockstep/error.hpp>
#include <lockstep/input_file.hpp>

#include "gpu/runtime/byte_order_mark.hpp"

namespace lockstep {
namespace {

constexpr unsigned read_bytes = 1U << 18;

gzFile open_unzipping(const std::string& path) {
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  gzFile file = gzdopen(descriptor, "rb");
  if (file == nullptr) {
    throw InputError(std::generic_category().message(errno));
  }
  return file;
}

}  // namespace

TextFile::TextFile(const std::string& path)
    : file_(open_unzipping(path), gzclose), room_(read_bytes) {
  gzbuffer(file_.get(), read_bytes / 2);
  fill();
  if (path.ends_with(".gz") && gzdirect(file_.get()) != 0) {
    throw InputError("it is named .gz, but is not gzip data");
  }
  gbump(static_cast<int>(byte_order_mark_length({gptr(), egptr()})));
  if (std::string_view(gptr(), egptr()).substr(0, 2).find('\0') != std::string_view::npos) {
    throw InputError("it has a NUL at its start, so it is binary data, UTF-16 or UTF-32");
  }
}

void TextFile::limit_next(SizeLimit limit, const char* what) {
  limit_ = limit;
  limited_ = what;
  limited_from_ = passed_bytes_ + (gptr() - eback());
}

void TextFile::read_line(std::string& line) {
  while (sgetc() != EOF) {
    char* end =
        std::find_if(gptr(), egptr(), [](char byte) { return byte == '\n' || byte == '\r'; });
    line.append(gptr(), end - gptr());
    setg(eback(), end, egptr());
    if (end != egptr()) {
      if (sbumpc() == '\r' && sgetc() == '\n') {
        sbumpc();
      }
      return;
    }
  }
}

bool TextFile::read_more(std::string& text) {
  if (sgetc() == EOF) {
    return false;
  }
  text.append(gptr(), egptr() - gptr());
  setg(eback(), egptr(), egptr());
  return true;
}

void TextFile::fill() {
  const int count = gzread(file_.get(), room_.data(), read_bytes);
  // gzread ends a file that is cut off as it ends a whole one.
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) {
    throw InputError(std::generic_category().message(errno));
  }
  if (status != Z_OK) {
    throw InputError(status == Z_BUF_ERROR ? "the gzip data is cut off"
                                           : "the gzip data is damaged");
  }
  setg(room_.data(), room_.data(), room_.data() + count);
}

TextFile::int_type TextFile::underflow() {
  passed_bytes_ += egptr() - eback();
  limit_.check(passed_bytes_ - limited_from_, limited_);
  fill();
  return gptr() == egptr() ? traits_type::eof() : traits_type::to_int_type(*gptr());
}

void with_text_file(const std::string& path, SizeLimit limit,
                    const std::function<void(TextFile&)>& read) {
  try {
    TextFile file(path);
    limit.check(known_size(path), "the file");
    file.limit_next(limit, "its text");
    read(file);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", printable(path), error.what()));
  }
}

std::string read_text(const std::string& path, SizeLimit limit) {
  std::string text;
  with_text_file(path, limit, [&](TextFile& file) {
    while (file.read_more(text)) {
    }
  });
  return text;
}

}  // namespace lockstep
