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

void link(const Hashes& hashes, const Preamble& preamble, std::span<Result> results) {
  std::vector<Links*> links;
  for (Result& result : results) {
    links.push_back(&result.links.emplace());
    links.back()->front() = result.digests.front().value_or(Digest());
  }
  std::vector<std::uint8_t> messages;
  std::vector<Digest> digests(results.size());
  for (std::size_t index = 1; index < link_names.size(); ++index) {
    const std::string_view name = link_names.at(index);
    const std::size_t size = name.size() + 2 * sizeof(Digest);
    messages.resize(results.size() * size);
    auto out = messages.begin();
    for (std::size_t catalog = 0; catalog < results.size(); ++catalog) {
      const Digest own =
          index <= preamble.size()
              ? preamble.at(index - 1)
              : results[catalog].digests.at(index - preamble.size()).value_or(Digest());
      out = std::copy_n(name.begin(), name.size(), out);
      out = std::copy_n(own.begin(), sizeof(Digest), out);
      out = std::copy_n(links[catalog]->at(index - 1).begin(), sizeof(Digest), out);
    }
    hashes.digest(messages, size, digests.data());
    for (std::size_t catalog = 0; catalog < results.size(); ++catalog) {
      links[catalog]->at(index) = digests[catalog];
    }
  }
}

}  // namespace lockstep::trace
