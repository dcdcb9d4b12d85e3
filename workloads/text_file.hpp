#pragma once

#include <zlib.h>

#include <functional>
#include <memory>
#include <streambuf>
#include <string>
#include <vector>

#include "gpu/runtime/size_limit.hpp"

namespace lockstep {

// A file's text as a stream: unzipped if it is gzipped, and without a UTF-8 BOM. "-" is standard
// input. Throws InputError if it cannot be read, is cut off, or starts as UTF-16 or binary data
// does.
class TextFile : public std::streambuf {
 public:
  explicit TextFile(const std::string& path);

  // Reading throws once it has gone further than this from here. `what` must be a literal.
  void limit_next(SizeLimit limit, const char* what);

  // Adds the next line to `line`, less its LF, CR LF or CR.
  void read_line(std::string& line);
  // Adds the next stretch of text, of up to 256 KiB. False at the end.
  bool read_more(std::string& text);

 private:
  int_type underflow() override;
  void fill();

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::vector<char> room_;
  SizeLimit limit_{UINT64_MAX};
  const char* limited_ = "";
  std::uint64_t passed_bytes_ = 0;  // before those in room_
  std::uint64_t limited_from_ = 0;
};

// Calls read(file), with a limit on the whole text. An error, from read() too, names the file.
void with_text_file(const std::string& path, SizeLimit limit,
                    const std::function<void(TextFile&)>& read);

// All of it. An error names the file.
std::string read_text(const std::string& path, SizeLimit limit);

}  // namespace lockstep
