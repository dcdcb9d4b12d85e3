#include "workloads/directives/host_groups.hpp"

#include <algorithm>
#include <atomic>

#include "gpu/directives/evaluator.hpp"
#include "gpu/directives/groups.hpp"
#include "gpu/runtime/in_parts.hpp"

namespace lockstep::directives::on_host {
namespace {

constexpr std::size_t tuned_part_records = 8192;

struct Atomics {
  using Slot = OwnNames::Slot;

  static Slot swap_if_equal(Slot& slot, Slot expected, Slot value) {
    std::atomic_ref(slot).compare_exchange_strong(expected, value, std::memory_order_relaxed);
    return expected;
  }
  static void lower_to(Slot& slot, Slot value) {
    const std::atomic_ref shared(slot);
    for (Slot seen = shared.load(); value < seen && !shared.compare_exchange_weak(seen, value);) {
    }
  }
};

template <class T, class Body>
void for_each(Context& context, std::span<T> items, const Body& body) {
  in_parts(context, items.size(), context.chunk_bytes_or(tuned_part_records),
           [&](std::size_t first, std::size_t end) {
             std::for_each(items.begin() + first, items.begin() + end, body);
           });
}

}  // namespace

Value value_of(const Scope& scope) {
  Pending stack[max_tokens];
  return evaluate(scope, stack);
}

OwnNames Groups::add_names(Context& context, Text text, std::span<const Record> records) {
  slots_.clear();
  slots_.resize(OwnNames::slots_per_name *
                std::ranges::count_if(records, changes_macro, &Record::kind));
  for_each(context, std::span(slots_), [](OwnNames::Slot& slot) { slot = OwnNames::empty; });
  const OwnNames names{text, slots_.data(), static_cast<std::uint32_t>(slots_.size())};
  for_each(context, records, [&](const Record& record) {
    if (changes_macro(record.kind)) {
      names.add<Atomics>(record.offset);
    }
  });
  return names;
}

std::uint32_t Groups::nest(std::span<Record> records) {
  std::uint32_t faults = 0;
  chains_.clear();
  std::uint32_t group = no_record;
  State state = State::live;
  for (std::uint32_t index = 0; index < records.size(); ++index) {
    Record& record = records[index];
    record.depth = static_cast<std::uint32_t>(chains_.size());
    record.parent = group;
    record.state = state;
    if (!is_in_chain(record.kind)) {
      continue;
    }
    if (opens_chain(record.kind)) {
      chains_.push_back({state});
    } else if (chains_.empty()) {
      faults |= bit_of(Fault::stray);
      continue;
    } else {
      records[group].next = index;
      record.parent = records[group].parent;
      --record.depth;
    }
    Chain& chain = chains_.back();
    if (record.kind == Kind::endif) {
      group = record.parent;
      record.state = state = chain.around;
      chains_.pop_back();
      continue;
    }
    const State alone = state_alone(record.kind, record.value);
    group = index;
    record.state = state =
        both(chain.around, both(alone, reach(chain.is_any_true, chain.are_all_false)));
    faults |= chain.has_else ? bit_of(Fault::after_else) : 0;
    chain.is_any_true = chain.is_any_true || alone == State::live;
    chain.are_all_false = chain.are_all_false && alone == State::dead;
    chain.has_else = chain.has_else || record.kind == Kind::else_;
  }
  return faults | (chains_.empty() ? 0 : bit_of(Fault::open_chain));
}

std::uint32_t Groups::resolve(Context& context, const Macros& macros, Text text,
                              std::span<Record> records) {
  std::span<Record> tested = records;
  while (!tested.empty() && !is_conditional(tested.back().kind)) {
    tested = tested.first(tested.size() - 1);
  }
  const OwnNames names = add_names(context, text, tested);
  for_each(context, tested, [&](Record& record) {
    if (is_conditional(record.kind)) {
      record.value = value_of({macros, names, record.offset});
    }
  });
  return nest(records);
}

}  // namespace lockstep::directives::on_host
