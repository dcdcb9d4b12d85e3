#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace lockstep::trace {

// A small JSON value in two arrays, which can be filled again without allocating.
class JsonPiece {
  struct Node;

 public:
  struct Text {
    std::uint32_t at, size;
  };
  struct Container {};
  using Content = std::variant<std::nullptr_t, bool, std::uint64_t, double, Text, Container>;

  // A place in the piece. One that is absent is null.
  class Value {
   public:
    Value(const JsonPiece& piece, std::uint32_t index) : piece_(&piece), index_(index) {}

    [[nodiscard]] std::string_view key() const { return piece_->text_of(node().key); }
    template <class T>
    [[nodiscard]] std::optional<T> as() const {
      const T* const own = std::get_if<T>(&node().content);
      return own == nullptr ? std::nullopt : std::optional(*own);
    }
    [[nodiscard]] bool is_null() const { return node().content.index() == 0; }
    [[nodiscard]] std::optional<std::string_view> text() const {
      const auto own = as<Text>();
      return own ? std::optional(piece_->text_of(*own)) : std::nullopt;
    }

    // The last member of that name.
    Value operator[](std::string_view name) const {
      Value found(*piece_, 0);
      for (const Value member : *this) {
        found = member.key() == name ? member : found;
      }
      return found;
    }

    // It is its own iterator, over the members or elements of its parent.
    [[nodiscard]] Value begin() const { return {*piece_, index_ + 1}; }
    [[nodiscard]] Value end() const { return {*piece_, node().end}; }
    Value operator*() const { return *this; }
    void operator++() { index_ = node().end; }
    bool operator==(const Value&) const = default;

   private:
    [[nodiscard]] const Node& node() const { return piece_->nodes_[index_]; }

    const JsonPiece* piece_;
    std::uint32_t index_;
  };

  [[nodiscard]] Value root() const { return {*this, 1}; }

  void clear() {
    nodes_.assign(1, {{}, 1, nullptr});
    texts_.clear();
  }
  Text keep(std::string_view text) {
    texts_.append(text);
    return {static_cast<std::uint32_t>(texts_.size() - text.size()),
            static_cast<std::uint32_t>(text.size())};
  }
  // Values are added in the order of the text. Returns what to close a container with.
  std::uint32_t add(Text key, const Content& content) {
    const auto index = static_cast<std::uint32_t>(nodes_.size());
    nodes_.push_back({key, index + 1, content});
    return index;
  }
  void close(std::uint32_t index) { nodes_[index].end = nodes_.size(); }

 private:
  struct Node {
    Text key;
    std::uint32_t end;  // of all that it holds
    Content content;
  };

  [[nodiscard]] std::string_view text_of(Text text) const {
    return {texts_.data() + text.at, text.size};
  }

  std::vector<Node> nodes_;  // the first is the absent value
  std::string texts_;
};

}  // namespace lockstep::trace
