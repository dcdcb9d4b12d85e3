#include "workloads/trace/peer_forms.hpp"

#include <fmt/compile.h>
#include <nlohmann/json.hpp>

#include <bit>
#include <cstring>

#include <lockstep/trace.hpp>

#include "gpu/trace/records.hpp"
#include "reference/trace/tables.hpp"
#include "workloads/trace/hasher.hpp"

namespace lockstep::trace {
namespace {

using namespace std::string_view_literals;

// Gathers small pieces, which OpenSSL takes slowly.
class BufferedHasher {
 public:
  std::back_insert_iterator<fmt::memory_buffer> out() {
    if (buffer_.size() > leaf_bytes) {
      flush();
    }
    return std::back_inserter(buffer_);
  }
  void add(const void* bytes, std::size_t size) {
    out();
    buffer_.append(static_cast<const char*>(bytes), static_cast<const char*>(bytes) + size);
  }
  Digest take() {
    flush();
    return hasher_.take();
  }

 private:
  void flush() {
    hasher_.add(std::string_view(buffer_.data(), buffer_.size()));
    buffer_.clear();
  }

  Hasher hasher_;
  fmt::memory_buffer buffer_;
};

template <class T>
T field_at(std::span<const std::uint8_t> record, std::size_t word) {
  T value{};
  std::memcpy(&value, &record[4 * word], sizeof value);
  return value;
}

}  // namespace

Digest digest_of_full_events(std::span<const FullEvent> events, Form form) {
  BufferedHasher hasher;
  if (form == Form::binary) {
    constexpr std::size_t unpadded_bytes = 44;
    static_assert(offsetof(FullEvent, flags) + sizeof(FullEvent::flags) == unpadded_bytes);
    constexpr auto header = "DSFB-GPU-DEBUG:input-event-stream:v1\0TraceEventV1\0"sv;
    const std::uint64_t count = events.size();
    hasher.add(header.data(), header.size());
    hasher.add(&count, sizeof count);
    hasher.add("", 1);
    for (const FullEvent& event : events) {
      hasher.add(&event, unpadded_bytes);
    }
    return hasher.take();
  }
  fmt::format_to(hasher.out(), R"({{"events":[)");
  for (std::string_view comma; const FullEvent& own : events) {
    fmt::format_to(
        hasher.out(),
        R"({}{{"entity_id":{},"error_code":{},"event_kind":{},"flags":{},"latency_us":{},)"
        R"("parent_span_id":{},"route_id":{},"span_id":{},"status_code":{},"ts_ns":{}}})",
        std::exchange(comma, ","), own.entity, own.error, own.kind, own.flags, own.latency_us,
        own.parent, own.route, own.span, own.status, own.ts_ns);
  }
  fmt::format_to(hasher.out(), R"(],"n_events":{},"version":"DSFB-GPU-DEBUG-FIXTURE-0.1"}})",
                 events.size());
  return hasher.take();
}

Digest digest_of_text(const Contract& contract, Stage stage,
                      std::span<const std::uint8_t> records) {
  BufferedHasher hasher;
  const std::size_t size = record_bytes(contract, stage);
  for (; !records.empty(); records = records.subspan(size)) {
    const auto whole = [&](std::size_t word) { return field_at<std::uint32_t>(records, word); };
    fmt::format_to(hasher.out(), FMT_COMPILE("{}:{}"), whole(1), whole(0));
    if (stage == Stage::window) {
      fmt::format_to(hasher.out(), FMT_COMPILE(":{}:{}:{}"), whole(2), whole(3),
                     field_at<std::uint64_t>(records, 4));
    }
    for (std::size_t word = 2; stage != Stage::window && word < size / 4; ++word) {
      fmt::format_to(hasher.out(), FMT_COMPILE(":{}"), field_at<Fixed>(records, word));
    }
    hasher.add(";", 1);
  }
  return hasher.take();
}

Digest run_record_digest(const Result& result, RecordedBy backend) {
  if (!result.links || !result.contract.is_dsfb()) {
    throw InputError("only a run of dsfb-0.1 on full events has a run record");
  }
  const bool is_cpu = backend == RecordedBy::cpu;
  nlohmann::json record{{"backend", is_cpu ? "cpu" : "cuda"},
                        {"episodes", nlohmann::json::array()},
                        {"final_verdict", is_cpu ? "CpuOnlyAdmissible" : "GpuReplayAdmissible"},
                        {"mode", result.form == Form::text ? "audit" : "throughput"},
                        {"version", "DSFB-GPU-DEBUG-CASE-0.1"}};
  for (std::size_t index = 0; const Digest& link : *result.links) {
    record["hashes"][std::string(tables::record_keys.at(index++))] = "sha256:" + hex(link);
  }
  for (const auto& [found, rule] : result.episodes) {
    record["episodes"].push_back({{"admitted", "true"},
                                  {"detector_bit_count", std::popcount(found.motifs)},
                                  {"entity_id", found.entity},
                                  {"start_window", found.start},
                                  {"end_window", found.end},
                                  {"motif", name(rule)},
                                  {"peak_state", state(rule)},
                                  {"reason", reason(rule)},
                                  {"peak_residual_q_raw", found.norm},
                                  {"peak_drift_q_raw", found.drift},
                                  {"peak_slew_q_raw", found.slew}});
  }
  return own_hasher().add(record.dump()).take();
}

}  // namespace lockstep::trace
