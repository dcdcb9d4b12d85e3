#include "workloads/trace/csv_fields.hpp"

#include "workloads/trace/line_reader.hpp"

namespace lockstep::trace {
namespace {

void check_quotes(bool are_right) {
  if (!are_right) {
    throw InputError("a quote is out of place, or never closed");
  }
}

}  // namespace

std::span<const std::string_view> CsvFields::after(std::string_view line, char separator) {
  fields_.clear();
  // Where there is no quote, there is nothing to parse or to copy.
  if (!is_in_row_ && line.find('"') == std::string_view::npos) {
    for_each_piece(line, separator,
                   [&](std::string_view field) { fields_.push_back(trimmed(field, ' ', '\t')); });
    return fields_;
  }
  if (!std::exchange(is_in_row_, true)) {
    csv_set_delim(&parser_, separator);
    unquoted_.clear();
    ends_.clear();
  }
  feed(line);
  feed("\n");
  for (std::size_t index = 0, begin = 0; !is_in_row_ && index < ends_.size();
       begin = ends_[index++]) {
    fields_.push_back(std::string_view(unquoted_).substr(begin, ends_[index] - begin));
  }
  return fields_;
}

void CsvFields::end_file() const { check_quotes(!is_in_row_); }

void CsvFields::feed(std::string_view text) {
  const std::size_t parsed = csv_parse(&parser_, text.data(), text.size(), on_field, on_row, this);
  if (is_out_of_memory_) {
    throw std::bad_alloc();
  }
  check_quotes(parsed == text.size());
}

void CsvFields::on_field(void* text, std::size_t size, void* self) noexcept {
  auto& own = *static_cast<CsvFields*>(self);
  try {
    own.ends_.push_back(
        own.unquoted_.append(std::string_view(static_cast<const char*>(text), size)).size());
  } catch (const std::exception&) {
    own.is_out_of_memory_ = true;
  }
}

void CsvFields::on_row(int /*terminator*/, void* self) noexcept {
  static_cast<CsvFields*>(self)->is_in_row_ = false;
}

}  // namespace lockstep::trace
