#pragma once

#include <string>

namespace lockstep {

// A whole file, unzipped if it is gzipped, without a UTF-8 BOM. "-" is standard input. Throws
// InputError, naming the file, if it cannot be read, is cut off, or has the BOM of a wider
// encoding.
std::string read_text(const std::string& path);

}  // namespace lockstep
