#include "workloads/directives/host_groups.hpp"

#include <boost/container/static_vector.hpp>

#include <algorithm>
#include <atomic>

#include "gpu/directives/evaluator.hpp"
#include "gpu/directives/groups.hpp"
#include "gpu/runtime/huge_pages.hpp"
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
void for_each_part(Context& context, std::span<T> items, const Body& body) {
  in_parts(context, items.size(), context.chunk_bytes_or(tuned_part_records),
           [&](std::size_t first, std::size_t end) { body(items.first(end).subspan(first)); });
}

// A large file has left the cache since it was lexed.
template <bool (*IsWanted)(Kind), class SomeRecord, class Body>
void for_each_of_kind(Text text, std::span<SomeRecord> records, const Body& body) {
  constexpr std::size_t ahead = 16;
  for (std::size_t index = 0; index < records.size(); ++index) {
    const Record& later = records[std::min(index + ahead, records.size() - 1)];
    const std::uint8_t* start = text.bytes + (IsWanted(later.kind) ? later.offset : 0);
    __builtin_prefetch(start);
    __builtin_prefetch(start + 40);
    if (IsWanted(records[index].kind)) {
      body(records[index]);
    }
  }
}

// Names wait in a batch while their slots are fetched.
void add_names_of(const OwnNames& names, std::span<const Record> records) {
  constexpr std::size_t batch_names = 32;
  boost::container::static_vector<Name, batch_names> waiting;
  const auto add_waiting = [&] {
    for (const Name& name : waiting) {
      names.add<Atomics>(name);
    }
    waiting.clear();
  };
  for_each_of_kind<changes_macro>(names.text, records, [&](const Record& record) {
    if (Name name{{names.text, 0}, 0, 0}; names.read_name(record.offset, name)) {
      __builtin_prefetch(&names.slots[name.first_slot(names.size)]);
      waiting.push_back(name);
    }
    if (waiting.size() == batch_names) {
      add_waiting();
    }
  });
  add_waiting();
}

}  // namespace

Value value_of(const Scope& scope) {
  Pending stack[max_tokens];
  return evaluate(scope, stack);
}

OwnNames Groups::add_names(Context& context, Text text, std::span<const Record> records) {
  slots_.clear();
  const std::size_t slots =
      OwnNames::slots_per_name * std::ranges::count_if(records, changes_macro, &Record::kind);
  reserve_in_huge_pages(slots_, slots);
  slots_.resize(slots);
  for_each_part(context, std::span(slots_),
                [](std::span<OwnNames::Slot> part) { std::ranges::fill(part, OwnNames::empty); });
  const OwnNames names{text, slots_.data(), static_cast<std::uint32_t>(slots)};
  for_each_part(context, records, [&](std::span<const Record> part) { add_names_of(names, part); });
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
  for_each_part(context, tested, [&](std::span<Record> part) {
    for_each_of_kind<is_conditional>(text, part, [&](Record& record) {
      record.value = value_of({macros, names, record.offset});
    });
  });
  return nest(records);
}

}  // namespace lockstep::directives::on_host
