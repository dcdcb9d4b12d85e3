#pragma once

#include <boost/core/noinit_adaptor.hpp>

#include <span>
#include <vector>

#include <lockstep/context.hpp>

#include "gpu/directives/expander.hpp"

namespace lockstep::directives::on_host {

// Evaluates a file's conditionals and nests its groups. It keeps its memory between files.
class Groups {
 public:
  // Completes what the lexer began, and returns the faults of the nesting.
  std::uint32_t resolve(Context& context, const Macros& macros, Text text,
                        std::span<Record> records);

 private:
  struct Chain {
    State around;
    bool is_any_true = false, are_all_false = true, has_else = false;
  };

  OwnNames add_names(Context& context, Text text, std::span<const Record> records);
  std::uint32_t nest(std::span<Record> records);

  std::vector<OwnNames::Slot, boost::noinit_adaptor<std::allocator<OwnNames::Slot>>> slots_;
  std::vector<Chain> chains_;
};

// With a stack that is large enough for any.
Value value_of(const Scope& scope);

}  // namespace lockstep::directives::on_host
