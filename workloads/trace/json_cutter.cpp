#include "workloads/trace/json_cutter.hpp"

#include <nlohmann/json.hpp>

#include <cstring>

namespace lockstep::trace {
namespace {

// Each byte of these words is 0 or 1.
constexpr std::uint64_t ones = 0x0101010101010101;

std::uint64_t bytes_equal(std::uint64_t word, std::uint8_t byte) {
  const std::uint64_t differing = word ^ ones * byte;
  return ~(((differing & ones * 0x7F) + ones * 0x7F) | differing) >> 7 & ones;
}

std::uint64_t sum_of(std::uint64_t bytes) { return bytes * ones >> 56; }

std::string key_in(std::string_view quoted) {
  if (quoted.size() >= 2 && quoted.find('\\') == std::string_view::npos) {
    return std::string(quoted.substr(1, quoted.size() - 2));
  }
  const auto key = nlohmann::json::parse(quoted, nullptr, false);
  return key.is_string() ? key.get<std::string>() : "";
}

class JsonCutter {
 public:
  explicit JsonCutter(JsonPieces::IsPiece is_piece) : is_piece_(is_piece) {}

  Cut operator()(std::string_view text, std::size_t from) {
    Cut cut;
    for (std::size_t at = from; at < text.size();) {
      if (skipped_depth_ > 0) {
        at = skip(text, at);
      } else if (take(text[at++])) {
        cut.at = at;
        cut.opening.assign(opening_).append(opening_.empty() ? "" : "0,");
      }
    }
    return cut;
  }

 private:
  // Returns whether it is part of a string.
  bool follow_strings(char byte) {
    const bool was_in_string = is_in_string_;
    is_in_string_ = is_in_string_ != (byte == '"' && !is_escaped_);
    is_escaped_ = was_in_string && !is_escaped_ && byte == '\\';
    return was_in_string || is_in_string_;
  }

  // Eight bytes at a time, as long as they have no escape and cannot end the piece.
  std::size_t skip_words(std::string_view text, std::size_t at) {
    std::uint64_t depth = skipped_depth_;
    std::uint64_t string_before = is_in_string_ ? 1 : 0;
    for (std::uint64_t word = 0; at + sizeof word <= text.size(); at += sizeof word) {
      std::memcpy(&word, &text[at], sizeof word);
      const std::uint64_t in_string = (bytes_equal(word, '"') + string_before) * ones & ones;
      // One bit tells a square bracket from a curly one.
      const std::uint64_t closed = sum_of(bytes_equal(word | ones * 0x20, '}') & ~in_string);
      if (bytes_equal(word, '\\') != 0 || closed >= depth) {
        break;
      }
      depth += sum_of(bytes_equal(word | ones * 0x20, '{') & ~in_string) - closed;
      string_before = in_string >> 56;
    }
    skipped_depth_ = depth;
    is_in_string_ = string_before != 0;
    return at;
  }

  std::size_t skip(std::string_view text, std::size_t at) {
    at = is_escaped_ ? at : skip_words(text, at);
    for (const std::size_t end = std::min(at + 8, text.size()); at < end && skipped_depth_ > 0;
         ++at) {
      if (const char byte = text[at]; !follow_strings(byte)) {
        skipped_depth_ += byte == '{' || byte == '[' ? 1 : 0;
        skipped_depth_ -= byte == '}' || byte == ']' ? 1 : 0;
      }
    }
    return at;
  }

  // Returns whether a block may end after it.
  bool take(char byte) {
    if (follow_strings(byte)) {
      opening_.append(starts_.empty() ? 0 : 1, byte);
      return false;
    }
    if (byte == '{' || byte == '[') {
      open(byte);
    }
    if (starts_.empty()) {
      return false;
    }
    const bool is_in_object = opening_[starts_.back()] == '{';
    if (byte == ':' && is_in_object && opening_.back() == '"') {
      path_.back() = key_in(
          std::string_view(opening_).substr(starts_.back() + 1).substr(0, most_opening_bytes));
      opening_ += byte;
    } else if (byte == ',') {
      opening_.resize(starts_.back() + 1);
      return !is_in_object;
    } else if (byte == '}' || byte == ']') {
      path_.resize(path_.size() - (is_in_object ? 1 : 0));
      opening_.resize(starts_.back());
      starts_.pop_back();
      return starts_.empty();
    }
    return false;
  }

  void open(char bracket) {
    if (opening_.size() > most_opening_bytes || (bracket == '{' && is_piece_(path_))) {
      skipped_depth_ = 1;
      return;
    }
    starts_.push_back(opening_.size());
    opening_ += bracket;
    path_.resize(path_.size() + (bracket == '{' ? 1 : 0));
  }

  static constexpr std::size_t most_opening_bytes = 1024;

  JsonPieces::IsPiece is_piece_;
  bool is_in_string_ = false, is_escaped_ = false;
  std::uint64_t skipped_depth_ = 0;  // within a piece, or anything else that is not to be cut
  std::string opening_;              // the brackets and keys that lead here
  std::vector<std::size_t> starts_;  // of its brackets
  std::vector<std::string> path_;
};

}  // namespace

Cutter json_cutter(JsonPieces::IsPiece is_piece) { return JsonCutter(is_piece); }

}  // namespace lockstep::trace
