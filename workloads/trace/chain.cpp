#include "workloads/trace/chain.hpp"

#include <fmt/format.h>

#include <lockstep/trace.hpp>

#include "reference/trace/tables.hpp"
#include "workloads/trace/hasher.hpp"

namespace lockstep::trace {
namespace {

using namespace std::string_view_literals;

Digest registry_digest(Profile profile) {
  Hasher& hasher = own_hasher();
  const Digest motifs = hasher.add(tables::motif_names).take();
  const std::array<std::uint8_t, 5> after_name{0, static_cast<std::uint8_t>(profile)};
  return profile == Profile::d16 ? motifs
                                 : hasher.add("DSFB-GPU-DEBUG:detector-profile:v1\0"sv)
                                       .add(motifs)
                                       .add(name(profile))
                                       .add(after_name)
                                       .take();
}

}  // namespace

Preamble preamble_of(const Contract& contract) {
  Hasher& hasher = own_hasher();
  for (std::string_view comma; const tables::RuleRow& rule : tables::rules) {
    hasher.add(std::exchange(comma, ",")).add(rule.name);
  }
  const Digest bank = hasher.take();
  const Digest registry = registry_digest(contract.profile);
  if (contract.is_dsfb()) {
    hasher.add(fmt::format(tables::dsfb_contract, contract.windows, contract.entities,
                           tables::kernel_sequence, hex(bank), hex(registry)));
  } else {
    hasher.add("lockstep-trace-contract-v1\0"sv);
    for_each_field(contract, [&](const char* /*name*/, auto field) {
      const auto value = static_cast<std::int64_t>(field);
      hasher.add(std::as_bytes(std::span(&value, 1)));
    });
  }
  return {hasher.take(), bank, registry, hasher.add(tables::kernel_sequence).take()};
}

void link(const Preamble& preamble, Result& result) {
  Links& links = result.links.emplace();
  const auto digest_of = [&](std::size_t stage) {
    return result.digests.at(stage).value_or(Digest());
  };
  links.front() = digest_of(0);
  for (std::size_t index = 1; index < links.size(); ++index) {
    links.at(index) = own_hasher()
                          .add(link_names.at(index))
                          .add(index <= preamble.size() ? preamble.at(index - 1)
                                                        : digest_of(index - preamble.size()))
                          .add(links.at(index - 1))
                          .take();
  }
}

}  // namespace lockstep::trace
