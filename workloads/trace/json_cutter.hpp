#pragma once

#include "workloads/trace/json_pieces.hpp"

namespace lockstep::trace {

// Cuts JSON after a document, or after a comma of an array that is in no piece. It follows only
// strings and brackets, and leaves faults for the parser to find.
Cutter json_cutter(JsonPieces::IsPiece is_piece);

}  // namespace lockstep::trace
