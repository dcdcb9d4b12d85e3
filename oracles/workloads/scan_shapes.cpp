// Made-up logs, source code and prose, in which no line is repeated.
#include <future>
#include <string_view>

#include "oracles/workloads/scan.hpp"
#include "oracles/workloads/sizes.hpp"

namespace lockstep::adapters {
namespace {

// In a form, ^ is a word, # a digit, ~ a number of any size, and ` a hex digit.
using Forms = std::vector<std::string_view>;

const Forms& log_forms() {
  static const Forms forms{
      "2024-0#-1# 1#:3#:4#.### INFO ^.^ - ^ ^ from 10.##.1##.#:~ in ~ms\n",
      "2024-0#-2# 0#:1#:2#.### ERROR [^-#] ^ failed: ^ ^ (code ~)\n",
      "192.168.#.## - - [1#/Oct/2024:1#:5#:3# +0000] \"GET /^/^?id=~ HTTP/1.1\" 20# ~\n",
      "Mar 1# 0#:2#:5# ^ sshd[####]: ^ ^ for ^ from 172.16.##.# port ~\n",
      "WARN req-````````-````-````-````-```````````` /var/^/^_~.log size=~ ^=#.##\n"};
  return forms;
}

const Forms& code_forms() {
  static const Forms forms{"  const int ^_^ = ^(^, ~);\n",
                           "  if (^ != ^ && ^->^ < ~) {\n    return ^[^ + #];\n  }\n",
                           "// ^ ^ ^ ^ ^ ^.\n", "static void ^_^(struct ^* ^, size_t ^) {\n",
                           "  ^.^ = \"^ ^ %d\\n\"; ^ |= 0x````;\n}\n\n"};
  return forms;
}

const Forms& prose_forms() {
  static const Forms forms{"The ^ ^ of the ^ ^, and ^ ^ ^ to a ^ in ^ ^.\n",
                           "\"It is ^ ^,\" ^ said; but ^ ^ didn't ^ the ^ ^ ^ ^\n",
                           "^ ^ ^ in 19## ^ that ^ was ^ ^ \u2014 a ^ caf\u00E9 ^ ^ ^ ^\n"};
  return forms;
}

class Writer {
 public:
  explicit Writer(Forms forms) : forms_(std::move(forms)), words_(4096) {
    constexpr std::string_view letters = "eeeettaaooiinnsshrdlcumwfgypb";
    for (std::string& word : words_) {
      for (std::uint64_t length = 2 + random_.below(4) + random_.below(5); length > 0; --length) {
        word += letters[random_.below(letters.size())];
      }
    }
  }

  // With the same words, and other lines.
  [[nodiscard]] Writer sibling(std::uint64_t number) const {
    Writer other = *this;
    other.random_ = Random(4, number);
    return other;
  }

  std::string lines(std::size_t size) {
    std::string text;
    text.reserve(size + kibibyte);
    while (text.size() < size) {
      append_line(text);
    }
    return text;
  }

  void append_line(std::string& text) {
    for (const char mark : forms_[random_.below(forms_.size())]) {
      if (mark == '^') {
        text += words_[random_.below(std::uint64_t{2} << random_.below(12))];
      } else if (mark == '~') {
        text += std::to_string(random_.below(std::uint64_t{16} << random_.below(20)));
      } else {
        text += mark == '#' || mark == '`'
                    ? "0123456789abcdef"[random_.below(mark == '#' ? 10 : 16)]
                    : mark;
      }
    }
  }

 private:
  Random random_{4};
  Forms forms_;
  std::vector<std::string> words_;
};

std::string text_of(const Forms& forms, std::size_t size) { return Writer(forms).lines(size); }

// One thread would take ten seconds. A pool's threads would not survive the driver's forks.
std::string large_text_of(const Forms& forms, std::size_t size) {
  std::vector<std::future<std::string>> parts(16);
  const Writer writer(forms);
  for (std::size_t part = 0; part < parts.size(); ++part) {
    parts[part] =
        std::async(std::launch::async, &Writer::lines, writer.sibling(part), size / parts.size());
  }
  std::string text;
  text.reserve(size + parts.size() * kibibyte);
  for (std::future<std::string>& part : parts) {
    text += part.get();
  }
  return text;
}

// A guess at where a string starts is wrong half the time. Blanks end each slice, so that the
// reference can start at the next.
std::string one_line(std::size_t size) {
  Writer writer({R"({"^":"^ ^","^":~,"^":["^","^"]},)"});
  std::string text;
  while (text.size() < size) {
    writer.append_line(text);
    if (const std::size_t left = scan_slice_bytes - text.size() % scan_slice_bytes; left < 128) {
      text.append(left, ' ');
    }
  }
  return text;
}

std::string repeated(std::string_view piece, std::size_t size) {
  std::string text;
  text.reserve(size + piece.size());
  while (text.size() < size) {
    text += piece;
  }
  return text;
}

constexpr const char* address_pattern = R"(\I ":" \N)";
constexpr const char* address_regex = R"(\b\d{1,3}(?:\.\d{1,3}){3}:\d+\b)";
constexpr const char* repeat_pattern = R"(\W:x . =x)";

}  // namespace

std::vector<Ladder<ScanInput>> ScanAdapter::ladders() {
  const auto logs = [](std::uint64_t size) {
    return Input{address_pattern,
                 repeated(text_of(log_forms(), std::min(size, 4 * mebibyte)), size)};
  };
  return {{"find", logs, "find-shared", 10, 30}};
}

std::vector<Shape<ScanInput>> ScanAdapter::shapes() {
  using Names = std::vector<std::string>;
  const Names resident{"find-resident"};
  const Names usual{"find-resident", "find"};
  const Names on_one_core{"find-resident", "find", "find-one-core"};
  const Names with_peers{"find-resident", "find", "find-one-core", "re2", "hyperscan"};

  std::vector<Shape<Input>> all{
      {"logs-64KiB",
       [] {
         return Input{address_pattern, text_of(log_forms(), 64 * kibibyte), false, address_regex};
       },
       {"find-resident", "find", "find-one-core", "re2", "hyperscan", "held-resident", "held"}}};
  const auto add = [&](const char* shape, const char* pattern,
                       const std::function<std::string()>& text, const Names& routes,
                       const char* regex = "") {
    all.push_back({shape, [=] { return Input{pattern, text(), true, regex}; }, routes, true, true});
  };
  const auto medium = [](const Forms& forms) {
    return [forms] { return text_of(forms, 16 * mebibyte); };
  };
  const auto large = [](const Forms& forms, std::size_t size = gibibyte) {
    return [=] { return large_text_of(forms, size); };
  };
  add("logs-16MiB", address_pattern, medium(log_forms()), with_peers, address_regex);
  add("logs-100MiB", address_pattern, large(log_forms(), 100 * mebibyte),
      {"find-resident", "find", "find-shared"});
  add("logs-1GiB", address_pattern, large(log_forms()),
      {"find-resident", "find", "find-pinned", "held-resident"});
  add("literal-16MiB", R"("failed" \P)", medium(log_forms()), with_peers,
      R"(\bfailed\s*[[:punct:]])");
  add("none-16MiB", R"("panic" \W)", medium(log_forms()), with_peers, R"(\bpanic\s+[a-z]+\b)");
  add("dense-16MiB", R"(\W)", medium(prose_forms()), on_one_core);
  add("magnitudes-16MiB", R"("code" \N{mag>5})", medium(log_forms()), with_peers,
      R"(\bcode [1-9]\d{5,}\b)");
  add("magnitudes-1GiB", R"("code" \N{mag>5} | \N{>+4})", large(log_forms()), resident);
  add("textures-1GiB", R"([\I && \F{texture:math}])", large(log_forms()), resident);
  add("onsets-1GiB", R"([\I && \F{onset}])", large(log_forms()), resident);
  add("code-1GiB", R"("return" \l "[" .*? "]")", large(code_forms()), resident);
  add("prose-16MiB", repeat_pattern, medium(prose_forms()),
      {"find-resident", "find", "find-one-core", "held-resident", "held"});
  add("prose-1GiB", repeat_pattern, large(prose_forms()), {"find-resident", "held-resident"});
  add("line-100MB", R"(\Q ":" \N{mag>6})", [] { return one_line(100'000'000); }, usual);
  add("numbers-80MB", R"(\N+ \W)", [] { return repeated("1234567 ", 80'000'000); }, usual);
  add(
      "quotes-100MB", R"("x" .)", [] { return text_of({R"(\"^ \"^ \"x ^ )"}, 100'000'000); },
      usual);
  return all;
}

}  // namespace lockstep::adapters
