// The two fast engines. Their callers have checked the arrays' sizes, and that there is work. The
// host's have checked the offsets too.
#pragma once

#include <functional>
#include <span>

#include <lockstep/context.hpp>

#include "gpu/runtime/batch.hpp"
#include "workloads/directives/compiled.hpp"

namespace lockstep::directives {

struct Results {
  // Where the next `count` records go, after `first` others. It may hold fewer.
  std::function<std::span<Record>(std::uint64_t first, std::uint64_t count)> room;
  std::span<FileSummary> summaries;
};

struct Columns {
  // `values` is empty if only the kinds are wanted.
  [[nodiscard]] Columns some(std::size_t first, std::size_t count) const {
    return {kinds.subspan(first, count), values.empty() ? values : values.subspan(first, count)};
  }

  std::span<std::uint32_t> kinds, values;
};

// For offsets that the host can read.
void check_files(const Batch& batch);

namespace on_host {
std::uint64_t find(Context& context, const Compiled& macros, const Batch& batch,
                   const Results& results);
void classify(Context& context, const Compiled& macros, const TokenTable& tokens, Columns columns);
}  // namespace on_host

namespace on_device {
std::uint64_t find(Context& context, const Compiled& macros, const Batch& batch,
                   const Results& results);
void classify(Context& context, const Compiled& macros, const TokenTable& tokens, Columns columns);
}  // namespace on_device

}  // namespace lockstep::directives
