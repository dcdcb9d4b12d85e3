// kseq.h would skip text that it does not understand and could name no line, so these read lines.
#include <lockstep/similarity_files.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <tuple>

#include <lockstep/input_file.hpp>
#include <lockstep/json.hpp>
#include <lockstep/similarity.hpp>

#include "workloads/text_file.hpp"

namespace lockstep::similarity {
namespace {

void check_line_ends(std::string_view text) {
  text = text.substr(0, text.find_last_not_of("\r\n") + 1);
  if (text.find('\n') == std::string_view::npos && text.find('\r') != std::string_view::npos) {
    throw InputError("its lines end in CR alone; save it with LF or CRLF");
  }
}

class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) { check_line_ends(text); }

  // Without its LF or CRLF.
  std::optional<std::string_view> next() {
    if (rest_.empty()) {
      return std::nullopt;
    }
    ++number_;
    std::string_view line = rest_.substr(0, rest_.find('\n'));
    was_ended_ = line.size() < rest_.size();
    rest_.remove_prefix(line.size() + (was_ended_ ? 1 : 0));
    line.remove_suffix(line.ends_with('\r') ? 1 : 0);
    return line;
  }

  std::optional<std::string_view> next_not_blank() {
    auto line = next();
    while (line && line->find_first_not_of(" \t") == std::string_view::npos) {
      line = next();
    }
    return line;
  }

  [[nodiscard]] bool was_ended() const { return was_ended_; }
  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(fmt::format("line {}: {}", number_, cause));
  }

 private:
  std::string_view rest_;
  std::size_t number_ = 0;
  bool was_ended_ = true;
};

// Short strings take more room in offsets than in text.
void add_string(Records& records, std::string_view text) {
  SizeLimit::of_memory().check(records.strings.count() * 8, "its index, at 8 bytes a string,");
  records.strings.add(text);
}

void start_record(Records& records, const Lines& lines, std::string_view header) {
  if (header.find('\r') != std::string_view::npos) {
    lines.fail("there is a CR inside a header");
  }
  header.remove_prefix(std::min(header.size(), header.find_first_not_of(" \t", 1)));
  records.names.add(header.substr(0, header.find_first_of(" \t")));
  add_string(records, "");
}

// Blanks in a sequence only lay it out.
void extend_record(Records& records, const Lines& lines, std::string_view line) {
  std::vector<std::uint8_t>& bytes = records.strings.bytes;
  const auto is_special = [](std::uint8_t byte) { return byte <= ' ' || byte == '>'; };
  if (std::ranges::count_if(line, is_special) == 0) {
    bytes.insert(bytes.end(), line.begin(), line.end());
  } else {
    for (const char letter : line) {
      if (!is_special(letter)) {
        bytes.push_back(letter);
      } else if (letter != ' ' && letter != '\t') {
        lines.fail(fmt::format("there is a {:?} inside a sequence", letter));
      }
    }
  }
  records.strings.offsets.back() = bytes.size();
}

void read_fasta(Lines lines, Records& records) {
  while (const auto line = lines.next_not_blank()) {
    if (line->starts_with('>')) {
      if (!lines.was_ended()) {
        lines.fail("the file is cut off in a header");
      }
      start_record(records, lines, *line);
    } else if (!line->starts_with(';')) {
      if (records.strings.count() == 0) {
        lines.fail("FASTA must start with a header, which starts with '>'");
      }
      extend_record(records, lines, *line);
    }
  }
}

void read_fastq(Lines lines, Records& records) {
  const auto next_in_record = [&] {
    const auto line = lines.next_not_blank();
    if (!line) {
      lines.fail("the file is cut off inside a record");
    }
    return *line;
  };
  while (const auto header = lines.next_not_blank()) {
    if (!header->starts_with('@')) {
      lines.fail("a FASTQ record must start with '@'");
    }
    start_record(records, lines, *header);
    for (auto line = next_in_record(); !line.starts_with('+'); line = next_in_record()) {
      if (line.starts_with('@')) {
        lines.fail("the record before this one has no qualities");
      }
      extend_record(records, lines, line);
    }
    const std::size_t symbols = records.strings[records.strings.count() - 1].size();
    std::size_t qualities = 0;
    while (qualities < symbols) {
      qualities += next_in_record().find_last_not_of(" \t") + 1;
    }
    if (qualities != symbols) {
      lines.fail(fmt::format("the qualities do not match the record's {} symbols", symbols));
    }
  }
}

// Each string is taken as it is parsed, and anything else is refused before it is built.
void read_json(std::string_view text, Records& records) {
  using Event = Json::parse_event_t;
  const auto take = [&](int depth, Event event, const Json& value) {
    if (depth == 0) {
      if (event != Event::array_start && event != Event::array_end) {
        throw InputError("the JSON must be an array of strings");
      }
      return true;
    }
    if (event != Event::value || !value.is_string()) {
      const char* opened = event == Event::array_start ? "array" : "object";
      throw InputError(fmt::format("element {} of the array is {}, not a string",
                                   records.strings.count(),
                                   event == Event::value ? value.type_name() : opened));
    }
    add_string(records, value.get_ref<const std::string&>());
    return false;
  };
  try {
    std::ignore = Json::parse(text, take);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw InputError(printable(message.substr(message.find("] ") + 2, 200)));
  }
}

InputFormat format_of(std::string path, std::string_view text) {
  std::ranges::transform(path, path.begin(), [](unsigned char letter) {
    return static_cast<char>(std::tolower(letter));
  });
  if (path.ends_with(".gz") || path.ends_with(".bgz")) {
    path.resize(path.rfind('.'));
  }
  const auto has = [extension = std::filesystem::path(path).extension()](
                       std::initializer_list<const char*> extensions) {
    return std::ranges::count(extensions, extension) > 0;
  };
  if (has({".fasta", ".fa", ".faa", ".fna", ".ffn", ".frn", ".fas", ".fsa", ".mfa"})) {
    return InputFormat::fasta;
  }
  if (has({".fastq", ".fq"})) {
    return InputFormat::fastq;
  }
  if (has({".json"})) {
    return InputFormat::json;
  }
  if (has({".bz2", ".xz", ".zst", ".zip"})) {
    throw InputError("of compressed files, only gzip is read");
  }
  Lines lines(text);
  const std::string_view first = lines.next_not_blank().value_or("");
  lines.next();
  if (first.starts_with('>') ||
      (first.starts_with('@') && lines.next().value_or("").starts_with('+'))) {
    throw InputError(fmt::format(
        "it starts with '{}'; say what it is with --input-format {} or --input-format lines",
        first.front(), first.starts_with('>') ? "fasta" : "fastq"));
  }
  return InputFormat::lines;
}

template <class Parse>
auto parse_file(const std::string& path, SizeLimit limit, Parse parse) {
  const std::string text = read_text(path, limit);
  try {
    return parse(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", printable(path), error.what()));
  }
}

}  // namespace

Records read_records(const std::string& path, std::optional<InputFormat> format) {
  return parse_file(path, SizeLimit::of_memory(), [&](std::string_view text) {
    Records records{format ? *format : format_of(path, text), {}, {}};
    records.strings.bytes.reserve(text.size());
    if (records.format == InputFormat::fasta) {
      read_fasta(Lines(text), records);
    } else if (records.format == InputFormat::fastq) {
      read_fastq(Lines(text), records);
    } else if (records.format == InputFormat::json) {
      read_json(text, records);
    } else {
      Lines lines(text);
      while (const auto line = lines.next()) {
        add_string(records, *line);
      }
    }
    return records;
  });
}

Matrix load_matrix(const std::string& name_or_path) {
  if (const auto matrix = built_in_matrix(name_or_path)) {
    return *matrix;
  }
  if (std::error_code unreadable;
      name_or_path != "-" && !std::filesystem::exists(name_or_path, unreadable) && !unreadable) {
    throw InputError(fmt::format("{} is no file, and none of the matrices {}",
                                 printable(name_or_path),
                                 fmt::join(built_in_matrix_names(), ", ")));
  }
  return parse_file(name_or_path, {1 << 20}, [](std::string_view text) {
    check_line_ends(text);
    return parse_matrix(text);
  });
}

}  // namespace lockstep::similarity
