// Finds the preprocessor directives of C and C++ source, evaluates the conditionals, and says which
// groups are live.
//
// Any array may be in pageable, pinned, managed or device memory; only a device back end takes the
// last. When a call returns, host memory has been read and written. Work on device memory is
// complete in the order of the context's stream. Bad arguments throw InputError.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <lockstep/context.hpp>
#include <lockstep/directives_types.hpp>

namespace lockstep::directives {

struct Compiled;

// Cheap to copy, and safe to use from many threads.
class MacroTable {
 public:
  // The last entry for a name wins. Throws InputError for an entry with no valid name.
  explicit MacroTable(std::vector<Macro> macros = {}, Mode mode = Mode::open);

  [[nodiscard]] const Compiled& compiled() const { return *compiled_; }

 private:
  std::shared_ptr<const Compiled> compiled_;
};

// Every directive, in the order of the files and then of the source.
Found find(Context& context, const MacroTable& macros, const Files& files);

// Returns how many records there are, and writes as many as fit. There must be one summary for each
// file.
std::uint64_t find(Context& context, const MacroTable& macros, const Files& files,
                   std::span<Record> records, std::span<FileSummary> summaries);

// The Kind and the Value of each token; both are 0 unless it has the directive type. Each row is
// read as a file of its own.
void classify(Context& context, const MacroTable& macros, const TokenTable& tokens,
              std::span<std::uint32_t> kinds, std::span<std::uint32_t> values);

// The kinds alone.
void classify(Context& context, const TokenTable& tokens, std::span<std::uint32_t> kinds);

}  // namespace lockstep::directives
