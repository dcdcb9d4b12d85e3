#include "reports/writers/junit.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <sstream>

#include <lockstep/input_file.hpp>

#include "oracles/tolerances.hpp"

namespace lockstep::reports {
namespace {

// XML cannot hold control characters or bytes that are not UTF-8, even escaped.
std::string as_text(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream all(text);
  for (std::string line; std::getline(all, line);) {
    const bool is_plain =
        std::ranges::all_of(line, [](char letter) { return letter >= ' ' && letter <= '~'; });
    lines.push_back(is_plain ? line : printable(line));
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

class Suite {
 public:
  Suite(pugi::xml_node parent, const std::string& name)
      : node_(parent.append_child("testsuite")), name_(as_text(name)) {
    node_.append_attribute("name") = name_.c_str();
    for (const char* counter : {"tests", "failures", "errors", "skipped"}) {
      node_.append_attribute(counter) = 0;
    }
  }

  // Before any test.
  void set_property(const char* name, const std::string& value) {
    pugi::xml_node property = node_.append_child("properties").append_child("property");
    property.append_attribute("name") = name;
    property.append_attribute("value") = as_text(value).c_str();
  }

  // `result` is "failure", "error", "skipped", or empty for a pass.
  void add(const std::string& name, const std::string& result = "", const std::string& message = "",
           const std::string& details = "") {
    pugi::xml_node test = node_.append_child("testcase");
    test.append_attribute("classname") = name_.c_str();
    test.append_attribute("name") = as_text(name).c_str();
    count("tests");
    if (!result.empty()) {
      count(result == "skipped" ? result : result + "s");
      pugi::xml_node element = test.append_child(result.c_str());
      element.append_attribute("message") = as_text(message).c_str();
      element.text() = as_text(details).c_str();
    }
  }

 private:
  void count(const std::string& counter) {
    node_.attribute(counter.c_str()) = node_.attribute(counter.c_str()).as_int() + 1;
  }

  pugi::xml_node node_;
  std::string name_;
};

std::string details_for(const Json& workload, const Json& backend, const Json& route) {
  std::string details;
  for (const Json& failure : workload.at("failures")) {
    if (failure.at("backend") == backend && failure.at("route") == route) {
      details += fmt::format("{}, saved as {}\n{}\n", failure.value("case", ""),
                             failure.value("saved", ""), failure.value("what", ""));
    }
  }
  return details;
}

void add_workload(pugi::xml_node suites, const Json& workload) {
  Suite suite(suites, workload.at("name"));
  oracles::Tolerances tolerances;
  tolerances.add(workload.at("tolerances"));
  if (const std::string text = tolerances.text(); !text.empty()) {
    suite.set_property("tolerance", text);
  }
  if (const std::string details = details_for(workload, "reference", ""); !details.empty()) {
    suite.add("reference", "failure", "the reference failed", details);
  }
  if (workload.contains("pin_differences")) {
    const std::vector<std::string> differences = workload["pin_differences"];
    suite.add("pins", differences.empty() ? "" : "failure",
              fmt::format("{} pins differ", differences.size()),
              fmt::format("{}", fmt::join(differences, "\n")));
  }
  for (const Json& route : workload.at("routes")) {
    const std::string name = route.value("backend", "") + "/" + route.value("route", "");
    const Json& not_run = route.at("not_run");
    if (const std::size_t failed = route.at("failed"); failed > 0) {
      suite.add(name, "failure", fmt::format("{} cases failed", failed),
                details_for(workload, route["backend"], route["route"]));
    } else {
      suite.add(name, route.at("passed") == 0 ? "skipped" : "",
                not_run.empty() ? "there was no case" : not_run.begin().key());
    }
  }
}

}  // namespace

std::string junit_xml(const Json& run) {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  suites.append_attribute("name") = "lockstep check";
  for (const Json& workload : run.at("workloads")) {
    add_workload(suites, workload);
  }
  // A run that could not do its job must not look green.
  if (const std::vector<std::string> gaps = run.at("gaps"); !gaps.empty() || run.at("status") > 1) {
    Suite(suites, "check")
        .add("complete", "error", gaps.empty() ? "an input could not be read" : gaps.front(),
             fmt::format("{}", fmt::join(gaps, "\n")));
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace lockstep::reports
