// Reads strings and matrices from files. "-" is standard input. Every failure is an InputError that
// names the file, and the line if there is one.
#pragma once

#include <optional>
#include <string>

#include <lockstep/similarity_types.hpp>

namespace lockstep::similarity {

enum class InputFormat : std::uint8_t { lines, fasta, fastq, json };

constexpr std::string_view name(InputFormat format) {
  constexpr std::array<std::string_view, 4> names{"lines", "fasta", "fastq", "json"};
  return names.at(static_cast<std::size_t>(format));
}

struct Records {
  [[nodiscard]] bool has_names() const {
    return format == InputFormat::fasta || format == InputFormat::fastq;
  }

  InputFormat format{};
  StringList strings;
  StringList names;  // each header up to its first blank
};

// The file may be gzipped. With no format, its extension decides.
Records read_records(const std::string& path, std::optional<InputFormat> format = {});

// A built-in matrix by name, or else a file in NCBI's layout.
Matrix load_matrix(const std::string& name_or_path);

}  // namespace lockstep::similarity
