#include "workloads/trace/json_pieces.hpp"

#include <fmt/core.h>

#include <lockstep/error.hpp>
#include <lockstep/input_file.hpp>

namespace lockstep::trace {

using nlohmann::json;

class PieceBuilder final : public json::json_sax_t {
 public:
  PieceBuilder(JsonPieces& pieces, std::size_t document) : pieces_(&pieces), document_(document) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(std::int64_t value) override { return add(value); }
  bool number_unsigned(std::uint64_t value) override { return add(value); }
  bool number_float(double value, const std::string& /*text*/) override { return add(value); }
  bool string(std::string& value) override { return add(value); }
  bool binary(json::binary_t& /*value*/) override { return false; }

  bool start_object(std::size_t /*size*/) override {
    if (!open_.empty()) {
      return open(json::value_t::object);
    }
    if (pieces_->is_piece(path_)) {
      open_.push_back(&(piece_ = json::object()));
    } else {
      path_.emplace_back();
    }
    return true;
  }

  bool key(std::string& key) override {
    if (open_.empty()) {
      path_.back() = key;
      pieces_->enter(path_);
    } else {
      is_skipping_ = open_.size() == 1 ? !pieces_->is_needed(path_, key) : is_skipping_;
      key_ = key;
    }
    return true;
  }

  bool end_object() override {
    if (open_.empty()) {
      path_.pop_back();
      pieces_->leave(path_);
    } else if (open_.pop_back(); open_.empty()) {
      pieces_->take(path_, std::move(piece_));
    }
    return true;
  }

  bool start_array(std::size_t /*size*/) override {
    return open_.empty() || open(json::value_t::array);
  }

  bool end_array() override {
    if (!open_.empty()) {
      open_.pop_back();
    }
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const json::exception& error) override {
    // Less the library's code before, and the text that it read after.
    std::string_view cause = error.what();
    cause = cause.substr(0, cause.find("; last read")).substr(cause.find("] ") + 2);
    throw InputError(fmt::format("{}{}",
                                 document_ > 1 ? fmt::format("document {}: ", document_) : "",
                                 printable(cause.substr(0, 200))));
  }

 private:
  // Returns null if nothing is being built.
  template <class T>
  json* put(const T& value) {
    if (open_.empty() || is_skipping_) {
      return nullptr;
    }
    json& parent = *open_.back();
    return parent.is_array() ? &parent.emplace_back(value) : &(parent[key_] = value);
  }

  template <class T>
  bool add(const T& value) {
    put(value);
    return true;
  }

  bool open(json::value_t type) {
    open_.push_back(put(type));
    return true;
  }

  JsonPieces* pieces_;
  std::size_t document_;
  std::vector<std::string> path_;
  json piece_;
  std::vector<json*> open_;  // from the piece inwards
  std::string key_;
  bool is_skipping_ = false;
};

void JsonPieces::read(std::istream& text) {
  for (std::size_t document = 1; (text >> std::ws).peek() != EOF; ++document) {
    PieceBuilder builder(*this, document);
    json::sax_parse(text, &builder, json::input_format_t::json, false);
  }
}

}  // namespace lockstep::trace
