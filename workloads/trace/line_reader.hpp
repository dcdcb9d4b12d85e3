#pragma once

#include "workloads/trace/text_blocks.hpp"

namespace lockstep::trace {

// For formats whose lines end in LF, CR LF or CR. An InputError from take() gets the line's number.
class LineReader {
 public:
  LineReader() = default;
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;
  virtual ~LineReader() = default;

  // Takes the lines that the rest cannot be read without.
  void read_head(TextFile& text);
  void read(const TextBlock& block);

  // Cuts after a line, but not between quotes if the format has them.
  static Cutter cutter(bool has_quotes);

 protected:
  std::uint64_t lines = 0;

 private:
  [[nodiscard]] virtual bool has_head() const = 0;
  virtual void take(std::string_view line) = 0;
  virtual void end_file() {}

  void take_numbered(std::string_view line);
};

// Calls visit(field) for the text between separators.
template <class Visit>
void for_each_piece(std::string_view line, char separator, const Visit& visit) {
  for (std::size_t end = 0; (end = line.find(separator)) != std::string_view::npos;
       line.remove_prefix(end + 1)) {
    visit(line.substr(0, end));
  }
  visit(line);
}

inline std::string_view trimmed(std::string_view text, char blank, char other_blank) {
  while (text.starts_with(blank) || text.starts_with(other_blank)) {
    text.remove_prefix(1);
  }
  while (text.ends_with(blank) || text.ends_with(other_blank)) {
    text.remove_suffix(1);
  }
  return text;
}

}  // namespace lockstep::trace
