#pragma once

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

#include "gpu/scan/automaton.hpp"
#include "workloads/scan/program.hpp"

namespace lockstep::scan {

// An automaton's tables in one block, which a device takes in one copy.
class PackedAutomaton {
 public:
  // Or the construct that an automaton cannot match.
  static std::variant<PackedAutomaton, std::string> of(const Program& program);

  [[nodiscard]] std::span<const std::byte> block() const { return block_; }
  // With its tables in a copy of the block.
  [[nodiscard]] Automaton at(const std::byte* copy) const;
  [[nodiscard]] Automaton on_host() const { return at(block_.data()); }

 private:
  friend class AutomatonBuilder;

  // Returns its place in the block, as a pointer.
  template <class T>
  const T* pack(const std::vector<T>& values) {
    const std::size_t place = divide_up<std::size_t>(block_.size(), 8) * 8;
    const auto bytes = std::as_bytes(std::span(values));
    block_.resize(place);
    block_.insert(block_.end(), bytes.begin(), bytes.end());
    return reinterpret_cast<const T*>(place);
  }

  std::vector<std::byte> block_;
  Automaton places_{};
};

}  // namespace lockstep::scan
