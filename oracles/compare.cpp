#include "oracles/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include <lockstep/error.hpp>

#include "oracles/json_text.hpp"
#include "oracles/reals.hpp"

namespace lockstep::oracles {
namespace {

std::string message_of(const Stage& refusal) {
  return {reinterpret_cast<const char*>(refusal.bytes.data()), refusal.bytes.size()};
}

std::string describe_refusal(const Stage* refusal) {
  return refusal == nullptr ? "accepts the input"
                            : fmt::format("refuses it (\"{}\")", message_of(*refusal));
}

std::string element_or_end(const Stage& stage, std::size_t index) {
  return index < stage.size() ? stage.text_at(index) : "has ended";
}

RealPair pair_at(const Stage& reference, const Stage& actual, std::size_t index) {
  return {real_at(reference, index), real_at(actual, index), reference.element_bytes};
}

// Their elements must be of one size. With a tolerance, both are read as floating-point.
std::optional<std::size_t> first_differing(const Stage& reference, const Stage& actual,
                                           const std::optional<Tolerance>& tolerance) {
  if (reference.bytes == actual.bytes) {
    return std::nullopt;
  }
  if (!tolerance) {
    const auto differing = std::ranges::mismatch(reference.bytes, actual.bytes).in1;
    return static_cast<std::size_t>(differing - reference.bytes.begin()) / reference.element_bytes;
  }
  const std::size_t common = std::min(reference.size(), actual.size());
  for (std::size_t index = 0; index < common; ++index) {
    if (!are_within(pair_at(reference, actual, index), *tolerance)) {
      return index;
    }
  }
  return reference.size() == actual.size() ? std::nullopt : std::optional(common);
}

// A NaN's or a zero's text does not tell it from another.
std::string with_bits(const Stage& stage, std::size_t index) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &stage.bytes[index * stage.element_bytes], stage.element_bytes);
  return fmt::format("{} (0x{:0{}x})", stage.text_at(index), bits, 2 * stage.element_bytes);
}

std::string describe_reals(const Stage& reference, const Stage& actual, std::size_t index,
                           std::string_view who) {
  const RealPair pair = pair_at(reference, actual, index);
  const Tolerance by_value = Tolerance::ulps(0);
  if (!are_within(pair, by_value)) {
    return fmt::format("reference {}, {} {}; {}", reference.text_at(index), who,
                       actual.text_at(index), excess_text(pair, reference.tolerance));
  }
  const auto other = first_differing(reference, actual, by_value);
  return fmt::format("reference {}, {} {}; only {} here{}", with_bits(reference, index), who,
                     with_bits(actual, index),
                     pair.reference == 0 ? "the sign of zero differs" : "the NaN's bits differ",
                     other ? fmt::format(", but values differ at index {}", *other)
                           : ", and Tolerance::ulps(0) would pass the stage");
}

std::optional<std::string> compare(const Stage& reference, const Stage* actual,
                                   std::string_view who) {
  if (actual == nullptr) {
    return fmt::format("{}: {} lacks this stage", reference.name, who);
  }
  if (actual->element_bytes != reference.element_bytes) {
    return fmt::format("{}: reference has {}-byte elements, {} has {}-byte ones", reference.name,
                       reference.element_bytes, who, actual->element_bytes);
  }
  if (reference.tolerance && !actual->is_real) {
    return fmt::format("{}: reference has floating-point elements, {} has not", reference.name,
                       who);
  }
  const auto differing = first_differing(reference, *actual, reference.tolerance);
  if (!differing) {
    return std::nullopt;
  }
  const std::size_t index = *differing;
  if (reference.is_real && actual->is_real && index < std::min(reference.size(), actual->size())) {
    return fmt::format("{}[{}]: {}", reference.name, index,
                       describe_reals(reference, *actual, index, who));
  }
  return fmt::format("{}[{}]: reference {}, {} {}", reference.name, index,
                     element_or_end(reference, index), who, element_or_end(*actual, index));
}

std::vector<const Json*> leaves(const Json& root) {
  std::vector<const Json*> found;
  for (std::vector<const Json*> pending{&root}; !pending.empty();) {
    const Json* value = pending.back();
    pending.pop_back();
    if (!value->is_array()) {
      found.push_back(value);
      continue;
    }
    for (std::size_t index = value->size(); index > 0; --index) {
      pending.push_back(&(*value)[index - 1]);
    }
  }
  return found;
}

// As the stage's type holds it. One that is not finite may be written as the stage would show it.
std::optional<double> expected_real(const Stage& reference, const Json& value) {
  if (value == "nan" || value == "inf" || value == "-inf") {
    return std::stod(value.get<std::string>());
  }
  if (!value.is_number()) {
    return std::nullopt;
  }
  return reference.element_bytes == sizeof(float) ? value.get<float>() : value.get<double>();
}

// What to add to a report of both values, if they differ.
std::optional<std::string> unmet(const Stage& reference, std::size_t index, const Json& value) {
  const auto expected = reference.is_real ? expected_real(reference, value) : std::nullopt;
  if (!expected) {
    const std::string actual = reference.text_at(index);
    return value == actual || value == Json::parse(actual, nullptr, false)
               ? std::nullopt
               : std::optional<std::string>("");
  }
  const RealPair pair{*expected, real_at(reference, index), reference.element_bytes};
  if (!are_within(pair, reference.tolerance.value_or(Tolerance::ulps(0)))) {
    return "; " + excess_text(pair, reference.tolerance);
  }
  if (!reference.tolerance && pair.actual == 0 &&
      std::signbit(pair.actual) != std::signbit(pair.reference)) {
    return "; only the sign of zero differs";
  }
  return std::nullopt;
}

}  // namespace

Output output_or_refusal(const std::function<Output()>& compute) {
  try {
    return compute();
  } catch (const InputError& error) {
    return Output().add(refusal_stage, std::string_view(error.what()));
  }
}

std::vector<std::string> stages_due(std::vector<std::string> all,
                                    const std::vector<std::string>& declared) {
  for (const std::string& name : declared) {
    if (std::ranges::count(all, name) == 0) {
      throw InputError(
          fmt::format("a route declares the stage {}, which the reference lacks", name));
    }
  }
  if (!declared.empty()) {
    std::erase_if(all,
                  [&](const std::string& name) { return std::ranges::count(declared, name) == 0; });
  }
  if (all.empty()) {
    throw InputError("the reference has no stage to compare");
  }
  return all;
}

std::optional<std::string> first_difference(const Output& reference, const Output& actual,
                                            std::string_view actual_name,
                                            const std::vector<std::string>& declared) {
  const Stage* due_refusal = reference.find(refusal_stage);
  const Stage* refusal = actual.find(refusal_stage);
  if (due_refusal != nullptr || refusal != nullptr) {
    if (due_refusal != nullptr && refusal != nullptr && due_refusal->bytes == refusal->bytes) {
      return std::nullopt;
    }
    return fmt::format("reference {}, {} {}", describe_refusal(due_refusal), actual_name,
                       describe_refusal(refusal));
  }
  std::vector<std::string> names;
  std::ranges::transform(reference.stages(), std::back_inserter(names), &Stage::name);
  names = stages_due(std::move(names), declared);
  for (const std::string& name : names) {
    if (auto difference = compare(*reference.find(name), actual.find(name), actual_name)) {
      return difference;
    }
  }
  for (const Stage& stage : actual.stages()) {
    if (std::ranges::count(names, stage.name) == 0) {
      return fmt::format("{}: {} has this stage, and should not", stage.name, actual_name);
    }
  }
  return std::nullopt;
}

bool Mismatch::is_filled_with(std::byte pattern) const {
  return index < actual->size() &&
         std::ranges::all_of(
             std::span(actual->bytes).subspan(index * actual->element_bytes, actual->element_bytes),
             [&](std::byte byte) { return byte == pattern; });
}

std::optional<Mismatch> first_mismatch(const Output& reference, const Output& actual) {
  for (const Stage& stage : reference.stages()) {
    const Stage* other = actual.find(stage.name);
    if (other == nullptr || stage.name == refusal_stage ||
        other->element_bytes != stage.element_bytes) {
      continue;
    }
    if (const auto index = first_differing(stage, *other, stage.tolerance)) {
      return Mismatch{&stage, other, *index};
    }
  }
  return std::nullopt;
}

bool are_alike(const Output& reference, const Output& a, const Output& b) {
  const auto doubled = [](double bound) {
    return std::min(2 * bound, std::numeric_limits<double>::max());
  };
  return std::ranges::equal(a.stages(), b.stages(), [&](const Stage& left, const Stage& right) {
    const Stage* stage = reference.find(left.name);
    if (stage == nullptr || !stage->tolerance || !left.is_real ||
        left.element_bytes != right.element_bytes) {
      return left.bytes == right.bytes;
    }
    const Tolerance& each = *stage->tolerance;
    return !first_differing(
        left, right,
        each.counts_ulps() ? Tolerance::ulps(doubled(each.absolute()), each.precision())
                           : Tolerance::within(doubled(each.absolute()), doubled(each.relative())));
  });
}

std::string surroundings(const Mismatch& mismatch, std::string_view actual_name) {
  constexpr std::size_t either_side = 3;
  std::array<std::string, 3> rows{fmt::format("  {:<9}", "index"), "  reference",
                                  fmt::format("  {:<9}", actual_name)};
  const std::size_t end = std::min(mismatch.index + either_side + 1,
                                   std::max(mismatch.reference->size(), mismatch.actual->size()));
  for (std::size_t index = mismatch.index - std::min(mismatch.index, either_side); index < end;
       ++index) {
    const auto text = [&](const Stage& stage) {
      return index < stage.size() ? stage.text_at(index) : "-";
    };
    const std::array cells{
        index == mismatch.index ? fmt::format("[{}]", index) : std::to_string(index),
        text(*mismatch.reference), text(*mismatch.actual)};
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    for (std::size_t row = 0; row < rows.size(); ++row) {
      rows.at(row) += fmt::format("  {:>{}}", cells.at(row), width);
    }
  }
  return fmt::format("{}\n{}\n{}", rows[0], rows[1], rows[2]);
}

std::optional<std::string> first_difference(const Stage& reference, const Json& expected) {
  if (reference.name == refusal_stage) {
    return expected == message_of(reference)
               ? std::nullopt
               : std::optional(fmt::format("expected {}, reference {}", expected.dump(),
                                           describe_refusal(&reference)));
  }
  const std::vector<const Json*> values = leaves(expected);
  for (std::size_t index = 0; index < std::max(values.size(), reference.size()); ++index) {
    const std::string actual = element_or_end(reference, index);
    if (index >= values.size()) {
      return fmt::format("{}[{}]: expected no more, reference {}", reference.name, index, actual);
    }
    const Json& value = *values[index];
    if (const auto how = index < reference.size() ? unmet(reference, index, value) : "") {
      return fmt::format("{}[{}]: expected {}, reference {}{}", reference.name, index,
                         json_text(value), actual, *how);
    }
  }
  return std::nullopt;
}

}  // namespace lockstep::oracles
