#include "oracles/workloads/directives_grammar.hpp"

#include <algorithm>

namespace lockstep::adapters {
namespace {

constexpr std::size_t max_free_depth = 10;

}  // namespace

Grammar::Grammar(const std::vector<Rule>& rules) {
  for (const Rule& rule : rules) {
    std::vector<std::string_view>& lots = lots_.at(rule.letter);
    for (const auto& [weight, texts] : rule.alternatives) {
      for (std::size_t start = 0; start <= texts.size();) {
        const std::string_view pattern = texts.substr(start, texts.find('`', start) - start);
        lots.insert(lots.end(), weight, pattern);
        start += pattern.size() + 1;
      }
    }
  }
}

void Grammar::append(std::string& text, std::string_view pattern, Random& random) const {
  for (std::vector<std::string_view> open{pattern}; !open.empty();) {
    const std::string_view rest = open.back();
    const std::size_t mark = rest.find('@');
    text += rest.substr(0, mark);
    if (mark == std::string_view::npos) {
      open.pop_back();
      continue;
    }
    const std::vector<std::string_view>& lots = lots_.at(rest.at(mark + 1));
    open.back() = rest.substr(mark + 2);
    open.push_back(lots.at(open.size() > max_free_depth ? 0 : random.below(lots.size())));
  }
}

std::string Grammar::draw(std::string_view pattern, Random& random) const {
  std::string text;
  append(text, pattern, random);
  return text;
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  all.reserve(text.size() * times);
  for (; times > 0; --times) {
    all += text;
  }
  return all;
}

}  // namespace lockstep::adapters
