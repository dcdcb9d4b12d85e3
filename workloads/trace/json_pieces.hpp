#pragma once

#include <nlohmann/json.hpp>

#include <istream>
#include <span>
#include <string>

namespace lockstep::trace {

// Takes the small parts of JSON documents that are too large to hold. A path is the keys that lead
// to a value; arrays add nothing to it.
class JsonPieces {
 public:
  using Path = std::span<const std::string>;

  JsonPieces() = default;
  JsonPieces(const JsonPieces&) = delete;
  JsonPieces& operator=(const JsonPieces&) = delete;
  virtual ~JsonPieces() = default;

  // Documents may follow one another. Throws InputError for anything but JSON.
  void read(std::istream& text);

 private:
  friend class PieceBuilder;

  // Whether an object here is a piece, and whether a piece's member is worth building.
  [[nodiscard]] virtual bool is_piece(Path path) const = 0;
  [[nodiscard]] virtual bool is_needed(Path path, const std::string& member) const = 0;
  virtual void take(Path path, nlohmann::json piece) = 0;
  // For each key, and each end of an object, that is not in a piece.
  virtual void enter(Path path) = 0;
  virtual void leave(Path path) = 0;
};

}  // namespace lockstep::trace
