#pragma once

#include <zlib.h>

#include <memory>
#include <streambuf>
#include <string>
#include <vector>

namespace lockstep {

// A file's text as a stream: unzipped if it is gzipped, and without a UTF-8 BOM. "-" is standard
// input. Throws InputError if it cannot be read, is cut off, or has the BOM of a wider encoding.
class TextFile : public std::streambuf {
 public:
  explicit TextFile(const std::string& path);

 private:
  int_type underflow() override;
  void fill();

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::vector<char> room_;
};

// All of it. An error names the file.
std::string read_text(const std::string& path);

}  // namespace lockstep
