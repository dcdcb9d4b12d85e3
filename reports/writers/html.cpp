#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <sstream>

#include "reports/writers/document.hpp"
#include "reports/writers/element.hpp"
#include "reports/writers/svg.hpp"

namespace lockstep::reports {
namespace {

// The writer would escape <, > and &, so there are none.
constexpr const char* style = R"(
:root { color-scheme: light dark; --page: #fff; --ink: #1c2128; --faint: #59636e; --rule: #d8dee4;
  --good: #116329; --bad: #c21f30; --doubtful: #845a00 }
@media (prefers-color-scheme: dark) { :root { --page: #11151b; --ink: #e3e8ee; --faint: #9aa4b0;
  --rule: #303842; --good: #5fd07a; --bad: #ff8585; --doubtful: #e3b341 } }
body { margin: 0 auto; padding: 1rem; max-width: 88rem; background: var(--page); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif }
h1, h2, h3, p, figcaption { overflow-wrap: anywhere }
h2 { margin-top: 2.5rem; border-bottom: 1px solid var(--rule) }
.scroll { overflow-x: auto; margin: 1rem 0 }
table { border-collapse: collapse; font-size: 13.5px }
th, td { padding: .25rem .6rem; border-bottom: 1px solid var(--rule); text-align: left;
  vertical-align: top; white-space: nowrap }
th { color: var(--faint) }
td.long { white-space: normal; min-width: 18rem }
.numeric { text-align: right; font-variant-numeric: tabular-nums }
.good { color: var(--good) } .bad { color: var(--bad); font-weight: 600 }
.doubtful { color: var(--doubtful) }
.bar { display: flex; gap: 1px; height: .6rem; width: 17rem; margin: .3rem 0 .15rem }
.bar span { background: var(--c) }
.charts { display: grid; gap: 1.5rem; grid-template-columns: repeat(auto-fill, minmax(min(100%, 24rem), 1fr)) }
figure { margin: 0; max-width: 32rem } figcaption { font-weight: 600 }
.ratios { max-width: 56rem }
svg text { fill: var(--faint); font-size: 12px }
.grid { stroke: var(--rule); fill: none }
polyline, .mark { fill: none; stroke: var(--c); stroke-width: 1.8 } .dot { fill: var(--c) }
.limit { --c: var(--faint) } .limit polyline { stroke-dasharray: 5 4 }
.spark { width: 100px; height: 24px; display: block }
.legend { margin: 0; font-size: 13px } .key { margin-right: .9em; display: inline-block }
.key::before { content: ""; display: inline-block; width: .7em; height: .7em; margin-right: .3em;
  background: var(--c) }
.ring::before { background: none; border: 2px solid var(--ink); border-radius: 50% }
.c0 { --c: #3b82f6 } .c1 { --c: #f07b16 } .c2 { --c: #1ba35a } .c3 { --c: #e0457b }
.c4 { --c: #9d6be8 } .c5 { --c: #12a5b8 } .c6 { --c: #b59a10 } .c7 { --c: #a8714f }
.c8 { --c: #7c8aa0 } .c9 { --c: #d660d6 }
)";

constexpr std::size_t long_text = 48;

std::string class_of(Tone tone) {
  constexpr std::array names{"plain", "good", "bad", "doubtful"};
  return names.at(static_cast<std::size_t>(tone));
}

class Page {
 public:
  explicit Page(const std::string& title) {
    const pugi::xml_node root = add(file_, "html", {{"lang", "en"}});
    const pugi::xml_node head = add(root, "head");
    add(head, "meta", {{"charset", "utf-8"}});
    add(head, "meta", {{"name", "viewport"}, {"content", "width=device-width, initial-scale=1"}});
    add(head, "title", {}, title);
    add(head, "style").text().set(style);
    body_ = add(root, "body");
  }

  void operator()(const Heading& heading) const {
    add(body_, fmt::format("h{}", heading.level).c_str(), {}, heading.text);
  }

  void operator()(const Paragraph& paragraph) const {
    add(body_, "p", {{"class", class_of(paragraph.tone)}}, paragraph.text);
  }

  void operator()(const Table& table) const {
    const pugi::xml_node element = add(add(body_, "div", {{"class", "scroll"}}), "table");
    const pugi::xml_node heading = add(add(element, "thead"), "tr");
    for (const Column& column : table.columns) {
      add(heading, "th", {{"class", column.is_numeric ? "numeric" : "plain"}}, column.name);
    }
    const pugi::xml_node rows = add(element, "tbody");
    std::map<std::string, std::size_t> colours;
    for (const auto& cells : table.rows) {
      const pugi::xml_node row = add(rows, "tr");
      for (std::size_t index = 0; const Cell& cell : cells) {
        const bool is_long =
            index > 0 && (cell.text.size() > long_text || !cell.stacked_bar.empty());
        const std::string classes = fmt::format(
            "{}{}{}", class_of(cell.tone), table.columns.at(index).is_numeric ? " numeric" : "",
            is_long ? " long" : "");
        fill(add(row, "td", {{"class", classes}}), cell, colours);
        ++index;
      }
    }
  }

  // Charts in a row lie side by side.
  void operator()(const Chart& chart) const {
    const pugi::xml_node last = body_.last_child();
    add_chart(std::string_view(last.attribute("class").value()) == "charts"
                  ? last
                  : add(body_, "div", {{"class", "charts"}}),
              chart);
  }

  void operator()(const Ratios& ratios) const {
    add_ratios(add(body_, "div", {{"class", "ratios"}}), ratios);
  }

  [[nodiscard]] std::string text() const {
    std::ostringstream out;
    out << "<!DOCTYPE html>\n";
    file_.save(out, "",
               pugi::format_raw | pugi::format_no_declaration | pugi::format_no_empty_element_tags);
    return out.str() + '\n';
  }

 private:
  // A name keeps its colour throughout a table.
  static void fill(pugi::xml_node element, const Cell& cell,
                   std::map<std::string, std::size_t>& colours) {
    if (cell.sparkline.size() > 1) {
      add_sparkline(element, cell.sparkline);
    }
    if (cell.stacked_bar.empty()) {
      add(element, "span", {}, cell.text);
      return;
    }
    const double total =
        std::transform_reduce(cell.stacked_bar.begin(), cell.stacked_bar.end(), 0.0, std::plus(),
                              [](const Segment& segment) { return segment.size; });
    const pugi::xml_node bar = add(element, "div", {{"class", "bar"}});
    for (const auto& [name, amount, size] : cell.stacked_bar) {
      const std::string shade = colour(colours.try_emplace(name, colours.size()).first->second);
      add(bar, "span", {{"class", shade}, {"style", fmt::format("flex: {:.4f}", size / total)}});
      add(element, "span", {{"class", "key " + shade}}, fmt::format("{} {}", name, amount));
    }
  }

  pugi::xml_document file_;
  pugi::xml_node body_;
};

}  // namespace

std::string html(const Document& document) {
  const Page page(std::get<Heading>(document.front()).text);
  for (const Block& block : document) {
    std::visit(page, block);
  }
  return page.text();
}

}  // namespace lockstep::reports
