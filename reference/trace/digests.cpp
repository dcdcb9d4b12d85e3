// Stage bytes, their digests, and the chain.
#include <fmt/format.h>
#include <openssl/sha.h>

#include <algorithm>
#include <bit>
#include <map>
#include <string>

#include <lockstep/error.hpp>
#include <lockstep/trace_reference.hpp>

#include "reference/trace/grid.hpp"
#include "reference/trace/tables.hpp"

namespace lockstep::trace::reference {
namespace {

using namespace std::string_literals;
using Bytes = std::string;

Digest digest_of(const Bytes& bytes) {
  Digest digest{};
  if (SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data()) ==
      nullptr) {
    throw Unavailable("OpenSSL could not compute SHA-256");
  }
  return digest;
}

Bytes raw(const Digest& digest) { return {digest.begin(), digest.end()}; }
std::string hex_of(const Digest& digest) { return fmt::format("{:02x}", fmt::join(digest, "")); }

Bytes number(std::uint64_t value, int bytes = 4) {
  Bytes little;
  for (; bytes > 0; --bytes, value /= 256) {
    little += static_cast<char>(value % 256);
  }
  return little;
}

Bytes numbers(const std::vector<Wide>& values) {
  Bytes all;
  for (const Wide value : values) {
    all += number(value);
  }
  return all;
}

Bytes wide_mask(const Cell& cell, std::size_t size) {
  std::vector<std::uint8_t> bytes(size);
  for (std::size_t bit = 0; bit < cell.wide.size(); ++bit) {
    if (cell.wide.at(bit)) {
      bytes.at(bit / 8) |= 1 << bit % 8;
    }
  }
  return {bytes.begin(), bytes.end()};
}

// After w and e. The detector's is that of D16.
std::vector<Wide> fields_of(Stage stage, const Cell& cell) {
  switch (stage) {
    case Stage::window:
      return {cell.count, cell.errors};
    case Stage::residual:
      return {cell.lat, cell.err};
    case Stage::sign:
      return {cell.n, cell.d, cell.s};
    case Stage::detector:
      return {cell.mask};
    default:
      return {cell.hits, cell.n, cell.d, std::abs(cell.s), cell.recent, cell.share};
  }
}

Bytes binary_record(const Contract& contract, Stage stage, const Cell& cell, Wide e, Wide w) {
  if (stage != Stage::detector || contract.profile == Profile::d16) {
    return numbers({w, e}) + numbers(fields_of(stage, cell)) +
           (stage == Stage::window ? number(cell.sum, 8) : "");
  }
  if (contract.trim_detector) {
    return numbers({w, e}) +
           wide_mask(cell, std::bit_ceil(static_cast<std::size_t>(contract.profile)) / 8);
  }
  return contract.profile == Profile::d64
             ? number(e, 2) + number(w) + number(64, 2) + number(32, 2) + wide_mask(cell, 8)
             : numbers({w, e}) + wide_mask(cell, 256);
}

Bytes text_record(Stage stage, const Cell& cell, Wide e, Wide w) {
  return fmt::format("{}:{}:{}{};", e, w, fmt::join(fields_of(stage, cell), ":"),
                     stage == Stage::window ? fmt::format(":{}", cell.sum) : "");
}

Digest stage_digest(const Contract& contract, Stage stage, const Bytes& bytes) {
  const std::map<Stage, Wide> ids{{Stage::residual, 0},  {Stage::sign, 1},  {Stage::detector, 2},
                                  {Stage::consensus, 3}, {Stage::input, 4}, {Stage::window, 5}};
  if (contract.digest == DigestMode::serial || (contract.is_dsfb() && ids.at(stage) > 3)) {
    return digest_of(bytes);
  }
  const bool is_tree = contract.digest == DigestMode::tree;
  Bytes leaves;
  for (std::size_t at = 0; at < bytes.size(); at += 16384) {
    const Bytes chunk = bytes.substr(at, 16384);
    Bytes folded(64, 0);
    for (std::size_t index = 0; !is_tree && index < chunk.size(); ++index) {
      folded[index / 256] = static_cast<char>(folded[index / 256] ^ chunk[index]);
    }
    leaves += raw(digest_of(is_tree ? chunk : folded));
  }
  return digest_of((is_tree ? "DSFB_STAGE_TREE_V1" : "DSFB_STAGE_COMPACT_DENSOR_V1" + number(256)) +
                   numbers({ids.at(stage), 16384, std::ssize(leaves) / 32}) + leaves);
}

Bytes input_bytes(const Result& result, std::span<const FullEvent> events) {
  Bytes bytes;
  if (!result.contract.is_dsfb()) {
    for (const FullEvent& event : events) {
      bytes += number(event.ts_ns, 8) + number(event.entity + (event.error != 0 ? 0x80000000 : 0)) +
               number(event.latency_us);
    }
    return bytes;
  }
  if (result.form == Form::binary) {
    bytes =
        "DSFB-GPU-DEBUG:input-event-stream:v1\0TraceEventV1\0"s + number(events.size(), 8) + '\0';
    for (const FullEvent& event : events) {
      bytes += number(event.ts_ns, 8) + numbers({event.entity, event.route}) +
               number(event.span, 8) + number(event.parent, 8) + number(event.latency_us) +
               number(event.status, 2) + number(event.error, 2) + number(event.kind, 2) +
               number(event.flags, 2);
    }
    return bytes;
  }
  for (const FullEvent& event : events) {
    bytes += fmt::format(
        R"({}{{"entity_id":{},"error_code":{},"event_kind":{},"flags":{},"latency_us":{},)"
        R"("parent_span_id":{},"route_id":{},"span_id":{},"status_code":{},"ts_ns":{}}})",
        bytes.empty() ? "" : ",", event.entity, event.error, event.kind, event.flags,
        event.latency_us, event.parent, event.route, event.span, event.status, event.ts_ns);
  }
  return fmt::format(R"({{"events":[{}],"n_events":{},"version":"DSFB-GPU-DEBUG-FIXTURE-0.1"}})",
                     bytes, events.size());
}

}  // namespace

void digest_stages(const Grid& grid, Result& result) {
  const bool is_text = result.form == Form::text;
  for (const Stage stage : cell_stages) {
    Bytes binary;
    Bytes text;
    for (Wide e = 0; e < std::ssize(grid); ++e) {
      for (Wide w = 0; w < std::ssize(grid[e]); ++w) {
        binary += binary_record(result.contract, stage, grid[e][w], e, w);
        text += is_text ? text_record(stage, grid[e][w], e, w) : "";
      }
    }
    result.records[stage].assign(binary.begin(), binary.end());
    result.digests[stage] = stage_digest(result.contract, stage, is_text ? text : binary);
  }
  Bytes candidates;
  for (const Candidate& found : result.candidates) {
    const std::vector<Wide> rest{found.motifs,         found.norm,        found.drift,
                                 found.slew,           found.recent,      found.share,
                                 found.entity_average, found.grid_average};
    candidates +=
        is_text ? fmt::format("{}:{}:{}:{};", found.entity, found.start, found.end,
                              fmt::join(rest, ":"))
                : numbers({found.entity, found.start, found.end, found.length}) + numbers(rest);
  }
  result.digests[Stage::candidate] = digest_of(candidates);
  Bytes episodes;
  for (const auto& [found, rule] : result.episodes) {
    episodes += fmt::format("{}:{}:{}:{}:{};", found.entity, found.start, found.end, name(rule),
                            reason(rule));
  }
  result.digests[Stage::episode] = digest_of(episodes);
}

void chain(std::span<const FullEvent> events, Result& result) {
  const Contract& contract = result.contract;
  const Digest input = stage_digest(contract, Stage::input, input_bytes(result, events));
  result.digests[Stage::input] = input;

  Bytes names;
  for (const tables::RuleRow& rule : tables::rules) {
    names.append(names.empty() ? "" : ",").append(rule.name);
  }
  const Digest bank = digest_of(names);
  Digest registry = digest_of(Bytes(tables::motif_names));
  if (const auto bits = static_cast<unsigned>(contract.profile); bits > 16) {
    registry = digest_of("DSFB-GPU-DEBUG:detector-profile:v1\0"s + raw(registry) + "D" +
                         std::to_string(bits) + '\0' + number(bits));
  }
  Bytes terms = "lockstep-trace-contract-v1\0"s;
  for_each_field(contract, [&](const char* /*name*/, auto value) {
    terms += number(static_cast<Wide>(value), 8);
  });
  if (contract.is_dsfb()) {
    terms = fmt::format(tables::dsfb_contract, contract.windows, contract.entities,
                        tables::kernel_sequence, hex_of(bank), hex_of(registry));
  }

  std::vector<Digest> digests{input, digest_of(terms), bank, registry,
                              digest_of(Bytes(tables::kernel_sequence))};
  for (const std::optional<Digest>& digest : std::span(result.digests).subspan(1)) {
    digests.push_back(digest.value_or(Digest()));
  }
  Links links{input};
  for (std::size_t index = 1; index < links.size(); ++index) {
    links.at(index) =
        digest_of(Bytes(link_names.at(index)) + raw(digests[index]) + raw(links.at(index - 1)));
  }
  result.links = links;
}

Digest run_record_digest(const Result& result, bool is_cuda) {
  std::vector<std::string> episodes;
  episodes.reserve(result.episodes.size());
  for (const auto& [found, rule] : result.episodes) {
    episodes.push_back(fmt::format(
        R"({{"admitted":"true","detector_bit_count":{},"end_window":{},"entity_id":{},"motif":"{}",)"
        R"("peak_drift_q_raw":{},"peak_residual_q_raw":{},"peak_slew_q_raw":{},"peak_state":"{}",)"
        R"("reason":"{}","start_window":{}}})",
        std::popcount(found.motifs), found.end, found.entity, name(rule), found.drift, found.norm,
        found.slew, state(rule), reason(rule), found.start));
  }
  std::vector<std::string> hashes;
  for (const Digest& link : result.links.value_or(Links())) {
    hashes.push_back(
        fmt::format(R"("{}":"sha256:{}")", tables::record_keys.at(hashes.size()), hex_of(link)));
  }
  std::ranges::sort(hashes);
  return digest_of(fmt::format(
      R"({{"backend":"{}","episodes":[{}],"final_verdict":"{}","hashes":{{{}}},"mode":"{}",)"
      R"("version":"DSFB-GPU-DEBUG-CASE-0.1"}})",
      is_cuda ? "cuda" : "cpu", fmt::join(episodes, ","),
      is_cuda ? "GpuReplayAdmissible" : "CpuOnlyAdmissible", fmt::join(hashes, ","),
      result.form == Form::text ? "audit" : "throughput"));
}

}  // namespace lockstep::trace::reference
