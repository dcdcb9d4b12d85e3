#pragma once

#include <pugixml.hpp>

#include "reports/writers/document.hpp"

namespace lockstep::reports {

void add_chart(pugi::xml_node parent, const Chart& chart);
// There must be a bar.
void add_ratios(pugi::xml_node parent, const Ratios& ratios);
void add_sparkline(pugi::xml_node parent, const std::vector<double>& values);

}  // namespace lockstep::reports
