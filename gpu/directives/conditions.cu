// Names each directive and evaluates the conditionals, for a batch or for a token table.
#include "gpu/directives/evaluator.hpp"
#include "gpu/directives/kernels.hpp"
#include "gpu/directives/rows.hpp"
#include "gpu/runtime/for_each.cuh"
#include "gpu/runtime/prefix_sum.cuh"

namespace lockstep::directives {
namespace {

constexpr unsigned fast_stack_size = 24;
constexpr unsigned most_deep_threads = 1024;

struct Counts {
  unsigned expressions, names, deep, links;
};

// The conditionals. Those with an expression, which take far longer, have warps to themselves.
struct Queue {
  Queue(const Device& device, std::uint32_t rows)
      : size(rows),
        counts(device.scratch.take<Counts>(1).data()),
        waiting(device.scratch.take<std::uint32_t>(rows).data()),
        deep(device.scratch.take<std::uint32_t>(rows).data()) {
    device.stream.fill_bytes(std::span(counts, 1), 0);
  }

  __device__ void add(std::uint32_t row, Kind kind) const {
    if (has_expression(kind)) {
      waiting[atomicAdd(&counts->expressions, 1U)] = row;
    } else if (is_conditional(kind)) {
      waiting[size - 1 - atomicAdd(&counts->names, 1U)] = row;
    }
  }

  std::uint32_t size;
  Counts* counts;
  std::uint32_t* waiting;  // expressions from the front, and names from the back
  std::uint32_t* deep;     // those that outgrew the fast stack
};

// One copy of the evaluator serves every kernel.
__device__ __attribute__((noinline)) Value value_in(Scope scope, Pending* stack,
                                                    unsigned stack_size) {
  return evaluate(scope, {stack, stack_size});
}

// Rows has scope(row) and set_value(row, value).
template <class Rows>
struct Evaluate {
  __device__ void operator()(std::uint64_t index) const {
    const unsigned expressions = queue.counts->expressions;
    if (index >= expressions + queue.counts->names) {
      return;
    }
    const std::uint32_t row =
        queue.waiting[index < expressions ? index : queue.size - 1 - (index - expressions)];
    Pending stack[fast_stack_size];
    const Value value = value_in(rows.scope(row), stack, fast_stack_size);
    if (value == needs_larger_stack) {
      queue.deep[atomicAdd(&queue.counts->deep, 1U)] = row;
    } else {
      rows.set_value(row, value);
    }
  }
  Rows rows;
  Queue queue;
};

template <class Rows>
struct EvaluateDeep {
  __device__ void operator()(std::uint64_t thread) const {
    for (std::uint64_t index = thread; index < queue.counts->deep; index += most_deep_threads) {
      const std::uint32_t row = queue.deep[index];
      rows.set_value(row, value_in(rows.scope(row), stacks + thread * max_tokens, max_tokens));
    }
  }
  Rows rows;
  Queue queue;
  Pending* stacks;
};

template <class Rows>
Counts evaluate_queue(const Device& device, const Rows& rows, const Queue& queue) {
  const gpu::Phase phase(device.stream, "evaluate");
  gpu::for_each(device.stream, queue.size, Evaluate<Rows>{rows, queue});
  Counts counts{};
  device.stream.copy(std::span(queue.counts, 1), std::span(&counts, 1));
  const std::size_t threads = std::min(counts.deep, most_deep_threads);
  Pending* stacks = device.scratch.take<Pending>(threads * max_tokens).data();
  gpu::for_each(device.stream, threads, EvaluateDeep<Rows>{rows, queue, stacks});
  return counts;
}

struct BatchRows {
  [[nodiscard]] __device__ OwnNames names_of(std::uint32_t file) const {
    const std::uint32_t first = found.firsts[file];
    const std::uint64_t size =
        std::uint64_t{found.firsts[file + 1] - first} * OwnNames::slots_per_name;
    return {found.text_of(file), slots + std::uint64_t{first} * OwnNames::slots_per_name,
            static_cast<std::uint32_t>(min(size, std::uint64_t{UINT32_MAX}))};
  }
  [[nodiscard]] __device__ Scope scope(std::uint32_t row) const {
    const Position position = found.positions[row];
    return {macros, names_of(position.file), position.offset};
  }
  __device__ void set_value(std::uint32_t row, Value value) const { found.values[row] = value; }

  Macros macros;
  Directives found;
  OwnNames::Slot* slots;
};

struct NameDirectives {
  __device__ void operator()(std::uint64_t row) const {
    const Position position = found.positions[row];
    Reader reader(found.text_of(position.file), position.offset);
    const Kind kind = found.kinds[row] = read_kind(reader);
    found.values[row] = Value::false_;
    queue.add(static_cast<std::uint32_t>(row), kind);
  }
  Directives found;
  Queue queue;
};

// The sum has the open chains above the links.
struct ListLinks {
  [[nodiscard]] __device__ unsigned long long value(std::uint64_t row) const {
    const Kind kind = found.kinds[row];
    const int opened = (opens_chain(kind) ? 1 : 0) - (kind == Kind::endif ? 1 : 0);
    return static_cast<unsigned long long>(opened) << 32 | (is_in_chain(kind) ? 1 : 0);
  }
  __device__ void store(std::uint64_t row, unsigned long long sum) const {
    const auto link = found.links_before[row] = static_cast<std::uint32_t>(sum);
    if (row == found.count) {
      counts->links = link;
    } else if (is_in_chain(found.kinds[row])) {
      found.linked[link] = static_cast<std::uint32_t>(row);
      found.levels[link] = level_of(found.kinds[row], static_cast<std::int32_t>(sum >> 32));
    }
  }
  Directives found;
  Counts* counts;
};

struct Atomics {
  using Slot = OwnNames::Slot;
  __device__ static Slot swap_if_equal(Slot& slot, Slot expected, Slot value) {
    return atomicCAS(&slot, expected, value);
  }
  __device__ static void lower_to(Slot& slot, Slot value) { atomicMin(&slot, value); }
};

struct AddOwnNames {
  __device__ void operator()(std::uint64_t row) const {
    if (changes_macro(rows.found.kinds[row])) {
      if (const Position position = rows.found.positions[row]; may_be_tested(row, position.file)) {
        rows.names_of(position.file).add<Atomics>(position.offset);
      }
    }
  }

  // Many headers have nothing after their definitions but the include guard's endif.
  [[nodiscard]] __device__ bool may_be_tested(std::uint64_t row, std::uint32_t file) const {
    const Directives& found = rows.found;
    const std::uint32_t link = found.links_before[row];
    const std::uint32_t later = found.links_before[found.firsts[file + 1]] - link;
    return later > 1 || (later == 1 && is_conditional(found.kinds[found.linked[link]]));
  }

  BatchRows rows;
};

void evaluate_batch(const Device& device, const Macros& macros, Directives& found) {
  gpu::Scratch& scratch = device.scratch;
  found.kinds = scratch.take<Kind>(found.count).data();
  found.values = scratch.take<Value>(found.count).data();
  found.links_before = scratch.take<std::uint32_t>(std::size_t{found.count} + 1).data();
  found.linked = scratch.take<std::uint32_t>(found.count).data();
  found.levels = scratch.take<std::int32_t>(found.count).data();
  const auto slots =
      scratch.take<OwnNames::Slot>(std::size_t{found.count} * OwnNames::slots_per_name);
  const BatchRows rows{macros, found, slots.data()};
  const Queue queue(device, found.count);
  {
    const gpu::Phase phase(device.stream, "kinds");
    gpu::for_each(device.stream, found.count, NameDirectives{found, queue});
    gpu::prefix_sum(device.stream, device.workspace, found.count, ListLinks{found, queue.counts});
  }
  {
    const gpu::Phase phase(device.stream, "names");
    device.stream.fill_bytes(slots, 0xFF);
    gpu::for_each(device.stream, found.count, AddOwnNames{rows});
  }
  found.link_count = evaluate_queue(device, rows, queue).links;
}

struct TokenRows {
  [[nodiscard]] __device__ Scope scope(std::uint32_t row) const {
    return scope_of_row(macros, tokens, row);
  }
  __device__ void set_value(std::uint32_t row, Value value) const {
    values[row] = static_cast<std::uint32_t>(value);
  }

  Macros macros;
  TokenTable tokens;
  std::uint32_t* values;
};

struct NameTokens {
  __device__ void operator()(std::uint64_t row) const {
    const Kind kind = kind_of_row(rows.tokens, row);
    kinds[row] = static_cast<std::uint32_t>(kind);
    if (rows.values != nullptr) {
      rows.values[row] = 0;
      queue.add(static_cast<std::uint32_t>(row), kind);
    }
  }
  TokenRows rows;
  std::uint32_t* kinds;
  Queue queue;
};

// NOLINTNEXTLINE(readability-non-const-parameter): the kernels write both
void classify(const Device& device, const Macros& macros, const TokenTable& tokens,
              std::uint32_t* kinds, std::uint32_t* values) {
  const TokenRows rows{macros, tokens, values};
  const auto count = static_cast<std::uint32_t>(tokens.types.size());
  const Queue queue(device, values == nullptr ? 0 : count);
  {
    const gpu::Phase phase(device.stream, "kinds");
    gpu::for_each(device.stream, count, NameTokens{rows, kinds, queue});
  }
  if (values != nullptr) {
    evaluate_queue(device, rows, queue);
  }
}

}  // namespace
}  // namespace lockstep::directives

LOCKSTEP_EXPORT_KERNELS(lockstep::directives::ConditionKernels,
                        lockstep::directives::evaluate_batch, lockstep::directives::classify)
