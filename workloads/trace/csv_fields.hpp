#pragma once

#include <csv.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace lockstep::trace {

// Makes rows of lines. Throws InputError for a quote that is out of place.
class CsvFields {
 public:
  CsvFields() { csv_init(&parser_, CSV_STRICT); }
  CsvFields(const CsvFields&) = delete;
  CsvFields& operator=(const CsvFields&) = delete;
  ~CsvFields() { csv_free(&parser_); }

  // The fields of the row that this line ends, or none. They last until the next call.
  std::span<const std::string_view> after(std::string_view line, char separator);
  void end_file() const;

 private:
  void feed(std::string_view text);
  static void on_field(void* text, std::size_t size, void* self) noexcept;
  static void on_row(int terminator, void* self) noexcept;

  csv_parser parser_{};
  std::vector<std::string_view> fields_;
  // Of a row with quotes. Nothing may be thrown through libcsv, which is C.
  bool is_in_row_ = false, is_out_of_memory_ = false;
  std::string unquoted_;
  std::vector<std::uint32_t> ends_;
};

}  // namespace lockstep::trace
