// kseq.h would skip text that it does not understand and could name no line, so these read lines.
#include <lockstep/similarity_files.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <cstring>
#include <filesystem>
#include <istream>
#include <tuple>

#include <lockstep/input_file.hpp>
#include <lockstep/json.hpp>
#include <lockstep/similarity.hpp>

#include "gpu/runtime/huge_pages.hpp"
#include "workloads/text_file.hpp"

namespace lockstep::similarity {
namespace {

// For a line shorter than this, a call to memchr or memcpy would take longer than all the rest.
constexpr std::size_t short_line_bytes = 16;
constexpr std::size_t spare_bytes = 4096;  // after the strings, while they are read

// Holds only the text around the line in hand.
class Lines {
 public:
  explicit Lines(TextFile& file) : file_(&file) {
    look_ahead([&] {
      constexpr auto nowhere = std::string_view::npos;
      const std::string_view first = next().value_or("");
      if (first.substr(0, first.find_last_not_of('\r') + 1).find('\r') == nowhere) {
        return;
      }
      while (const auto line = next()) {
        if (line->find_first_not_of('\r') != nowhere) {
          return;
        }
      }
      throw InputError("its lines end in CR alone; save it with LF or CRLF");
    });
  }

  // The lines that look() reads will come again.
  template <class Look>
  void look_ahead(const Look& look) {
    const auto before = std::tuple(start_, number_);
    keeps_text_ = true;
    look();
    keeps_text_ = false;
    std::tie(start_, number_) = before;
  }

  // Without its LF or CRLF. It lasts until the next call, and short_line_bytes may be read at it.
  [[gnu::always_inline]] std::optional<std::string_view> next() {
    std::size_t end = find_line_end();
    if (end == std::string_view::npos) {
      end = read_to_line_end();
      if (start_ == text_.size()) {
        return std::nullopt;
      }
    }
    ++number_;
    std::string_view line(&text_[start_], end - start_);
    was_ended_ = end < text_.size();
    start_ = end + (was_ended_ ? 1 : 0);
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
  [[nodiscard]] std::size_t find_line_end() const {
    if (std::array<std::uint64_t, 2> words; start_ + sizeof words <= text_.size()) {
      std::memcpy(words.data(), &text_[start_], sizeof words);
      const auto bytes_before_lf = [](std::uint64_t word) {
        constexpr std::uint64_t ones = 0x0101010101010101;
        word ^= '\n' * ones;
        return std::countr_zero((word - ones) & ~word & 0x80 * ones) / 8U;
      };
      const unsigned low = bytes_before_lf(words[0]);
      if (const unsigned length = low + low / 8 * bytes_before_lf(words[1]);
          length < sizeof words) {
        return start_ + length;
      }
    }
    return std::string_view(text_).find('\n', start_);
  }

  // Returns the place of the LF, or else the end.
  std::size_t read_to_line_end() {
    if (!keeps_text_) {
      text_.erase(0, std::exchange(start_, 0));
    }
    std::size_t end = std::string::npos;
    for (std::size_t seen = text_.size(); end == std::string::npos && file_->read_more(text_);
         seen = text_.size()) {
      end = text_.find('\n', seen);
    }
    text_.reserve(text_.size() + short_line_bytes);
    return std::min(end, text_.size());
  }

  TextFile* file_;
  std::string text_;
  std::size_t start_ = 0;  // of the next line
  std::size_t number_ = 0;
  bool was_ended_ = true, keeps_text_ = false;
};

// Short strings take more room in offsets than in text.
void make_room_in_index(Records& records) {
  if (auto& offsets = records.strings.offsets; offsets.size() == offsets.capacity()) {
    const SizeLimit limit = SizeLimit::of_memory();
    limit.check(offsets.size() * 8, "its index, at 8 bytes a string,");
    reserve_in_huge_pages(offsets, std::min(8 * offsets.size(), limit.bytes / 8 + 1));
  }
}

void add_string(Records& records, std::string_view text) {
  make_room_in_index(records);
  records.strings.add(text);
}

void read_lines(Lines& lines, Records& records) {
  std::vector<std::uint8_t>& bytes = records.strings.bytes;
  std::size_t size = 0;
  while (const auto line = lines.next()) {
    if (size + line->size() + short_line_bytes > bytes.size()) {
      bytes.resize(size + line->size() + spare_bytes);
    }
    if (line->size() < short_line_bytes) {
      std::memcpy(&bytes[size], line->data(), short_line_bytes);
    } else {
      std::memcpy(&bytes[size], line->data(), line->size());
    }
    size += line->size();
    make_room_in_index(records);
    records.strings.offsets.push_back(size);
  }
  bytes.resize(size);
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
  std::uint8_t has_special = 0;
  for (const char letter : line) {
    has_special |= static_cast<std::uint8_t>(is_special(letter));
  }
  if (has_special == 0) {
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

void read_fasta(Lines& lines, Records& records) {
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

void read_fastq(Lines& lines, Records& records) {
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
void read_json(TextFile& file, Records& records) {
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
    std::istream text(&file);
    std::ignore = Json::parse(text, take);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw InputError(printable(message.substr(message.find("] ") + 2, 200)));
  }
}

std::optional<InputFormat> format_by_extension(std::string path) {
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
  return std::nullopt;
}

// FASTA or FASTQ would otherwise be scored line by line.
void refuse_records(Lines& lines) {
  const char first = lines.next_not_blank().value_or(" ").front();
  lines.next();
  if (first == '>' || (first == '@' && lines.next().value_or("").starts_with('+'))) {
    throw InputError(fmt::format(
        "it starts with '{}'; say what it is with --input-format {} or --input-format lines", first,
        first == '>' ? "fasta" : "fastq"));
  }
}

}  // namespace

Records read_records(const std::string& path, std::optional<InputFormat> format) {
  Records records;
  with_text_file(path, SizeLimit::of_memory(), [&](TextFile& file) {
    format = format ? format : format_by_extension(path);
    records.format = format.value_or(InputFormat::lines);
    reserve_in_huge_pages(records.strings.bytes, known_size(path) + spare_bytes);
    if (format == InputFormat::json) {
      read_json(file, records);
      return;
    }
    Lines lines(file);
    if (format == InputFormat::fasta) {
      read_fasta(lines, records);
    } else if (format == InputFormat::fastq) {
      read_fastq(lines, records);
    } else {
      if (!format) {
        lines.look_ahead([&] { refuse_records(lines); });
      }
      read_lines(lines, records);
    }
  });
  return records;
}

Matrix load_matrix(const std::string& name_or_path) {
  if (const auto built_in = built_in_matrix(name_or_path)) {
    return *built_in;
  }
  if (std::error_code unreadable;
      name_or_path != "-" && !std::filesystem::exists(name_or_path, unreadable) && !unreadable) {
    throw InputError(fmt::format("{} is no file, and none of the matrices {}",
                                 printable(name_or_path),
                                 fmt::join(built_in_matrix_names(), ", ")));
  }
  Matrix matrix;
  with_text_file(name_or_path, {1 << 20}, [&](TextFile& file) {
    std::string text;
    Lines lines(file);
    while (const auto line = lines.next()) {
      text.append(*line).push_back('\n');
    }
    matrix = parse_matrix(text);
  });
  return matrix;
}

}  // namespace lockstep::similarity
