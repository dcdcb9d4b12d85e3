#pragma once

#include <array>
#include <charconv>
#include <cstddef>
#include <cstring>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <lockstep/tolerance.hpp>

namespace lockstep {

// Records go in as one stage for each field, so that padding is never compared.
template <class T>
concept StageElement = std::is_arithmetic_v<T> || std::is_enum_v<T>;

// A named array of numbers. Two stages agree when their bytes do, unless the reference's has a
// tolerance.
struct Stage {
  [[nodiscard]] std::size_t size() const { return bytes.size() / element_bytes; }
  [[nodiscard]] std::string text_at(std::size_t index) const {
    return to_text(&bytes[index * element_bytes]);
  }

  std::string name;
  std::vector<std::byte> bytes;
  std::size_t element_bytes;
  std::string (*to_text)(const std::byte* element);
  bool is_real = false;  // of float or double
  std::optional<Tolerance> tolerance{};
};

namespace detail {

template <class T>
inline constexpr bool is_real = std::is_same_v<T, float> || std::is_same_v<T, double>;

// Not fmt, whose version 9 does not compile under nvcc as C++20.
template <class Number>
std::string number_text(Number value) {
  std::array<char, 64> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

// An enumeration with a name() function in its namespace is shown by name.
template <StageElement T>
std::string element_text(const std::byte* element) {
  T value{};
  std::memcpy(&value, element, sizeof value);
  if constexpr (std::is_arithmetic_v<T>) {
    return number_text(+value);
  } else if constexpr (requires { std::string(name(value)); }) {
    return std::string(name(value));
  } else {
    return number_text(+static_cast<std::underlying_type_t<T>>(value));
  }
}

}  // namespace detail

// What a workload computed, earliest stage first.
class Output {
 public:
  template <std::ranges::contiguous_range Values>
    requires StageElement<std::ranges::range_value_t<Values>>
  Output& add(std::string name, const Values& values) {
    using T = std::ranges::range_value_t<Values>;
    const auto bytes = std::as_bytes(std::span(values));
    stages_.push_back({std::move(name),
                       {bytes.begin(), bytes.end()},
                       sizeof(T),
                       detail::element_text<T>,
                       detail::is_real<T>});
    return *this;
  }

  // Only the reference's tolerance counts, so a route cannot loosen its own check.
  template <std::ranges::contiguous_range Values>
    requires StageElement<std::ranges::range_value_t<Values>>
  Output& add(std::string name, const Values& values, const Tolerance& tolerance) {
    return add(std::move(name), values)
        .template allow<std::ranges::range_value_t<Values>>(tolerance);
  }

  template <class Record, StageElement Field>
  Output& add(std::string name, const std::vector<Record>& records, Field Record::* field) {
    std::vector<Field> values;
    values.reserve(records.size());
    for (const Record& record : records) {
      values.push_back(record.*field);
    }
    return add(std::move(name), values);
  }

  template <class Record, StageElement Field>
  Output& add(std::string name, const std::vector<Record>& records, Field Record::* field,
              const Tolerance& tolerance) {
    return add(std::move(name), records, field).template allow<Field>(tolerance);
  }

  [[nodiscard]] const std::vector<Stage>& stages() const { return stages_; }

  // Null if there is none.
  [[nodiscard]] const Stage* find(std::string_view name) const {
    for (const Stage& stage : stages_) {
      if (stage.name == name) {
        return &stage;
      }
    }
    return nullptr;
  }

 private:
  template <class T>
  Output& allow(const Tolerance& tolerance) {
    static_assert(detail::is_real<T>, "only a stage of float or double can have a tolerance");
    stages_.back().tolerance = tolerance;
    return *this;
  }

  std::vector<Stage> stages_;
};

}  // namespace lockstep
