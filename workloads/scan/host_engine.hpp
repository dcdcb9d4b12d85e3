// The host's side of one window, on one thread.
#pragma once

#include <memory>

#include "gpu/runtime/kept_array.hpp"
#include "workloads/scan/host_listing.hpp"
#include "workloads/scan/host_readings.hpp"
#include "workloads/scan/host_screen.hpp"
#include "workloads/scan/host_search.hpp"
#include "workloads/scan/window.hpp"

namespace lockstep::scan::on_host {

class Engine {
 public:
  // For Settings::vectors.
  explicit Engine(std::string_view vectors)
      : find_clue(search_for(vectors)),
        screen_(screen_for(vectors)),
        list_(listing_for(vectors)),
        readers_(readers_for(vectors)) {}

  // The tokens last until the next call.
  TokenView lex(const Window& window);
  Found match(Job job);
  // For an open job from a trail's token. Gives a later trail, unless the path ends or dies.
  std::optional<Trail> follow(Job job, const Automaton& automaton, Position state);

  FindClue find_clue;

 private:
  void add_readings(Job& job);
  std::span<const Offset> likely_starts(const Job& job);
  template <unsigned MaxWords>
  Found run_automaton(const Job& job, const Automaton& automaton);

  ScreenBlocks screen_;
  ListTokens list_;
  Readers readers_;
  KeptArray<Sieve> sieves_;
  KeptArray<std::uint32_t> blanks_;
  KeptArray<std::uint8_t> blobs_;
  KeptArray<std::uint32_t> marks_;
  std::vector<Decided> decided_;
  KeptArray<Offset> starts_;
  KeptArray<Kind> kinds_;
  KeptArray<Ranks> ranks_;
  KeptArray<std::int64_t> magnitudes_;
  std::vector<std::shared_ptr<void>> spectral_arrays_;
  KeptArray<std::uint32_t> sets_;
  KeptArray<Offset> likely_starts_;
};

}  // namespace lockstep::scan::on_host
