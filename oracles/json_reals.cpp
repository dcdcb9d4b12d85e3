#include "oracles/json_reals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include <lockstep/error.hpp>

namespace lockstep::oracles {
namespace {

constexpr const char* tag = "$float";
constexpr std::string_view bits_prefix = "nan:";
constexpr double plain_nan = std::numeric_limits<double>::quiet_NaN();

std::uint64_t bits_of(double value) { return std::bit_cast<std::uint64_t>(value); }

bool is_non_finite(const Json& value) {
  return value.is_number_float() && !std::isfinite(value.get<double>());
}

// A value is visited before what it then holds.
template <class AnyJson, class Visit>
void for_each_value(AnyJson& root, const Visit& visit) {
  visit(root);
  for (std::vector<AnyJson*> pending{&root}; !pending.empty();) {
    AnyJson& next = *pending.back();
    pending.pop_back();
    if (!next.is_structured()) {
      continue;
    }
    for (AnyJson& element : next) {
      visit(element);
      if (element.is_structured()) {
        pending.push_back(&element);
      }
    }
  }
}

std::string name_of(double value) {
  return std::isinf(value) || bits_of(value) == bits_of(plain_nan)
             ? fmt::format("{}", value)
             : fmt::format("{}{:016x}", bits_prefix, bits_of(value));
}

double named(const Json& name) {
  const std::string text = name.is_string() ? name.get<std::string>() : "";
  std::uint64_t bits = 0;
  if (text.starts_with(bits_prefix)) {
    std::from_chars(text.data() + bits_prefix.size(), text.data() + text.size(), bits, 16);
  }
  if (const auto value = std::bit_cast<double>(bits);
      std::isnan(value) && text == fmt::format("{}{:016x}", bits_prefix, bits)) {
    return value;
  }
  constexpr double infinity = std::numeric_limits<double>::infinity();
  for (const double value : {infinity, -infinity, plain_nan}) {
    if (text == name_of(value)) {
      return value;
    }
  }
  throw InputError(fmt::format(
      R"("{}" must be "inf", "-inf", "nan", or "nan:" and a NaN's 16 hexadecimal digits)", tag));
}

}  // namespace

bool has_non_finite(const Json& root) {
  bool found = false;
  for_each_value(root, [&](const Json& value) { found = found || is_non_finite(value); });
  return found;
}

Json tagged(Json root) {
  for_each_value(root, [](Json& value) {
    if (is_non_finite(value)) {
      value = Json{{tag, name_of(value.get<double>())}};
    }
  });
  return root;
}

Json untagged(Json root) {
  for_each_value(root, [](Json& value) {
    if (value.is_object() && value.size() == 1 && value.contains(tag)) {
      value = named(value[tag]);
    }
  });
  return root;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as ==, which it stands in for
bool are_identical(const Json& a, const Json& b) {
  if (a.is_number_float() && b.is_number_float()) {
    return bits_of(a.get<double>()) == bits_of(b.get<double>());
  }
  if (!a.is_structured() || a.type() != b.type() || a.size() != b.size()) {
    return a == b;
  }
  for (auto left = a.begin(), right = b.begin(); left != a.end(); ++left, ++right) {
    if ((a.is_object() && left.key() != right.key()) || !are_identical(*left, *right)) {
      return false;
    }
  }
  return true;
}

}  // namespace lockstep::oracles
