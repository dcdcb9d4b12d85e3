#pragma once

#include <pugixml.hpp>

#include "reports/writers/document.hpp"

namespace lockstep::reports {

void add_chart(pugi::xml_node parent, const Chart& chart);
void add_sparkline(pugi::xml_node parent, const std::vector<double>& values);

}  // namespace lockstep::reports
