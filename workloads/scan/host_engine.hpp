// The host's side of one window, on one thread.
#pragma once

#include <memory>

#include "workloads/scan/host_screen.hpp"
#include "workloads/scan/window.hpp"

namespace lockstep::scan::on_host {

// An array that is used again and again, and never cleared.
template <class T>
class Room {
 public:
  T* take(std::size_t count) {
    if (count > capacity_) {
      values_.reset();
      capacity_ = 0;
      values_ = std::make_unique_for_overwrite<T[]>(count + count / 8);
      capacity_ = count + count / 8;
    }
    return values_.get();
  }

 private:
  std::unique_ptr<T[]> values_;
  std::size_t capacity_ = 0;
};

class Engine {
 public:
  // For Settings::vectors.
  explicit Engine(std::string_view vectors) : screen_(screen_for(vectors)) {}

  // The tokens last until the next call.
  TokenView lex(const Window& window);
  Found match(Job job);

 private:
  const std::uint8_t* find_blobs(const Text& text, Offset first, const std::uint32_t* blanks,
                                 Sieve* sieves);
  template <unsigned MaxWords>
  Found run_automaton(const Job& job, const Automaton& automaton);

  ScreenBlocks screen_;
  Room<Sieve> sieves_;
  Room<std::uint32_t> blanks_;
  Room<std::uint8_t> blobs_;
  Room<Offset> starts_;
  Room<Kind> kinds_;
  Room<std::uint32_t> sets_;
};

}  // namespace lockstep::scan::on_host
