#include <fmt/core.h>

#include "oracles/workloads/scan.hpp"

// NOLINTBEGIN(misc-no-recursion): each level spends some of a budget
namespace lockstep::adapters {
namespace {

class PatternWriter {
 public:
  explicit PatternWriter(Choices& choices)
      : choices_(&choices),
        is_for_host_(choices.one_in(3)),
        is_spectral_(choices.one_in(8)),
        budget_(choices.between(1, 9)) {}

  std::string pattern() {
    std::string text = is_for_host_ && choices_->one_in(12) ? "\\G " : "";
    if (is_for_host_ && choices_->one_in(8)) {
      text += item();
      text += " \\K . ";
      return text + sequence();
    }
    // More positions than a word holds.
    if (choices_->one_in(10)) {
      text += pick({".{31} ", "\\W{0,40} ", ".{1,70}? ", "(. \\N?){17} "});
    }
    return text + branches();
  }

 private:
  std::string pick(std::initializer_list<const char*> options) { return choices_->pick(options); }

  std::string rare_atom() {
    switch (choices_->below(is_for_host_ ? 6 : 5)) {
      case 0:
        return pick({"\\S", "\\s", "\\d", "\\w", "\\h", "\\a", "\\u", "\\l"});
      case 1:
        return fmt::format("\\{{{}}}", name(static_cast<scan::Kind>(choices_->between(8, 29))));
      case 2:
        return pick({"\\M{>2}", "\\N{mag<=2.3}", "\\N{mag>2.31}", "\\M{<0}", "\\N{>+1}",
                     "\\M{<-0.5}", "\\M{>+1s}", "\\W{<-0.2s}", "\\S{>+0}"});
      case 3:
        return pick({"=x", "=case x", "=shape x", "=y"});
      case 4:
        return set();
      default:
        return pick({"`[a-c]+`", "`\\d{2,3}|\\p{L}.*`", "`(a|b?)*1?`", "`\\P{Ll}+`", "`[^a]\\W*`",
                     R"(`\p{N}|\p{Lu}|\p{C}`)", "`é|\\S\\S`"});
    }
  }

  std::string set() {
    std::string text = pick({"[", "[^"});
    text += atom();
    for (const char* joint : {" ", " && ", " -- "}) {
      if (choices_->one_in(2)) {
        text += joint;
        text += atom();
      }
    }
    return text + "]";
  }

  std::string atom() {
    if (is_spectral_ && choices_->one_in(2)) {
      return pick({"\\F{entropy>0.6}", "\\F{entropy<0.45}", "\\F{texture:prose}",
                   "\\F{texture:code}", "\\F{texture:math}", "\\F{texture=data}", "\\F{period}",
                   "\\F{period=4}", "\\F{onset}"});
    }
    if (choices_->one_in(3)) {
      return rare_atom();
    }
    return pick({"\\W", "\\N", ".", ".", "\\P", "\\Q", "\"a\"", "\"cat\"", ",", "1", "é"});
  }

  std::string host_primary() {
    switch (choices_->below(4)) {
      case 0:
        return pick({"\\B", "\\A", "\\z", "~\"cat\"", "!~\"1 \"", "@2 .", "@1 \\W", "@4 ."});
      case 1:
        return fmt::format("(?>{})", branches());
      case 2:
        return fmt::format("\\B({})", branches());
      default:
        return pick({"\\B(.*)", "\\B[.* \\W::x .*?]", "\\B{.*:y}"});
    }
  }

  std::string primary() {
    const bool has_budget = budget_ > 1;
    budget_ -= budget_ > 0 ? 1 : 0;
    if (has_budget && is_for_host_ && choices_->one_in(3)) {
      return host_primary();
    }
    if (has_budget && choices_->one_in(3)) {
      return fmt::format("({})", branches());
    }
    if (choices_->one_in(6)) {
      return pick({"^", "$", "(.:x =x)", "(\\W:x . =case x)", "(.:y \\S =shape y)",
                   "(?orbit:case [\"CAT\" É])", "(?orbit:shape \"dog\")"});
    }
    return atom();
  }

  std::string item() {
    std::string text = primary();
    if (choices_->one_in(2)) {
      text += pick({"?", "*", "+", "{2}", "{0,2}", "{2,}", "{1,3}"});
      text += pick({"", "", "?"});
      text += is_for_host_ && choices_->one_in(5) ? "+" : "";
    }
    return text + (choices_->one_in(8) ? pick({":x", ":y", "::x"}) : "");
  }

  std::string sequence() {
    std::string text = item();
    while (budget_ > 0 && !choices_->one_in(3)) {
      text += ' ';
      text += item();
    }
    return text;
  }

  std::string branches() {
    const std::string bar = is_for_host_ ? pick({" | ", " || ", " |> "}) : " | ";
    std::string text = choices_->one_in(20) ? "" : sequence();
    while (budget_ > 0 && choices_->one_in(2)) {
      text += bar;
      text += choices_->one_in(8) ? "" : sequence();
    }
    return text;
  }

  Choices* choices_;
  bool is_for_host_, is_spectral_;
  std::uint64_t budget_;
};

}  // namespace

std::string draw_scan_pattern(Choices& choices) { return PatternWriter(choices).pattern(); }

}  // namespace lockstep::adapters
// NOLINTEND(misc-no-recursion)
