#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace lockstep {

class PhaseLog;

// A file, a pipe or a device, read from start to end. "-" is standard input.
// Every failure is an InputError that names the file and the cause.
class InputFile {
 public:
  // Reads are timed into the log, if there is one.
  explicit InputFile(std::string path, PhaseLog* log = nullptr);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  // Returns the part of `room` that it filled, which is all of it unless the file has ended.
  std::span<std::uint8_t> read(std::span<std::uint8_t> room);

 private:
  std::string path_;
  int descriptor_;
  PhaseLog* log_;
};

std::vector<std::uint8_t> read_file(const std::filesystem::path& path);

// A name as it is, or quoted and escaped if it has anything that a terminal would act on.
std::string printable(std::string_view name);

}  // namespace lockstep
