// Keeps each query's best hits while tiles of the matrix go by.
#pragma once

#include <cstdint>

#include "gpu/similarity/symbols.hpp"

namespace lockstep::similarity {

// Each row has `lists` sorted lists of `count` ranks, so that many blocks can work on one row.
struct Shortlists {
  std::uint64_t* ranks;  // start as worst_rank
  std::uint32_t rows, lists, count;
  int sign;
};

struct ScoreTile {
  const Score* scores;  // a row for each of the shortlists'
  std::uint32_t first_query, first_candidate, candidates;
  bool skips_itself;
};

struct TopKernels {
  static constexpr const char* library = SymbolKernels::library;

  void (*offer)(gpu::Stream&, const Shortlists&, const ScoreTile&);
  void (*finish)(gpu::Stream&, const Shortlists&, Hit* hits);
};

}  // namespace lockstep::similarity
