#include "cli/directive_lines.hpp"

#include <algorithm>

#include <lockstep/input_file.hpp>

namespace lockstep::cli {
namespace {

using namespace directives;

constexpr Fault no_fault{0};
constexpr std::size_t most_json_field_bytes = 192;

// The summary says only which faults a file has.
std::vector<Fault> locate_faults(std::span<const Record> records) {
  std::vector<Fault> faults(records.size());
  std::ranges::transform(records, faults.begin(), [](const Record& record) {
    return is_branch(record.kind) || record.kind == Kind::endif ? Fault::stray : no_fault;
  });
  for (std::size_t first = 0; first < records.size(); ++first) {
    if (!opens_chain(records[first].kind)) {
      continue;
    }
    bool has_had_else = false;
    std::uint32_t member = records[first].next;
    for (; member != no_record && is_branch(records[member].kind); member = records[member].next) {
      faults[member] = has_had_else ? Fault::after_else : no_fault;
      has_had_else = has_had_else || records[member].kind == Kind::else_;
    }
    if (member == no_record) {
      faults[first] = Fault::open_chain;
    } else {
      faults[member] = no_fault;
    }
  }
  return faults;
}

std::string_view explanation(Fault fault) {
  switch (fault) {
    case Fault::stray:
      return "without #if";
    case Fault::after_else:
      return "after #else";
    default:
      return "without #endif";
  }
}

// The line that the last byte of `text` is on, if its first is on `line`.
std::uint64_t last_line(std::uint64_t line, ByteView text) {
  for (std::size_t index = 1; index < text.size(); ++index) {
    line += static_cast<int>(text[index - 1] == '\n') |
            (static_cast<int>(text[index - 1] == '\r') & static_cast<int>(text[index] != '\n'));
  }
  return line;
}

char* put_link(char* at, std::uint32_t record) {
  return record == no_record ? put_text(at, "null") : put_number(at, record);
}

}  // namespace

void Printout::print() const {
  print_output(out);
  if (err.size() > 0) {
    std::fflush(stdout);
    std::fwrite(err.data(), 1, err.size(), stderr);
  }
}

DirectiveLines::DirectiveLines(const std::string& path, const File& file, Format format)
    : file_(file), format_(format), name_(printable(path)) {
  if (format == Format::jsonl) {
    json_start_ = fmt::format(R"({{"file":{},"line":)", oracles::json_text(path));
    json_end_ = fmt::format(",\"backend\":\"{}\"}}\n", name(file.backend));
  }
  if (file.summary.faults != 0) {
    faults_ = locate_faults(file.records);
  }
}

std::size_t DirectiveLines::most_bytes_per_record() const {
  // A fault, a condition and a group each have a line of text.
  return 3 * name_.size() + json_start_.size() + json_end_.size() + most_json_field_bytes;
}

void DirectiveLines::add_records(Printout& printout, std::size_t begin, std::size_t end) const {
  if (format_ == Format::jsonl) {
    printout.out.reserve((end - begin) * most_bytes_per_record());
  }
  for (std::size_t index = begin; index < end; ++index) {
    const Record& record = file_.records[index];
    const Fault fault = faults_.empty() ? no_fault : faults_[index];
    if (fault != no_fault) {
      fmt::format_to(fmt::appender(faults_of(printout)), "{}:{}: #{} {}\n", name_, record.line,
                     name(record.kind), explanation(fault));
    }
    if (format_ == Format::jsonl) {
      add_json(printout.out, record);
    } else if (opens_chain(record.kind) || (is_branch(record.kind) && fault != Fault::stray)) {
      add_group(printout.out, record);
    }
  }
}

void DirectiveLines::add_ending(Printout& printout) const {
  if (!file_.summary.has(Fault::open_comment)) {
    return;
  }
  // Only a directive that it runs on from says where it began.
  const bool is_in_directive =
      !file_.records.empty() && file_.records.back().end == file_.source.size();
  fmt::format_to(fmt::appender(faults_of(printout)), "{}{}: unterminated comment or raw string\n",
                 name_, is_in_directive ? fmt::format(":{}", file_.records.back().line) : "");
}

OutputText& DirectiveLines::faults_of(Printout& printout) const {
  return format_ == Format::jsonl ? printout.err : printout.out;
}

void DirectiveLines::add_json(OutputText& out, const Record& record) const {
  add_at_most(out, most_bytes_per_record(), [&](char* at) {
    at = put_number(put_text(at, json_start_), record.line);
    at = put_text(put_text(at, R"(,"kind":")"), name(record.kind));
    at = put_text(put_text(at, R"(","state":")"), name(record.state));
    if (is_conditional(record.kind)) {
      at = put_text(put_text(at, R"(","value":")"), name(record.value));
    }
    at = put_number(put_text(at, R"(","offset":)"), record.offset);
    at = put_number(put_text(at, R"(,"end":)"), record.end);
    at = put_number(put_text(at, R"(,"depth":)"), record.depth);
    at = put_link(put_text(at, R"(,"parent":)"), record.parent);
    at = put_link(put_text(at, R"(,"next":)"), record.next);
    return put_text(at, json_end_);
  });
}

void DirectiveLines::add_group(OutputText& out, const Record& record) const {
  if (record.value == Value::error && record.state != State::dead) {
    fmt::format_to(fmt::appender(out), "{}:{}: #{} has an invalid condition\n", name_, record.line,
                   name(record.kind));
  }
  const State around =
      record.parent == no_record ? State::live : file_.records[record.parent].state;
  if (record.state == around || record.end == file_.source.size()) {
    return;
  }
  const std::uint64_t first =
      last_line(record.line, file_.source.first(record.end + 1).subspan(record.offset)) + 1;
  const Record& final = file_.records.back();
  const std::uint64_t last = record.next == no_record
                                 ? last_line(final.line, file_.source.subspan(final.offset))
                                 : file_.records[record.next].line - 1;
  if (first <= last) {
    add_at_most(out, most_bytes_per_record(), [&](char* at) {
      at = put_number(put_text(put_text(at, name_), ":"), first);
      at = put_number(put_text(at, "-"), last);
      return put_text(put_text(put_text(at, ": "), name(record.state)), "\n");
    });
  }
}

}  // namespace lockstep::cli
