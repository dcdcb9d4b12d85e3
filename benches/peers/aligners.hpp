// parasail and edlib behind one face, for benchmarks and for tests of the reference.
#pragma once

#include <functional>

#include <lockstep/similarity_types.hpp>

namespace lockstep::benches {

// Prepares a query, as these libraries like to, for any number of candidates.
using ScoreCandidate = std::function<similarity::Score(similarity::ByteView)>;
using Aligner = std::function<ScoreCandidate(similarity::ByteView query)>;

// Unit costs, on bytes.
Aligner edlib_aligner();

enum class Parasail : std::uint8_t {
  plain,
  scan,  // 16-bit cells, as is the next
  striped,
  striped_8,  // 8-bit cells, and again wider where those overflow
};

// For `global` and `local`, on bytes. No string may be empty.
Aligner parasail_aligner(const similarity::Costs& costs, Parasail method);

}  // namespace lockstep::benches
