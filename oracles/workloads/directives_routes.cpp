#include <lockstep/directives.hpp>
#include <lockstep/placed.hpp>

#include "oracles/workloads/directives.hpp"

namespace lockstep::adapters {
namespace {

using directives::FileSummary;
using directives::Found;
using directives::MacroTable;
using directives::Record;
using gpu::Memory;
using Prepare = decltype(Route<DirectivesInput>::prepare);

// Where each of a call's arrays lies.
struct Memories {
  Memory bytes;
  Memory indices;  // the offsets of files, or the arrays of a token table
  Memory results;
};

constexpr Memories all_in(Memory memory) { return {memory, memory, memory}; }

struct PlacedFiles {
  PlacedFiles(Context& context, const DirectivesInput& input, Memories memories)
      : macros(input.macros, input.mode),
        bytes(context, memories.bytes, input.bytes, input.skew),
        offsets(context, memories.indices, input.offsets) {}

  Files files() { return {bytes.span(), offsets.span()}; }

  MacroTable macros;
  Placed<std::uint8_t> bytes;
  Placed<std::uint64_t> offsets;
};

struct PlacedTokens {
  PlacedTokens(Context& context, const DirectivesInput& input, Memories memories)
      : macros(input.macros, input.mode),
        source(context, memories.bytes, input.bytes, input.skew),
        types(context, memories.indices, input.types),
        starts(context, memories.indices, input.starts),
        lengths(context, memories.indices, input.lengths),
        directive_type(input.directive_type) {}

  directives::TokenTable table() {
    return {source.span(), types.span(), starts.span(), lengths.span(), directive_type};
  }

  MacroTable macros;
  Placed<std::uint8_t> source;
  Placed<std::uint32_t> types, starts, lengths;
  std::uint32_t directive_type;
};

template <class T>
std::shared_ptr<Placed<T>> make_room(Context& context, Memory memory, std::size_t count) {
  return std::make_shared<Placed<T>>(Placed<T>::poisoned(context, memory, count));
}

Output output_of(const Found& found) {
  Output output;
  add_stages(output, found);
  return output;
}

std::uint64_t count_records(const DirectivesInput& input) {
  Context host({.backend = Backend::host});
  std::vector<FileSummary> summaries(input.count());
  return find(host, MacroTable(), input.files(), {}, summaries);
}

Prepare find_into_room(Memories memories) {
  return [=](Context& context, const DirectivesInput& input) {
    const auto placed = std::make_shared<PlacedFiles>(context, input, memories);
    const auto records = make_room<Record>(context, memories.results, count_records(input));
    const auto summaries = make_room<FileSummary>(context, memories.results, input.count());
    const auto total = std::make_shared<std::uint64_t>();
    return Trial{[=, &context] {
                   *total = find(context, placed->macros, placed->files(), records->span(),
                                 summaries->span());
                 },
                 [=] {
                   Found found{records->values(), summaries->values()};
                   // A wrong total shows as records too few, or one too many.
                   found.records.resize(std::min(*total, found.records.size() + 1));
                   return output_of(found);
                 }};
  };
}

Trial find_into_vectors(Context& context, const DirectivesInput& input) {
  const auto placed = std::make_shared<PlacedFiles>(context, input, all_in(Memory::pageable));
  const auto found = std::make_shared<Found>();
  return {[=, &context] { *found = find(context, placed->macros, placed->files()); },
          [=] { return output_of(*found); }};
}

Prepare classify_tokens(Memories memories) {
  return [=](Context& context, const DirectivesInput& input) {
    const auto placed = std::make_shared<PlacedTokens>(context, input, memories);
    const auto kinds = make_room<std::uint32_t>(context, memories.results, input.types.size());
    const auto values = make_room<std::uint32_t>(context, memories.results, input.types.size());
    return Trial{
        [=, &context] {
          classify(context, placed->macros, placed->table(), kinds->span(), values->span());
        },
        [=] {
          return Output().add("token_kind", kinds->values()).add("token_value", values->values());
        }};
  };
}

Prepare classify_kinds(Memories memories) {
  return [=](Context& context, const DirectivesInput& input) {
    const auto placed = std::make_shared<PlacedTokens>(context, input, memories);
    const auto kinds = make_room<std::uint32_t>(context, memories.results, input.types.size());
    return Trial{[=, &context] { classify(context, placed->table(), kinds->span()); },
                 [=] { return Output().add("token_kind", kinds->values()); }};
  };
}

std::vector<std::string> find_stages() {
  const Output output = output_of({});
  std::vector<std::string> names;
  std::ranges::transform(output.stages(), std::back_inserter(names), &Stage::name);
  return names;
}

}  // namespace

std::vector<Route<DirectivesInput>> DirectivesAdapter::routes() {
  std::vector<Route<Input>> all;
  const auto add_find = [&](const std::string& suffix, Side side, Memories memories,
                            const Settings& settings = {}) {
    all.push_back({"find" + suffix, side, find_into_room(memories), find_stages(), settings});
  };
  const auto add_tokens = [&](const std::string& suffix, Side side, Memories memories,
                              const Settings& settings = {}) {
    all.push_back({"tokens" + suffix,
                   side,
                   classify_tokens(memories),
                   {"token_kind", "token_value"},
                   settings});
  };
  const Memories pageable = all_in(Memory::pageable);
  const Memories resident = all_in(Memory::device);

  add_find("", Side::host, pageable);
  all.push_back({"find-vector", Side::host, find_into_vectors, find_stages()});
  add_find("-one-core", Side::host, pageable, {.threads = 1});
  add_find("-small-chunks", Side::host, pageable, {.chunk_bytes = 99});
  for (const HostVectors& vectors : host_vectors()) {
    add_find("-" + vectors.name, Side::host, pageable, {.threads = 1, .vectors = vectors.name});
  }
  add_tokens("", Side::host, pageable);
  all.push_back({"token-kinds", Side::host, classify_kinds(pageable), {"token_kind"}});

  add_find("", Side::device, pageable);
  add_find("-resident", Side::device, resident);
  add_find("-pinned", Side::device, all_in(Memory::pinned));
  add_find("-pipelined", Side::device, pageable, {.chunk_bytes = 2000});
  add_find("-small-pieces", Side::device, resident, {.chunk_bytes = 64});
  add_find("-mixed", Side::device, {Memory::managed, Memory::device, Memory::pageable});
  add_tokens("", Side::device, pageable);
  add_tokens("-resident", Side::device, resident);
  add_tokens("-small-chunks", Side::device, pageable, {.chunk_bytes = 500});
  all.push_back({"token-kinds", Side::device, classify_kinds(resident), {"token_kind"}});

  add_find("-shared", Side::both, pageable);
  add_tokens("-shared", Side::both, pageable);
  return all;
}

}  // namespace lockstep::adapters
