// The shipped workloads as tools. Each takes parsed options and returns the exit status.
#pragma once

#include <lockstep/directives_types.hpp>
#include <lockstep/similarity_files.hpp>
#include <lockstep/trace_files.hpp>

#include "cli/commands.hpp"

namespace lockstep::cli {

enum class Format : std::uint8_t { text, jsonl };

constexpr std::string_view name(Format format) { return format == Format::text ? "text" : "jsonl"; }

struct RunDirectivesOptions {
  std::vector<std::string> paths;
  std::optional<std::string> macro_file;
  std::vector<directives::Macro> macros;  // -D and -U, in order
  bool closed = false;
  Backend backend = Backend::automatic;
  Format format = Format::text;
};
Status run_directives(const RunDirectivesOptions& options);

struct RunEncodingOptions {
  std::vector<std::string> paths;
  Backend backend = Backend::automatic;
  Format format = Format::text;
  bool histogram = false;
};
Status run_encoding(const RunEncodingOptions& options);

struct RunSimilarityOptions {
  std::string queries;
  std::optional<std::string> candidates;  // none is the queries again
  std::optional<similarity::InputFormat> input_format;
  similarity::Scoring scoring;
  std::optional<std::string> matrix;
  bool pairs = false;
  std::optional<std::uint64_t> top;
  Backend backend = Backend::automatic;
  Format format = Format::text;
};
Status run_similarity(const RunSimilarityOptions& options);

struct RunScanOptions {
  std::string pattern;
  std::vector<std::string> paths;
  Backend backend = Backend::automatic;
  Format format = Format::text;
  bool count = false;
  std::optional<std::uint64_t> max_count, chunk_bytes;
  std::optional<unsigned> host_share;
};
Status run_scan(const RunScanOptions& options);

enum class TraceContract : std::uint8_t { lockstep, dsfb };

constexpr std::string_view name(TraceContract contract) {
  return contract == TraceContract::lockstep ? "lockstep-1" : "dsfb-0.1";
}

struct RunTraceOptions {
  std::vector<std::string> paths;
  std::optional<trace::InputFormat> input_format;
  TraceContract contract = TraceContract::lockstep;
  trace::Profile profile = trace::Profile::d64;
  trace::DigestMode digest = trace::DigestMode::tree;
  trace::Form form = trace::Form::binary;
  std::optional<std::string> window;
  std::optional<std::uint64_t> entities, windows;
  Backend backend = Backend::automatic;
  Format format = Format::text;
};
Status run_trace(const RunTraceOptions& options);

void add_run_commands(CLI::App& program, Action& chosen);

}  // namespace lockstep::cli
