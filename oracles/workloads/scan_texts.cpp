#include <algorithm>
#include <array>
#include <string_view>

#include "oracles/workloads/scan.hpp"

namespace lockstep::adapters {
namespace {

// Patterns name these, so that they match often.
constexpr std::array plain{"a",     "1",   "b",   "A",     ",",     "(", ")",  "200",
                           "cat",   "Cat", "dog", "=",     "[",     "]", "{",  "}",
                           "99999", "é",   "É",   "0.001", "\"q\"", ";", "ab1"};

constexpr std::array typed{"https://example.org/a?b=1",
                           "a+b.c://x",
                           "eyJhbGci.eyJz-dW_I.c2ln",
                           "+1 555 010 9999",
                           "+44.20.7946.0958",
                           "+353-1-2345678",
                           "1-800-555-0199",
                           "212-555-0100",
                           "123e4567-e89b-12d3-a456-426614174000",
                           "00:1a:2B:3c:4d:5e",
                           "00-11-22-33-44-55",
                           "d41d8cd98f00b204e9800998ecf8427e",
                           "0123456789abcdef0123456789abcdef01234567",
                           "10.0.0.0/8",
                           "192.168.1.255/32",
                           "a.b+c@mail.example.org",
                           "1@2.co",
                           "::1",
                           "fe80::1:2",
                           "1::",
                           "a:b:c:d:1:2:3:4",
                           "127.0.0.1",
                           "4111111111111111",
                           "4111 1111 1111 1111",
                           "4111-1111-1111-1111-003",
                           "3782 822463 10005",
                           "3056 930902 5904",
                           "48.8566,2.3522",
                           "-90.0000, -180.00000",
                           "$1,299.50",
                           "$5,",
                           "v1.2.3",
                           "1.20.3-rc.1+b7",
                           "1.5GiB",
                           "10kb",
                           "7B",
                           "12.5%",
                           "1h30m",
                           "1.5s2ms",
                           "7ms",
                           "7 ms",
                           "-7ms",
                           "+3.5 kg",
                           "\u22124°C",
                           "5\u00A0km/h",
                           "2µs",
                           "9 kΩ",
                           "3m²",
                           "4 %",
                           "1\u202FN·m",
                           "#fff",
                           "#A0B1C2",
                           "/usr/lib",
                           "./a",
                           "../b/c~",
                           "C:\\dir\\f",
                           "d:/x",
                           "QUJDREVGR0hJSktMTU5PUA==",
                           "ab+d/fghijklmnop",
                           "Jan  2 03:04:05",
                           "dec 31 23:59:59.5Z",
                           "10/Oct/2000:13:55:36 -0700",
                           "2024-02-30T10:00:00+05:30",
                           "2024/02/29 10:00",
                           "31/12/1999",
                           "2/29/1900",
                           "10:00",
                           "10:00:00-08",
                           "0x1F_a0",
                           "0b1_0",
                           "0o17",
                           "1_000_000.5",
                           "6.02e+23",
                           "1e-400",
                           "0xFFFFFFFFFFFFFFFFFFFF",
                           "000.000",
                           "'x'",
                           "'\\n'",
                           "'\n'",
                           "'a b'",
                           "it's",
                           R"("a \" b")",
                           "\"a\\\nb\"",
                           "\"a\\\r\nb\"",
                           "\"open",
                           "naïve",
                           "日本語",
                           "e\u0301",
                           "\u00A0",
                           "\u2003\u3000",
                           "½",
                           "😀",
                           "İ",
                           "\u212A",
                           "\xFF",
                           "\xE2\x82",
                           "\xED\xA0\x80",
                           "_x",
                           "\x0B"};

// Repeated, these make rules read far and then fail.
constexpr std::array runs{"1 ",    "a ",     "a.",     "a+",       "\\\"",    "\\' ", "\"a\",",
                          "1.5s",  "1.1.1-", "eyJ-",   "_000",     "0",       "f",    "\\",
                          "./",    "a://",   "é",      "\u00A0",   " ",       "\n",   "( ",
                          "a,1\n", "x=1;\n", "1+2 3*", "\x01\x02", "the fox "};

constexpr std::array separators{" ", " ", " ", "\n", "", "\r\n", ", ", "  ", "\t", " \n "};
constexpr std::string_view edits = "019afgxeZTb .,:-+/_@%=\"'\\\n";

template <class List>
auto one_of(const List& list, Random& random) {
  return list[random.below(list.size())];
}

std::string edited(std::string piece, Random& random) {
  for (std::uint64_t count = random.below(3); count > 0 && !piece.empty(); --count) {
    const std::size_t at = random.below(piece.size() + 1);
    piece.replace(at, random.below(2), random.below(2), one_of(edits, random));
  }
  return piece;
}

// Its entropy is about where blobs begin.
std::string noise(Random& random) {
  const std::uint64_t values = 40 + random.below(55);
  const bool is_base64 = random.below(2) == 0;
  constexpr std::string_view base64 =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string piece;
  for (std::uint64_t length = 40 + random.below(200); length > 0; --length) {
    piece += is_base64 ? one_of(base64, random) : static_cast<char>('!' + random.below(values));
    piece += !is_base64 && random.below(60) == 0 ? "é" : "";
  }
  return piece;
}

}  // namespace

std::string draw_scan_text(Choices& choices) {
  const std::uint64_t size = choices.size(choices.one_in(8) ? 1 << 15 : 1 << 10);
  const std::uint64_t percent_typed = choices.pick({0, 30, 90});
  const std::uint64_t percent_long = choices.pick({0, 0, 2, 30});
  const bool is_one_line = choices.one_in(6);
  Random random = choices.bulk();
  std::string text;
  while (text.size() < size) {
    if (random.below(100) >= percent_long) {
      text += random.below(100) < percent_typed ? edited(one_of(typed, random), random)
                                                : one_of(plain, random);
    } else if (random.below(3) == 0) {
      text += noise(random);
    } else {
      const std::string_view piece = one_of(runs, random);
      for (std::uint64_t count =
               random.below(std::min<std::uint64_t>(size, 4096) / piece.size() + 1);
           count > 0; --count) {
        text += piece;
      }
    }
    text += one_of(separators, random);
  }
  if (is_one_line) {
    std::ranges::replace(text, '\n', ' ');
  }
  text.resize(text.size() - (text.empty() ? 0 : random.below(2)));
  return text;
}

}  // namespace lockstep::adapters
