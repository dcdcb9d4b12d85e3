// Traces as tools save them. Link lockstep::trace_files.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <lockstep/trace_types.hpp>

namespace lockstep::trace {

// `json` is OTLP's or Jaeger's, and `tsv` a table of windows.
enum class InputFormat : std::uint8_t { json, csv, tsv };
std::string_view name(InputFormat format);

struct Recording {
  std::vector<FullEvent> events;
  std::vector<std::string> names{};         // by entity, if entities have them
  std::uint64_t entities = 0, windows = 0;  // of a table
};

// "-" is standard input, and the file may be gzipped. With no format, its extension tells, or else
// its first character. Throws InputError, naming the file and the row or span.
Recording read_recording(const std::string& path, std::optional<InputFormat> format = {});

// The contract with a table's grid, or else, unless it is dsfb-0.1, with a window that suits the
// events' spacing. Throws InputError if that would leave a vast grid almost empty.
Contract suited_to(const Recording& recording, Contract contract);

// Windows in which an entity that is otherwise steady has no events.
struct Silence {
  bool operator==(const Silence&) const = default;

  std::uint32_t entity, start, end;
};
// On the contract's grid.
std::vector<Silence> silences(std::span<const FullEvent> events, const Contract& contract);

}  // namespace lockstep::trace
