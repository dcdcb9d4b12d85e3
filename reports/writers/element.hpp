#pragma once

#include <fmt/core.h>
#include <pugixml.hpp>

#include <initializer_list>
#include <string>
#include <utility>

#include <lockstep/input_file.hpp>

namespace lockstep::reports {

using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

inline pugi::xml_node add(pugi::xml_node parent, const char* tag, Attributes attributes = {},
                          const std::string& text = "") {
  pugi::xml_node element = parent.append_child(tag);
  for (const auto& [name, value] : attributes) {
    element.append_attribute(name).set_value(value.c_str());
  }
  if (!text.empty()) {
    element.text().set(printable(text).c_str());
  }
  return element;
}

// The class that sets the colour of a chart's or a bar's nth part.
inline std::string colour(std::size_t index) {
  constexpr std::size_t colours = 10;
  return fmt::format("c{}", index % colours);
}

}  // namespace lockstep::reports
