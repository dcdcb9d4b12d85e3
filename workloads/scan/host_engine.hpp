// The host's side of one window, on one thread.
#pragma once

#include <boost/core/noinit_adaptor.hpp>

#include <memory>

#include "gpu/runtime/huge_pages.hpp"
#include "workloads/scan/host_listing.hpp"
#include "workloads/scan/host_readings.hpp"
#include "workloads/scan/host_screen.hpp"
#include "workloads/scan/host_search.hpp"
#include "workloads/scan/window.hpp"

namespace lockstep::scan::on_host {

// An array that is used again and again, and never cleared.
template <class T>
class Room {
 public:
  T* take(std::size_t count) {
    if (count > values_.size()) {
      values_ = Values();
      reserve_in_huge_pages(values_, count + count / 8);
      values_.resize(values_.capacity());
    }
    return values_.data();
  }

 private:
  using Values = std::vector<T, boost::noinit_adaptor<std::allocator<T>>>;

  Values values_;
};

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
  std::optional<Trail> follow(Job job, Position state);

  FindClue find_clue;

 private:
  void add_readings(Job& job);
  std::span<const Offset> likely_starts(const Job& job);
  template <unsigned MaxWords>
  Found run_automaton(const Job& job, const Automaton& automaton);

  ScreenBlocks screen_;
  ListTokens list_;
  Readers readers_;
  Room<Sieve> sieves_;
  Room<std::uint32_t> blanks_;
  Room<std::uint8_t> blobs_;
  Room<std::uint32_t> marks_;
  std::vector<Decided> decided_;
  Room<Offset> starts_;
  Room<Kind> kinds_;
  Room<Ranks> ranks_;
  Room<std::int64_t> magnitudes_;
  std::vector<std::shared_ptr<void>> spectral_arrays_;
  Room<std::uint32_t> sets_;
  Room<Offset> likely_starts_;
};

}  // namespace lockstep::scan::on_host
