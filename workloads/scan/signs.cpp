#include "workloads/scan/signs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/scan/byte_sets.hpp"

// NOLINTBEGIN(misc-no-recursion): the parser bounds the depth
namespace lockstep::scan {
namespace {

using syntax::Atom;
using syntax::BytePattern;

// As byte patterns, in which `&` is a hex digit.
std::string_view written_signs(Kind kind) {
  switch (kind) {
    case Kind::number:
    case Kind::quantity:
      return R"(\d)";
    case Kind::quoted:
      return R"(["'])";
    case Kind::url:
      return "://";
    case Kind::jwt:
      return "eyJ";
    case Kind::phone:
      return R"(\+\d|\d{3}-\d{3}-\d{4})";
    case Kind::uuid:
      return "-&{4}-&{4}-";
    case Kind::mac:
      return "[:-]&&[:-]&&[:-]&&[:-]";
    case Kind::hash:
    case Kind::hex:
      return "&{32}";
    case Kind::cidr:
      return R"(\.\d{1,3}/\d)";
    case Kind::email:
      return "@";
    case Kind::ip:
      return R"(\d\.\d{1,3}\.\d{1,3}\.\d|&::\W|::&{1,4}\W|:&{1,4}:&{1,4}:&{1,4}:)";
    case Kind::creditcard:
      return R"(\d{4}[ -]?\d{4})";
    case Kind::geo:
      return R"(\d{4}, ?[-+0-9])";
    case Kind::money:
      return R"(\$\d)";
    case Kind::version:
      return R"(\d\.\d{1,3}\.\d|\d\.\d{4})";
    case Kind::bytesize:
      return R"(\d[kmgtpeKMGTPE]?i?[bB])";
    case Kind::percent:
      return R"(\d%)";
    case Kind::duration:
      return R"(\d[nusmhdwy])";
    case Kind::hexcolor:
      return "#&&&";
    case Kind::path:
      return R"(/|:\\)";
    case Kind::base64:
      return "[+/0-9A-Za-z]{14}";
    case Kind::timestamp:
      return R"(\d\d:\d\d|\d-\d\d-\d\d|\d/\d\d?/\d\d)";
    default:
      return {};
  }
}

// Returns whether it took all of the pattern, so that what follows may be added too.
bool append(Sign& sign, const BytePattern& pattern) {
  const auto append_part = [&](const BytePattern& part) { return append(sign, part); };
  if (sign.size() == longest_sign) {
    return false;
  }
  switch (pattern.type) {
    case BytePattern::Type::byte:
      sign.push_back({pattern.bytes});
      return true;
    case BytePattern::Type::ranges:
      if (pattern.is_negated ||
          std::ranges::any_of(pattern.ranges, [](auto range) { return range.second >= 0x80; })) {
        return false;
      }
      sign.emplace_back();
      for (const auto& [first, last] : pattern.ranges) {
        for (char32_t byte = first; byte <= last; ++byte) {
          sign.back().values.set(byte);
        }
      }
      return true;
    case BytePattern::Type::choice:
      return pattern.parts.size() == 1 && append_part(pattern.parts.front());
    case BytePattern::Type::sequence:
      return std::ranges::all_of(pattern.parts, append_part);
    case BytePattern::Type::repeat:
      for (unsigned copy = 0; copy < pattern.count.most; ++copy) {
        const std::size_t before = sign.size();
        const bool is_whole = append_part(pattern.parts.front());
        for (std::size_t index = before; index < sign.size(); ++index) {
          sign[index].is_optional |= copy >= pattern.count.least;
        }
        if (!is_whole || sign.size() == before) {
          return false;
        }
      }
      return true;
    default:
      return false;
  }
}

// How the texts that a choice matches begin.
Signs signs_of_choice(const BytePattern& choice) {
  Signs signs;
  for (const BytePattern& branch : choice.parts) {
    Sign& sign = signs.emplace_back();
    append(sign, branch);
    while (!sign.empty() && sign.back().is_optional) {
      sign.pop_back();
    }
    if (sign.empty()) {
      return {};
    }
  }
  return signs;
}

Signs parse_signs(std::string_view written) {
  std::string pattern = "`";
  for (const char byte : written) {
    pattern += byte == '&' ? std::string_view("[0-9a-fA-F]") : std::string_view(&byte, 1);
  }
  return signs_of_choice(syntax::parse(pattern + "`").root.parts.front().atom.byte_pattern);
}

// The digits before the point say so, unless nines round up or it is written in some other form.
Signs signs_of_large_number(int hundredths) {
  const int power = std::min<int>(hundredths / 100, longest_sign);
  const int least_hex_digits = power * 100 / 121 + 1;
  return parse_signs(
      fmt::format(R"(\d{{{}}}|9{{{}}}|\d_\d{{3}}|\d[eE][+0-9]|0[xXoObB][_0-9a-fA-F]{{{}}})",
                  power + 1, std::min(power, 5), least_hex_digits));
}

// U+0130 and U+212A have the lowercase of `I` and `K`, and so end what can be looked for.
Signs signs_of_literal(const Atom& literal) {
  const bool has_any_case = literal.group == syntax::Group::ignoring_case;
  Sign best;
  Sign run;
  for (const unsigned char byte : literal.text) {
    if (has_any_case && (byte >= 0x80 || (byte | 32) == 'i' || (byte | 32) == 'k')) {
      run.clear();
    } else if (run.size() < longest_sign) {
      const bool is_letter = (sets_by_byte.at(byte) & set::letter) != 0;
      run.emplace_back().values.set(byte).set(has_any_case && is_letter ? byte ^ 32 : byte);
      best = run.size() > best.size() ? run : best;
    }
  }
  return best.empty() || literal.group == syntax::Group::shape ? Signs() : Signs{best};
}

}  // namespace

Signs signs_of(const Atom& atom) {
  switch (atom.type) {
    case Atom::Type::literal:
      return signs_of_literal(atom);
    case Atom::Type::byte_pattern:
      return signs_of_choice(atom.byte_pattern);
    case Atom::Type::byte_class:
      return atom.byte_class == syntax::ByteClass::digit ? parse_signs(R"(\d)") : Signs();
    case Atom::Type::kind:
      if (const auto& test = atom.magnitude;
          atom.kind == Kind::number && test && test->scale == syntax::Magnitude::Scale::absolute &&
          test->threshold.is_at_least && test->threshold.hundredths >= 100) {
        return signs_of_large_number(test->threshold.hundredths);
      }
      return parse_signs(written_signs(atom.kind));
    default:
      return {};
  }
}

Signs signs_of_brackets(const syntax::Node& group) {
  return parse_signs(fmt::format("[{}]", group.text.empty() ? "([{" : group.text));
}

}  // namespace lockstep::scan
// NOLINTEND(misc-no-recursion)
