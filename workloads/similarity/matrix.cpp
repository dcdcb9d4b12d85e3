#include <fmt/core.h>

#include <algorithm>
#include <bitset>
#include <charconv>
#include <iterator>
#include <sstream>

#include <lockstep/similarity.hpp>

#include "reference/similarity/matrices.hpp"

namespace lockstep::similarity {
namespace {

char upper_case(char letter) {
  return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
}

std::vector<std::string> fields_of(const std::string& line) {
  std::istringstream text(line.substr(0, line.find('#')));
  return {std::istream_iterator<std::string>(text), {}};
}

class MatrixParser {
 public:
  void add_line(const std::vector<std::string>& fields) {
    if (symbols_.empty()) {
      add_heading(fields);
    } else {
      add_row(fields);
    }
  }

  Matrix finish() {
    if (symbols_.empty()) {
      throw InputError("the matrix is empty");
    }
    for (std::size_t index = 0; index < symbols_.size(); ++index) {
      if (!has_row_[index]) {
        throw InputError(fmt::format("the matrix has no row for {:?}", symbols_.substr(index, 1)));
      }
    }
    // Among amino acids, N is asparagine.
    const bool is_nucleotides = symbols_.find_first_of("EFILPQ") == std::string::npos;
    const std::size_t unknown =
        symbols_.find(is_nucleotides && symbols_.find('X') == std::string::npos ? 'N' : 'X');
    for (std::size_t byte = 0; byte < matrix_.class_of.size(); ++byte) {
      const std::size_t own = symbols_.find(upper_case(static_cast<char>(byte)));
      const std::size_t found = own == std::string::npos ? unknown : own;
      matrix_.class_of[byte] =
          found == std::string::npos ? Matrix::no_class : static_cast<std::uint8_t>(found);
    }
    return matrix_;
  }

 private:
  static char symbol_of(const std::string& field) {
    if (field.size() != 1) {
      throw InputError(fmt::format("{:?} is not one symbol", field.substr(0, 20)));
    }
    return upper_case(field.front());
  }

  void add_heading(const std::vector<std::string>& fields) {
    for (const std::string& field : fields) {
      if (symbols_.find(symbol_of(field)) != std::string::npos) {
        throw InputError(fmt::format("{:?} heads two columns", field));
      }
      symbols_ += symbol_of(field);
    }
    if (symbols_.size() > Matrix::max_classes) {
      throw InputError(fmt::format("there are {} symbols, and a matrix may have {}",
                                   symbols_.size(), Matrix::max_classes));
    }
  }

  void add_row(const std::vector<std::string>& fields) {
    const std::size_t row = symbols_.find(symbol_of(fields.front()));
    if (row == std::string::npos || has_row_[row]) {
      throw InputError(
          fmt::format("{:?} {}", fields.front(),
                      row == std::string::npos ? "heads no column" : "starts two rows"));
    }
    if (fields.size() != symbols_.size() + 1) {
      throw InputError(
          fmt::format("there are {} scores for {} columns", fields.size() - 1, symbols_.size()));
    }
    has_row_[row] = true;
    for (std::size_t column = 0; column < symbols_.size(); ++column) {
      const std::string& field = fields[column + 1];
      const char* end = field.data() + field.size();
      const char* digits =
          field.starts_with('+') && !field.starts_with("+-") ? field.data() + 1 : field.data();
      const auto parsed = std::from_chars(digits, end, matrix_.scores[row][column]);
      if (parsed.ec != std::errc() || parsed.ptr != end) {
        throw InputError(
            fmt::format("{:?} is not a whole number from -128 to 127", field.substr(0, 20)));
      }
    }
  }

  std::string symbols_;
  std::bitset<Matrix::max_classes> has_row_;
  Matrix matrix_;
};

}  // namespace

Matrix parse_matrix(std::string_view text) {
  MatrixParser parser;
  std::istringstream lines{std::string(text)};
  std::size_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    try {
      if (const auto fields = fields_of(line); !fields.empty()) {
        parser.add_line(fields);
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("line {}: {}", number, error.what()));
    }
  }
  return parser.finish();
}

std::optional<Matrix> built_in_matrix(std::string_view name) {
  for (const MatrixText& matrix : matrix_texts) {
    if (std::ranges::equal(name, matrix.name, {}, upper_case)) {
      return parse_matrix(matrix.text);
    }
  }
  return std::nullopt;
}

std::vector<std::string_view> built_in_matrix_names() {
  std::vector<std::string_view> names;
  std::ranges::transform(matrix_texts, std::back_inserter(names), &MatrixText::name);
  return names;
}

}  // namespace lockstep::similarity
