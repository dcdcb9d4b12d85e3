#include "workloads/trace/json_pieces.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <lockstep/input_file.hpp>

#include "gpu/runtime/count_of.hpp"

namespace lockstep::trace {

using nlohmann::json;

namespace {

// The parser takes iterators by value, and does not say where a document ended.
struct SharedCursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  reference operator*() const { return **at; }
  SharedCursor& operator++() {
    ++*at;
    return *this;
  }
  bool operator==(const SharedCursor& other) const { return *at == *other.at; }

  const char** at;
};

}  // namespace

// Handles the parser's events. It stops at a fault, and keeps the library's words for it.
class PieceBuilder final : public json::json_sax_t {
 public:
  explicit PieceBuilder(JsonPieces& pieces) : pieces_(&pieces) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(std::int64_t value) override { return add(static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) override { return add(value); }
  bool number_float(double value, const std::string& /*text*/) override { return add(value); }
  bool string(std::string& value) override { return !is_building() || add(piece_.keep(value)); }
  bool binary(json::binary_t& /*value*/) override { return false; }

  bool start_object(std::size_t /*size*/) override {
    if (open_.empty() && !pieces_->is_piece_(path_)) {
      path_.emplace_back();
      return true;
    }
    if (open_.empty()) {
      piece_.clear();
      is_skipping_ = false;
    }
    return open();
  }

  bool key(std::string& key) override {
    if (open_.empty()) {
      path_.back() = key;
      pieces_->enter(path_);
    } else {
      is_skipping_ = open_.size() == 1 ? !pieces_->is_needed(path_, key) : is_skipping_;
      key_ = is_skipping_ ? key_ : piece_.keep(key);
    }
    return true;
  }

  bool end_object() override {
    if (open_.empty()) {
      path_.pop_back();
      pieces_->leave(path_);
    } else if (close(); open_.empty()) {
      pieces_->take(path_, piece_.root());
    }
    return true;
  }

  bool start_array(std::size_t /*size*/) override { return open_.empty() || open(); }

  bool end_array() override {
    if (!open_.empty()) {
      close();
    }
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const json::exception& error) override {
    // Less the library's code before, and the text that it read after.
    const std::string_view all = error.what();
    fault = all.substr(0, all.find("; last read")).substr(all.find("] ") + 2);
    bytes_read = position;
    return false;
  }

  std::string fault;
  std::size_t bytes_read = 0;  // of the document, counting its end as one

 private:
  static constexpr std::uint32_t skipped = 0;

  [[nodiscard]] bool is_building() const { return !open_.empty() && !is_skipping_; }

  bool add(const JsonPiece::Content& content) {
    if (is_building()) {
      piece_.add(std::exchange(key_, {}), content);
    }
    return true;
  }

  bool open() {
    open_.push_back(is_skipping_ ? skipped
                                 : piece_.add(std::exchange(key_, {}), JsonPiece::Container()));
    return true;
  }

  void close() {
    if (open_.back() != skipped) {
      piece_.close(open_.back());
    }
    open_.pop_back();
  }

  JsonPieces* pieces_;
  std::vector<std::string> path_;
  JsonPiece piece_;
  std::vector<std::uint32_t> open_;  // from the piece inwards
  JsonPiece::Text key_{};
  bool is_skipping_ = false;
};

namespace {

// The parser counts from the start of a block, and so takes its opening for part of the first line.
std::string placed(std::string_view fault, std::uint64_t lines_before,
                   std::int64_t columns_before) {
  constexpr std::string_view at_line = "parse error at line ";
  constexpr std::string_view at_column = ", column ";
  if (!fault.starts_with(at_line)) {
    return std::string(fault);
  }
  const auto number_after = [&](std::string_view words) {
    std::uint64_t number = 0;
    fault = {std::from_chars(fault.begin() + words.size(), fault.end(), number).ptr, fault.end()};
    return number;
  };
  const std::uint64_t line = number_after(at_line);
  const std::uint64_t column = number_after(at_column);
  return fmt::format("{}{}{}{}{}", at_line, lines_before + line, at_column,
                     column + (line == 1 && column > 0 ? columns_before : 0), fault);
}

}  // namespace

void JsonPieces::move_by(Place more) {
  place_.documents += more.documents;
  place_.lines = more.lines + (more.documents > 0 ? 0 : place_.lines);
  place_.columns = more.columns + (more.documents > 0 || more.lines > 0 ? 0 : place_.columns);
}

void JsonPieces::pass_over(const JsonPieces& part) { move_by(part.place_); }

void JsonPieces::read(const TextBlock& block) {
  PieceBuilder builder(*this);
  std::string_view text = block.text;
  std::size_t opening = block.opening_bytes;
  for (;; opening = 0) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\n\v\f\r"), text.size()));
    if (text.empty()) {
      return;
    }
    move_by({.documents = opening == 0 ? 1U : 0U});
    const char* at = text.begin();
    const char* end = text.end();
    if (!json::sax_parse(SharedCursor{&at}, SharedCursor{&end}, &builder,
                         json::input_format_t::json, false)) {
      break;
    }
    text = {at, end};
  }
  if (block.ends_file || builder.bytes_read <= text.size()) {
    throw InputError(fmt::format(
        "{}{}", place_.documents > 1 ? fmt::format("document {}: ", place_.documents) : "",
        printable(
            placed(builder.fault, place_.lines, static_cast<std::int64_t>(place_.columns - opening))
                .substr(0, 200))));
  }
  text.remove_prefix(opening);
  const bool has_lines = text.find('\n') != std::string_view::npos;
  move_by(has_lines ? Place{0, count_of('\n', text), text.size() - text.rfind('\n') - 1}
                    : Place{.columns = text.size()});
}

}  // namespace lockstep::trace
