#include <re2/re2.h>

#include <memory>

#include <lockstep/error.hpp>

#include "benches/peers/regex_engine.hpp"

void lockstep::benches::lockstep_compile_regex(const std::string& expression, FindAll& find_all) {
  const auto regex = std::make_shared<const RE2>(expression, RE2::Latin1);
  if (!regex->ok()) {
    throw Unavailable(regex->error());
  }
  find_all = [regex](std::string_view text, std::vector<scan::Span>& spans) {
    re2::StringPiece match;
    for (std::size_t end = 0; regex->Match(text, end, text.size(), RE2::UNANCHORED, &match, 1);) {
      const auto start = static_cast<std::size_t>(match.data() - text.data());
      end = start + match.size();
      spans.push_back({start, end});
    }
  };
}
