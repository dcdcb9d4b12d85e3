#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gpu/scan/token_tests.hpp"

namespace lockstep::scan {

// Compiles atoms to the nodes of Tests.
class TestBuilder {
 public:
  // The `value` of a reference or a byte pattern; none makes it fail.
  using Resolve = std::function<std::optional<std::uint32_t>(const syntax::Atom&)>;

  // Each returns its first test.
  std::uint32_t add(const syntax::Atom& atom, const Resolve& resolve,
                    std::uint32_t if_true = Test::passed, std::uint32_t if_false = Test::failed);
  std::uint32_t add(Test test);
  // Past the tests that a token's kind settles.
  [[nodiscard]] std::uint32_t given_kind(std::uint32_t test, Kind kind) const;
  // Sets the flag of each byte with which a token of this kind may start, and pass.
  void mark_first_bytes(std::uint32_t test, Kind kind, std::span<std::uint8_t> flags) const;

  [[nodiscard]] Tests view() const { return {nodes.data(), literals.data()}; }

  std::vector<Test> nodes;
  std::vector<std::uint8_t> literals;

 private:
  std::uint32_t add_set(const syntax::Atom& atom, const Resolve& resolve, std::uint32_t if_true,
                        std::uint32_t if_false);

  std::map<std::string, std::uint32_t> literal_places_;
};

}  // namespace lockstep::scan
