#include "benches/peers/clang_scanner.hpp"

#include <clang/Basic/TokenKinds.h>
#include <clang/Lex/DependencyDirectivesScanner.h>
#include <llvm/ADT/SmallVector.h>

using clang::dependency_directives_scan::Directive;
using clang::dependency_directives_scan::Token;

namespace {

// Kept from one file to the next, so that growing them is not timed.
thread_local llvm::SmallVector<Token> tokens;
thread_local llvm::SmallVector<Directive> directives;

}  // namespace

void lockstep_clang_scan(const std::string& text, std::vector<std::uint32_t>& offsets) {
  tokens.clear();
  directives.clear();
  clang::scanSourceForDependencyDirectives(text, tokens, directives);
  for (const Directive& directive : directives) {
    // It also reports _Pragma, module declarations and the end of the file.
    if (!directive.Tokens.empty() && directive.Tokens.front().is(clang::tok::hash)) {
      offsets.push_back(directive.Tokens.front().Offset);
    }
  }
}
