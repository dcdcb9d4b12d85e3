#pragma once

#include <span>
#include <string>

#include "workloads/trace/json_piece.hpp"
#include "workloads/trace/text_blocks.hpp"

namespace lockstep::trace {

// Takes the small parts of JSON documents that are too large to hold. A path is the keys that lead
// to a value; arrays add nothing to it.
class JsonPieces {
 public:
  using Path = std::span<const std::string>;
  using IsPiece = bool (*)(Path);  // of an object there

  explicit JsonPieces(IsPiece is_piece) : is_piece_(is_piece) {}
  JsonPieces(const JsonPieces&) = delete;
  JsonPieces& operator=(const JsonPieces&) = delete;
  virtual ~JsonPieces() = default;

  // Documents may follow one another. Throws InputError for anything but JSON.
  void read(const TextBlock& block);

 protected:
  // Goes on from where the reader of the next block stopped.
  void pass_over(const JsonPieces& part);

 private:
  friend class PieceBuilder;

  // Where the last block ended. Lines and columns are those that the document has had.
  struct Place {
    std::uint64_t documents = 0, lines = 0, columns = 0;
  };

  void move_by(Place more);

  // Whether a piece's member is worth building.
  [[nodiscard]] virtual bool is_needed(Path path, std::string_view member) const = 0;
  virtual void take(Path path, JsonPiece::Value piece) = 0;
  // For each key, and each end of an object, that is not in a piece.
  virtual void enter(Path path) = 0;
  virtual void leave(Path path) = 0;

  IsPiece is_piece_;
  Place place_;
};

}  // namespace lockstep::trace
