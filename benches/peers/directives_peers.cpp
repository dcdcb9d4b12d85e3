#include "benches/peers/peers.hpp"

#include <algorithm>

#include <lockstep/directives.hpp>

#include "benches/peers/clang_scanner.hpp"
#include "gpu/runtime/load_symbol.hpp"
#include "oracles/workloads/directives.hpp"

namespace lockstep::benches {

#ifdef LOCKSTEP_CLANG_SCANNER

namespace {

using adapters::DirectivesInput;
using directives::Kind;
using Offsets = std::vector<std::uint32_t>;

// It drops what cannot change a dependency: most pragmas, say, or an #ifdef of plain code.
bool is_always_reported(Kind kind) {
  return kind == Kind::define || kind == Kind::undef || kind == Kind::include ||
         kind == Kind::include_next || kind == Kind::if_ || kind == Kind::elif;
}

// What it may drop is filled in from our own records. So the stage is right only if all that it
// reports are directives, and it has missed none of the others.
Output offset_stage(Context& context, const DirectivesInput& input,
                    const std::vector<Offsets>& reported) {
  const directives::Found found = find(context, directives::MacroTable(), input.files());
  Offsets all;
  for (std::size_t file = 0; file < reported.size(); ++file) {
    Offsets droppable;
    for (const directives::Record& record : found.records_of(file)) {
      if (!is_always_reported(record.kind)) {
        droppable.push_back(record.offset);
      }
    }
    std::ranges::set_union(reported[file], droppable, std::back_inserter(all));
  }
  return Output().add("offset", all);
}

// On one core, file by file.
Trial prepare_clang(Context& context, const DirectivesInput& input) {
  const auto texts = std::make_shared<std::vector<std::string>>();
  for (std::size_t file = 0; file < input.count(); ++file) {
    texts->emplace_back(input.file(file));
  }
  const auto reported = std::make_shared<std::vector<Offsets>>(input.count());
  const auto scan = reinterpret_cast<decltype(&lockstep_clang_scan)>(
      load_symbol(LOCKSTEP_CLANG_SCANNER, "lockstep_clang_scan"));
  return {[=] {
            for (std::size_t file = 0; file < texts->size(); ++file) {
              (*reported)[file].clear();
              scan((*texts)[file], (*reported)[file]);
            }
          },
          [=, &context, &input] { return offset_stage(context, input, *reported); }};
}

}  // namespace

void add_directives_peers(Registry& registry) {
  registry.add_peer<adapters::DirectivesAdapter>({"clang", Side::host, prepare_clang, {"offset"}});
}

#else

void add_directives_peers(Registry& /*registry*/) {}

#endif

}  // namespace lockstep::benches
