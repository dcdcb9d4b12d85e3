#include "reference/directives/structure.hpp"

namespace lockstep::directives::reference {
namespace {

struct Chain {
  std::uint32_t group = no_record;  // the record that started its latest group
  bool has_true = false;
  bool is_all_false = true;
  bool has_else = false;
};

State own_state(const Chain& earlier, Value condition) {
  if (condition == Value::false_ || earlier.has_true) {
    return State::dead;
  }
  return condition == Value::true_ && earlier.is_all_false ? State::live : State::undecided;
}

State nested_state(State own, State around) {
  if (own == State::dead || around == State::dead) {
    return State::dead;
  }
  return own == State::live && around == State::live ? State::live : State::undecided;
}

// The record has the state of the group around the chain until now.
void start_group(Chain& chain, Record& record, std::uint32_t number) {
  const Value condition = record.kind == Kind::else_ ? Value::true_ : record.value;
  record.state = nested_state(own_state(chain, condition), record.state);
  chain.group = number;
  chain.has_true = chain.has_true || condition == Value::true_;
  chain.is_all_false = chain.is_all_false && condition == Value::false_;
  chain.has_else = chain.has_else || record.kind == Kind::else_;
}

}  // namespace

std::uint32_t link_groups(std::span<Record> records) {
  std::uint32_t faults = 0;
  const auto note_if = [&](bool occurs, Fault fault) {
    faults |= occurs ? static_cast<std::uint32_t>(fault) : 0;
  };
  std::vector<Chain> open;
  for (std::uint32_t number = 0; number < records.size(); ++number) {
    Record& record = records[number];
    std::optional<Chain> own;
    if (opens_chain(record.kind)) {
      own = Chain();
    } else if (is_branch(record.kind) || record.kind == Kind::endif) {
      note_if(open.empty(), Fault::stray);
      if (!open.empty()) {
        own = open.back();
        open.pop_back();
        records[own->group].next = number;
      }
    }
    record.depth = static_cast<std::uint32_t>(open.size());
    record.parent = open.empty() ? no_record : open.back().group;
    record.state = open.empty() ? State::live : records[record.parent].state;
    record.next = no_record;
    if (own && record.kind != Kind::endif) {
      note_if(own->has_else, Fault::after_else);
      start_group(*own, record, number);
      open.push_back(*own);
    }
  }
  note_if(!open.empty(), Fault::open_chain);
  return faults;
}

}  // namespace lockstep::directives::reference
