// Random text from weighted rules, for the cases and shapes of `directives`.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include <lockstep/random.hpp>

namespace lockstep::adapters {

// In a pattern, @ and a letter stand for one of the alternatives of that letter's rule.
class Grammar {
 public:
  struct Alternatives {
    unsigned weight;         // of each
    std::string_view texts;  // patterns, with ` between them
  };
  struct Rule {
    char letter;
    // Rules nested deeply take the very first, which must therefore lead to an end.
    std::vector<Alternatives> alternatives;
  };

  explicit Grammar(const std::vector<Rule>& rules);

  void append(std::string& text, std::string_view pattern, Random& random) const;
  [[nodiscard]] std::string draw(std::string_view pattern, Random& random) const;

 private:
  // For each letter, every alternative as many times as its weight.
  std::array<std::vector<std::string_view>, 128> lots_;
};

std::string repeated(std::string_view text, std::size_t times);

// Source that is dense with what the rules tell apart. Its entry points:
//   @e a condition, mostly well formed   @n a name that a macro table may list   @b a macro's body
//   @I a line that opens a chain         @B a branch with a condition            @h a hash
//   @l any other line                    @f a fragment to put anywhere           @S a splice
const Grammar& hostile_source();

// Source with the statistics of Debian's /usr/include. Its entry points:
//   @T the top of a file   @G a guard's name   @l some lines   @C a name that conditions test
//   @V its value
const Grammar& typical_headers();

}  // namespace lockstep::adapters
