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

  // Likewise, but it does not wait long for more once it has some. Nothing means the end.
  std::span<std::uint8_t> read_ready(std::span<std::uint8_t> room);
  // Whether more, or the end, comes within this time.
  [[nodiscard]] bool is_ready(int milliseconds) const;

 private:
  std::span<std::uint8_t> fill(std::span<std::uint8_t> room, bool is_patient);

  std::string path_;
  int descriptor_;
  PhaseLog* log_;
};

std::vector<std::uint8_t> read_file(const std::filesystem::path& path);

// A name as it is, or quoted and escaped if it has anything that a terminal would act on.
std::string printable(std::string_view name);

}  // namespace lockstep
